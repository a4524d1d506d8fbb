import type {
  Handoff,
  HandoffContent,
  ListedMemory,
  Memory,
  MemoryOrigin,
  MemorySource,
  Scope,
  ScopeSummary,
  SourceInput,
} from "./records.ts";
import type { JobName, JobState, SourceReceipt } from "./store/store.ts";

/**
 * Everything that hooks, tools, commands and the panel can ask of memory. Each method takes one plain JSON object and
 * returns plain JSON, so a client of a remote server can stand in for the local service. Nothing here reads the
 * caller's files or repository. Failures are `CtxkitError`s.
 */
export interface MemoryService {
  resolveScope(request: Scoped): Promise<ResolvedScope>;
  listScopes(): Promise<ScopeSummary[]>;
  /** With `create`, a scope that does not exist yet is made. */
  bindScope(request: { key: string; scopeId: string; create?: boolean }): Promise<Scope>;
  unbindScope(request: { key: string }): Promise<{ removed: boolean }>;
  /** On a team server, opens the caller's own scope to the team and binds its repository to it, or closes it again. */
  shareScope(request: Scoped<{ shared: boolean }>): Promise<Scope>;
  /** On a team server, shows the scope's raw sources to everyone who can read it, or again to their authors alone. */
  shareSources(request: Scoped<{ shared: boolean }>): Promise<Scope>;

  /** Masks secrets, drops private spans and stores what is left. A source with nothing left gets `null`. */
  capture(request: Scoped<{ sources: SourceInput[] }>): Promise<(SourceReceipt | null)[]>;
  listSources(request: Scoped<{ limit?: number; session?: string }>): Promise<CitedSource[]>;

  /** What is worth injecting for a prompt: little, and often nothing. */
  prepare(request: Scoped<PrepareRequest>): Promise<PreparedContext>;
  /** What a session starts with: the standing facts, open handoffs and, after a compaction, its own goal. */
  brief(request: Scoped<BriefRequest>): Promise<PreparedContext>;
  /** A deliberate search, which fills `maxBytes`. A query that is an id gets that item. */
  search(request: Scoped<{ query: string; maxBytes: number }>): Promise<PreparedContext>;

  remember(request: Scoped<RememberRequest>): Promise<Remembered>;
  /** Stores a model's facts about the session, each citing the captured prompt that holds its quote. */
  rememberQuoted(request: Scoped<{ facts: QuotedFact[] }>): Promise<{ memoriesChanged: number }>;
  /**
   * The user's verdict on a memory that they did not save themselves. Confirming makes it theirs. Rejecting retires it,
   * or brings back the text that it replaced. Returns the memory as it then stands.
   */
  review(request: Scoped<IfUnchanged & { id: string; verdict: "confirm" | "reject" }>): Promise<Memory>;
  /** Takes a memory with its sources, or one source, out of recall. */
  retire(request: Scoped<IfUnchanged & { id: string }>): Promise<{ id: string }>;
  /** Erases a memory with its sources, a source with the memories that quote it, or a line of handoffs. */
  forget(request: Scoped<{ id: string } | { handoffLine: string }>): Promise<Forgotten>;
  /** The scope's memories and, unless the scope is explicit, the personal ones. */
  listMemories(request: Scoped<{ includeRetired?: boolean }>): Promise<ListedMemory[]>;
  /** A memory's versions and sources, or one source. */
  show(request: Scoped<{ id: string }>): Promise<{ history: Memory[]; sources: CitedSource[] }>;

  /** Makes memories of the sources that wait: by rule and, with `models`, by generation, then embeds. */
  flush(request: Scoped<FlushRequest>): Promise<FlushReport>;
  status(request: Scoped): Promise<MemoryStatus>;

  /** One page of a scope. Pass `next` back until it is absent. */
  exportRecords(request: Scoped<{ next?: ExportCursor | undefined }>): Promise<ExportPage>;
  /** Adds what the scope does not have yet. */
  importRecords(request: Scoped<{ records: PortableRecord[] }>): Promise<ImportCounts>;

  /** `base` defaults to the line's latest version. */
  prepareHandoff(
    request: Scoped<{ line: string; base?: number | undefined; content: HandoffContent }>,
  ): Promise<Handoff>;
  /** Safe to repeat. Fails with `HANDOFF_CONFLICT` when the line has moved past the draft's base. */
  commitHandoff(request: Scoped<{ draftId: string }>): Promise<Handoff>;
  /** Newest first: the latest version of each line, or the versions of one line. */
  listHandoffs(request: Scoped<{ line?: string | undefined; version?: number | undefined }>): Promise<Handoff[]>;
}

