import { CtxkitError } from "../../core/base/errors.ts";
import { tr } from "../../core/base/language.ts";
import type { MemoryContext } from "../context.ts";
import { memoryId, type SourceAddress, sourceId } from "../ids.ts";
import { addressesOf, plainMemory } from "../lookup.ts";
import { Matcher } from "../recall/matcher.ts";
import { indexTerms, queryTerms } from "../recall/terms.ts";
import type { Memory, MemoryOrigin } from "../records.ts";
import type { MemoryChange, StoredScope } from "../store/store.ts";

const POSTINGS_DEPTH = 1000;
const CANDIDATES = 20;
const MAX_ATTEMPTS = 10;

/** Something that someone said, on its way to being a memory. */
export interface StatedFact {
  text: string;
  origin: MemoryOrigin;
  sources: SourceAddress[];
  session?: string | undefined;
  author: string;
  time: string;
  rules?: number;
}

/** Changes to memories that will be committed together. It sees its own changes, which the store does not yet. */
export class MemoryDraft {
  readonly change: MemoryChange = { memories: [], outdated: [] };
  readonly context: MemoryContext;

  constructor(context: MemoryContext) {
    this.context = context;
  }

  /** The active memories of the scope that have most in common with a text. */
  async memoriesLike(text: string, scope: StoredScope): Promise<{ memories: Memory[]; matcher: Matcher }> {
    const matcher = await Matcher.weigh(this.context, [scope], queryTerms(text), POSTINGS_DEPTH);
    const drafted = this.change.memories.filter(({ scopeId }) => scopeId === scope.id);
    const byId = new Map(
      [...(await matcher.memories(this.context, CANDIDATES)), ...drafted].map((memory) => [memory.id, memory]),
    );
    return { memories: [...byId.values()].filter(({ change }) => change !== "retired").map(plainMemory), matcher };
  }

  async add(scopeId: string, statement: StatedFact): Promise<Memory> {
    for (let attempt = 0; ; attempt++) {
      const id = memoryId(scopeId, statement.text, attempt);
      const [stored] = await this.context.store.readMemories(scopeId, { ids: [id] });
      const taken = this.change.memories.findLast((memory) => memory.id === id) ?? stored;
      if (!taken) return this.#write({ id, scopeId, version: 1, change: "added" }, statement);
      if (taken.text === statement.text && taken.change !== "retired") return this.restate(taken, statement);
    }
  }

  /** Notes that a fact was stated again, if that adds a source. */
  restate(memory: Memory, statement: StatedFact): Memory {
    const current = this.#current(memory);
    const sources = [
      ...new Set([...current.sources, ...statement.sources.map((source) => sourceId(source, memory.scopeId))]),
    ];
    if (sources.length === current.sources.length) return current;
    const time = new Date(Math.max(Date.parse(statement.time), Date.parse(current.time))).toISOString();
    const { session, author } = statement;
    return this.#push({ ...current, version: current.version + 1, change: "restated", sources, session, author, time });
  }

  /** Gives a memory a new text. The sources of the old one are no longer current. */
  revise(memory: Memory, statement: StatedFact): Memory {
    const { id, scopeId, version, sources, text } = this.#current(memory);
    const stillCited = new Set(statement.sources.map((source) => sourceId(source, scopeId)));
    this.outdate(addressesOf({ scopeId, sources: sources.filter((source) => !stillCited.has(source)) }));
    // Confirming a memory, or bringing it back, corrects nothing.
    const change = statement.text === text ? "restated" : "revised";
    return this.#write({ id, scopeId, version: version + 1, change }, statement);
  }

  retire(memory: Memory, { author, time }: Pick<StatedFact, "author" | "time">): void {
    const current = this.#current(memory);
    if (current.change === "retired") return;
    this.outdate(addressesOf(current));
    this.#push({ ...current, version: current.version + 1, change: "retired", author, time });
  }

  /** Puts back an `earlier` version, or else retires the memory. Its prompts were not wrong, so they stay current. */
  undo(memory: Memory, earlier: Memory | undefined, by: Pick<StatedFact, "author" | "time">): Memory {
    const current = this.#current(memory);
    if (current.change === "retired") return current;
    const change = earlier ? "revised" : "retired";
    return this.#push({ ...(earlier ?? current), version: current.version + 1, change, ...by });
  }

  outdate(sources: SourceAddress[]): void {
    this.change.outdated.push(...sources);
  }

  #current(memory: Memory): Memory {
    return plainMemory(this.change.memories.findLast(({ id }) => id === memory.id) ?? memory);
  }

  #write(identity: Pick<Memory, "id" | "scopeId" | "version" | "change">, statement: StatedFact): Memory {
    const sources = statement.sources.map((source) => sourceId(source, identity.scopeId));
    return this.#push({ ...identity, ...statement, sources });
  }

  #push(memory: Memory): Memory {
    this.change.memories.push({ ...memory, terms: indexTerms(memory.text) });
    return memory;
  }
}

/** Drafts a change and commits it, starting over when another writer got there first. */
export async function changeMemories<Result>(
  context: MemoryContext,
  plan: (draft: MemoryDraft) => Promise<Result>,
): Promise<Result> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const draft = new MemoryDraft(context);
    const result = await plan(draft);
    const { memories, outdated, cursor } = draft.change;
    if ((memories.length + outdated.length === 0 && !cursor) || (await context.store.commit(draft.change)))
      return result;
  }
  throw new CtxkitError(
    "MEMORY_CONFLICT",
    tr("Other writers kept changing the same memory.", "其他写入方一直在修改同一条记忆。"),
    tr("Nothing was changed. Try again.", "未做任何改动，请重试。"),
  );
}
