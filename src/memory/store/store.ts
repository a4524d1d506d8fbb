import type { Handoff, Memory, MemorySource, Ownership, Scope, ScopeSummary } from "../records.ts";

/**
 * Where memory is kept. Each method is atomic, and safe beside other processes. A store ranks
 * nothing and splits no text: it files the terms it is given and hands back positions, so that
 * all stores give the same results. `test/memory/store-contract.ts` holds them to this.
 */
export interface MemoryStore {
  /** Does nothing when the id is taken. */
  addScope(scope: Scope & Pick<Ownership, "owner">): Promise<void>;
  readScope(id: string): Promise<StoredScope | undefined>;
  listScopes(): Promise<ScopeSummary[]>;
  /** Whether a scope with an owner is open to others. */
  shareScope(scopeId: string, shared: boolean): Promise<void>;
  /** Whether the scope's sources are visible to everyone, or each to its author. */
  shareSources(scopeId: string, shared: boolean): Promise<void>;
  /** The binding of the first key that has one. */
  findBinding(keys: string[]): Promise<{ key: string; scopeId: string } | undefined>;
  bind(key: string, scopeId: string): Promise<void>;
  /** False when there was no such binding. */
  unbind(key: string): Promise<boolean>;

  /** One receipt for each source, in order. A key that the scope already has adds nothing. */
  appendSources(scopeId: string, sources: NewSource[]): Promise<SourceReceipt[]>;
  /** In order of position. */
  readSources(scopeId: string, filter: SourceFilter): Promise<Indexed<MemorySource>[]>;

  /** The newest versions, in order of position. */
  readMemories(scopeId: string, filter: MemoryFilter): Promise<Indexed<Memory>[]>;
  /** Every version of these memories: by id, then oldest first. */
  readHistory(scopeId: string, ids: string[]): Promise<Memory[]>;
  /** Applies the whole change, or nothing (returning false) when a version or the cursor is not the one expected. */
  commit(change: MemoryChange): Promise<boolean>;
  /** Leaves no copy in the index, the vectors or the history. */
  erase(scopeId: string, erasure: Erasure): Promise<void>;
  /** Replaces the text of sources and handoffs, which otherwise never changes. */
  redact(scopeId: string, redaction: Redaction): Promise<void>;
  /** Clears the database's files of what was erased or redacted. False if a reader or their size prevents it. */
  compact(): Promise<boolean>;

  /** For each term, the newest `limit` positions that hold it, newest first. */
  postings(collection: Collection, terms: string[], limit: number): Promise<number[][]>;
  /** Positions below `before` with no vector from this model, newest first. */
  unembedded(collection: Collection, model: string, before: number, limit: number): Promise<number[]>;
  /** Skips an entry that was erased, or whose text has changed, since it was read. */
  writeVectors(collection: Collection, model: string, entries: EmbeddedText[]): Promise<void>;
  /** The entries nearest to `vector` by cosine similarity, best first. Vectors have unit length. */
  nearest(collection: Collection, model: string, vector: Float32Array, limit: number): Promise<Similar[]>;

  readJob(scopeId: string, name: JobName): Promise<JobState>;
  /** Takes the job's lease. Succeeds for its current holder, or for anyone once it has expired. */
  claimJob(scopeId: string, name: JobName, lease: JobLease): Promise<boolean>;
  /** Does nothing when another worker has taken the lease over. */
  releaseJob(scopeId: string, name: JobName, holder: string, outcome: JobOutcome): Promise<void>;

  /** Saves a draft, or a version. False when that draft is committed, or the version is taken. */
  writeHandoff(scopeId: string, handoff: Handoff): Promise<boolean>;
  /** Newest first. Drafts are found only by their id. */
  readHandoffs(scopeId: string, filter: HandoffFilter): Promise<Handoff[]>;
}

export interface StoredScope extends Scope, Ownership {
  /** The last position given out, of each kind. */
  last: Record<EntryKind, number>;
}

export type EntryKind = "source" | "memory";

/** The searchable entries of one kind in one scope. Retired memories are not among them. */
export interface Collection {
  scopeId: string;
  kind: EntryKind;
}

export type Indexed<Entry> = Entry & { position: number; terms: string[] };

export type NewSource = Omit<Indexed<MemorySource>, "position" | "turn">;

export interface SourceReceipt {
  position: number;
  /** `conflict`: the key is taken by a source with another text. */
  status: "added" | "repeated" | "conflict";
}

/** Every condition that is given must hold. */
export interface SourceFilter {
  positions?: number[];
  /** With `positions`: also this many turns on either side, within the same session. */
  neighbours?: number;
  keys?: string[];
  after?: number;
  session?: string;
  /** From the first time up to, but not including, the second. */
  between?: [string, string];
  /** This author's own, or all of them where the scope shares its sources. */
  author?: string | undefined;
  maxBytes?: number;
  limit?: number;
  /** `limit` keeps the last ones instead of the first. */
  newest?: boolean;
}

export interface MemoryFilter {
  ids?: string[];
  positions?: number[];
  activeOnly?: boolean;
  after?: number;
  limit?: number;
  newest?: boolean;
}

export interface MemoryChange {
  /** Applied in order. Each must be the version after the stored one, or 1 for a new memory. */
  memories: (Memory & { terms: string[] })[];
  outdated: { scopeId: string; position: number }[];
  cursor?: { scopeId: string; name: JobName; from: number; to: number };
}

export interface Erasure {
  sources: number[];
  memories: string[];
  /** Past versions of memories that stay. */
  versions: { id: string; version: number }[];
  /** Drafts and versions alike. */
  handoffLines: string[];
}

export interface Redaction {
  sources: { position: number; text: string; terms: string[] }[];
  handoffs: Handoff[];
}

export interface EmbeddedText {
  position: number;
  text: string;
  vector: Float32Array;
}

export interface Similar {
  position: number;
  similarity: number;
}

export type JobName = "rules" | "generation" | "embedding";

export interface JobOutcome {
  /** Runs that have failed in a row. */
  failures: number;
  /** The job should not run again before this time. */
  dueAt?: string | undefined;
  lastError?: string | undefined;
}

export interface JobState extends JobOutcome {
  /** The last source that the job has dealt with. */
  cursor: number;
  leasedUntil?: string | undefined;
}

export interface JobLease {
  holder: string;
  now: string;
  until: string;
}

export interface HandoffFilter {
  draftId?: string;
  /** The drafts, in place of the committed versions. */
  drafts?: boolean;
  line?: string | undefined;
  version?: number | undefined;
  /** Only the last version of each line. */
  latestOnly?: boolean;
  limit?: number;
}