/** What decides a request's scope: an explicit id, else its session, else its workspace. */
export interface ScopeSelector {
  scopeId?: string | undefined;
  session?: string | undefined;
  /** The first key names the workspace. Any others are folders above it, whose scope it shares if the user chose that. */
  workspace?: { keys: string[]; title: string } | undefined;
}

/** A request, with the scope that it is for. */
export type Scoped<Request = unknown> = Request & { place: ScopeSelector };

export interface ResolvedScope extends Scope {
  via: "explicit" | "session" | "workspace" | "default";
}

export type CitedSource = MemorySource & { id: string };

/** What the caller's session already has in its context. */
export interface InContext {
  /** The `contextKey` of each item that the session was given. */
  keys: string[];
  /** The time of the session's last compaction. What it said before that is no longer in its context. */
  since?: string | undefined;
}

export interface PrepareRequest {
  query: string;
  held?: InContext;
  maxBytes?: number;
  /** What is left of the session's allowance of raw sources. */
  maxSourceBytes?: number;
}

export interface BriefRequest {
  held?: InContext;
  /** The current branch, whose handoff is listed first. */
  branch?: string | undefined;
  afterCompaction?: boolean;
  maxBytes?: number;
  /** What stands before the brief in the same reply, goal included. The two share one limit, and say nothing twice. */
  preceding?: string | undefined;
}

export interface ContextItem {
  id: string;
  kind: "memory" | "source" | "handoff";
  text: string;
  time: string;
  /** The bytes that the item adds to the context. */
  bytes: number;
  /** For a prompt: the share of it that the item matches, from 0 to 1. */
  relevance?: number;
}

export type OmissionReason = "held" | "corrected" | "repeats" | "budget";

export interface PreparedContext {
  scopeId: string;
  /** Empty when there is nothing to say. */
  context: string;
  /** The content of `context`, best first. */
  items: ContextItem[];
  /** Relevant items that were left out. */
  omitted: { id: string; reason: OmissionReason }[];
  /** Why the ranking had to do without embeddings. */
  degraded?: string | undefined;
}

export interface IfUnchanged {
  /** The memory's version as the caller saw it. If it has another by now, the call fails with `VERSION_CONFLICT`. */
  expectedVersion?: number | undefined;
}

export interface RememberRequest extends IfUnchanged {
  text: string;
  origin: Extract<MemoryOrigin, "user" | "agent">;
  /** The id of the memory or source that this corrects. */
  replaces?: string | undefined;
}

export interface QuotedFact {
  text: string;
  /** The user's words that state it, with single spaces. */
  quote: string;
  /** The id of the memory that it makes untrue. */
  replaces?: string | undefined;
}

export interface Remembered {
  memory: Memory;
  outcome: "added" | "known" | "revised";
  /** Other memories that it may contradict. */
  similar: Memory[];
}

export interface Forgotten {
  memories: string[];
  sources: string[];
  handoffs: number;
  /** What the erased memories and sources said, so that the caller can erase its own copies. */
  said?: Said[];
  /** The handoff lines in which the words were blanked. */
  quotedBy?: string[];
  /** The text is still in the database's files, because they could not be compacted. */
  remains?: boolean;
}

export type Said = Pick<MemorySource, "text" | "session">;

export interface FlushRequest {
  /** `due` leaves out a job that must still wait for its schedule or back-off. */
  models?: "now" | "due";
  /** Stop the rules after this many sources. */
  maxSources?: number;
}

export interface FlushReport {
  /** Sources that the rules went through. */
  sources: number;
  memoriesChanged: number;
  embedded: number;
  failures: { job: JobName; message: string }[];
}

export type JobStatus = JobState & { name: JobName; pending: boolean };

export interface MemoryStatus {
  scope: ResolvedScope;
  lastSource: number;
  /** The rules, and each job that has a model. */
  jobs: JobStatus[];
}

/** A line of an export. Sources are named by key, because positions differ from scope to scope. */
export type PortableRecord =
  | ({ type: "source"; outdated?: boolean } & SourceInput)
  | { type: "memory"; id?: string | undefined; versions: PortableVersion[] }
  | ({ type: "handoff" } & Omit<Handoff, "author">);

export type PortableVersion = Pick<Memory, "text" | "change" | "origin"> & {
  sourceKeys: string[];
  time?: string | undefined;
};

export interface ExportCursor {
  kind: "source" | "memory";
  after: number;
}

export interface ExportPage {
  records: PortableRecord[];
  next?: ExportCursor;
}

export interface ImportCounts {
  sources: number;
  memories: number;
  handoffs: number;
  /** Records that the scope already had, or that held nothing to store. */
  skipped: number;
}
