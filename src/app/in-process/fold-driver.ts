// Folding for one conversation of an in-process host: it follows the requests, and folds when the schedule says so.
import { currentLanguage } from "../../core/base/language.ts";
import { foldNotice } from "../../fold/notice.ts";
import { type FoldReason, FoldSchedule, isLookup, type SentRequest } from "../../fold/schedule.ts";
import type { FoldStart } from "../../fold/start.ts";
import type { Action } from "../../hosts/api/actions.ts";
import type { Entry } from "../../hosts/api/conversation.ts";
import { applyFold, type FoldPlan, type MessageFormat, type SavedFold } from "../../hosts/api/saved-fold.ts";
import type { FailOpen } from "./fail-open.ts";
import type { WorkerProcess } from "./worker/client.ts";
import type { Origin } from "./worker/protocol.ts";

/** Longer than a hook's, since a resume reads the whole session, and a fold stores megabytes. */
const DEADLINE_MS = 30_000;

export interface NextRequest {
  /** As the host's session records it. */
  model: string;
  windowTokens: number;
  /** Folds whatever the schedule says: the host is about to summarise, or the user asked. */
  reason?: "window" | "asked" | undefined;
  /** When the host last kept the cache alive by itself, in epoch milliseconds. */
  cacheRenewedAt?: number | undefined;
  /** The cache's lifetime by the host's settings, where its usage does not tell. */
  cacheSeconds?: number | undefined;
  /** The agent has no tool to fetch what a fold removes, so earlier folds hold and no new one is made. */
  cannotRetrieve?: boolean;
}

/** A conversation that its host builds afresh for every request. */
export interface RebuiltConversation<Message> {
  /** All that the host would send, unfolded. */
  messages: readonly Message[];
  format: MessageFormat<Message>;
  /** The latest fold that the session holds, unless the host has summarised since. */
  saved: SavedFold | undefined;
  /** Each entry's `message` is its index in `messages`, and a message from `recordOf` is a `record`. */
  entriesOf(messages: readonly Message[]): Entry[];
  /** Writes a fold into the session. If it throws, the fold is not used. */
  save(fold: SavedFold): Promise<void> | void;
}

interface DriverParts {
  worker: WorkerProcess;
  failOpen: FailOpen;
  origin(): Origin;
  isEnabled: boolean;
}

/** No method throws or rejects. After a failure it starts no more folds, and those already made still apply. */
export class FoldDriver {
  readonly #parts: DriverParts;
  readonly #foldedPaths = new Set<string>();
  #schedule: FoldSchedule | undefined;
  /** Undefined where folding is off. */
  #start: FoldStart | undefined;
  #model: string | undefined;
  /** The model of the last request. A cache belongs to one model. */
  #cachedModel: string | undefined;
  #hasFailed = false;

  constructor(parts: DriverParts) {
    this.#parts = parts;
  }

  /** The size of the last request with its reply. Undefined before the first, and until a fold has been measured. */
  get contextTokens(): number | undefined {
    const state = this.#schedule?.state;
    return state?.unmeasured ? undefined : state?.last?.tokens;
  }

  /**
   * Call it before each request. If a fold is due, it reads `entries`, stores what leaves, and has `commit` put the
   * plan into effect. Returns whether it folded.
   */
  async foldIfDue(
    request: NextRequest,
    entries: () => Promise<readonly Entry[]> | readonly Entry[],
    commit: (plan: FoldPlan) => Promise<void> | void,
  ): Promise<boolean> {
    if (!this.#parts.isEnabled || this.#hasFailed) return false;
    try {
      const schedule = await this.#scheduleFor(request.model);
      schedule?.noteCacheRenewed(request.cacheRenewedAt ?? 0);
      if (schedule && request.cacheSeconds)
        schedule.state.cacheSeconds = this.#start?.cacheSeconds ?? request.cacheSeconds;
      const isCacheLost = (this.#cachedModel ?? request.model) !== request.model;
      const reason = request.reason ?? schedule?.due(Date.now(), this.#start?.prices, { isCacheLost });
      if (!schedule || !reason) return false;
      return await this.#fold(schedule, reason, request.windowTokens, await entries(), commit);
    } catch (error) {
      this.#hasFailed = true;
      this.#parts.failOpen.reportFailure(error);
      return false;
    }
  }

  /** `foldIfDue` for a host that rebuilds its requests. Returns the messages to send. */
  async messagesFor<Message>(request: NextRequest, conversation: RebuiltConversation<Message>): Promise<Message[]> {
    const { messages, format } = conversation;
    const folded = (fold: SavedFold | undefined): Message[] =>
      this.#parts.failOpen.attempt(() => applyFold(messages, fold, format)) ?? [...messages];
    let shown = folded(conversation.saved);
    const commit = async ({ record, pinned, kept, newest }: FoldPlan): Promise<void> => {
      const idsOf = (indexes: number[]): string[] => indexes.map((index) => format.idOf(shown[index] as Message));
      const lastId = format.idOf(messages.at(-1) as Message);
      const fold = { record, pinnedIds: idsOf(pinned), keptIds: idsOf([...kept, ...newest]), lastId };
      await conversation.save(fold);
      shown = folded(fold);
    };
    if (!request.cannotRetrieve) await this.foldIfDue(request, () => conversation.entriesOf(shown), commit);
    return shown;
  }

  /** Call it after each request that has usage, with the calls of its reply. */
  noteRequest(sent: SentRequest, calls: readonly { name: string; action: Action }[]): void {
    const schedule = this.#schedule;
    if (!schedule) return;
    const { unmeasured, last } = schedule.state;
    if (unmeasured && last && !this.#parts.failOpen.attempt(this.#parts.origin)?.caller.isSubagent) {
      this.#parts.failOpen.tellUser(foldNotice(last.tokens, sent.inputTokens, this.#start?.prices, currentLanguage()));
    }
    schedule.noteRequest({ ...sent, cacheSeconds: this.#start?.cacheSeconds ?? sent.cacheSeconds });
    this.#cachedModel = this.#model;
    for (const { name, action } of calls) if (isLookup(name, action, this.#foldedPaths)) schedule.noteLookup();
  }

  /** The host summarised the conversation, or the user rewound it. */
  noteReplaced(): void {
    this.#schedule?.noteReplaced();
  }

  /** A resumed session's schedule is rebuilt from its record. Prices are asked again when the model changes. */
  async #scheduleFor(model: string): Promise<FoldSchedule | undefined> {
    if (model !== this.#model) {
      const { worker, origin } = this.#parts;
      this.#start = (await worker.runWithin(DEADLINE_MS, { kind: "foldStart", ...origin(), model })) ?? undefined;
      this.#model = model;
      this.#cachedModel ??= this.#start?.lastModel;
      this.#schedule ??= this.#start && new FoldSchedule(this.#start.schedule);
    }
    return this.#start && this.#schedule;
  }

  async #fold(
    schedule: FoldSchedule,
    reason: FoldReason,
    windowTokens: number,
    entries: readonly Entry[],
    commit: (plan: FoldPlan) => Promise<void> | void,
  ): Promise<boolean> {
    const { worker, origin } = this.#parts;
    const { caution, foldableTokens: expectedTokens } = schedule;
    const request = { reason, caution, expectedTokens, windowTokens, keepsResultMedia: true };
    const outcome = await worker.runWithin(DEADLINE_MS, { kind: "fold", ...origin(), entries, request });
    if ("declined" in outcome) {
      schedule.noteDeclined();
      if (reason === "asked") this.#parts.failOpen.tellUser(outcome.declined);
      return false;
    }
    await commit(outcome.plan);
    schedule.noteFold(outcome.surplusTokens);
    for (const path of outcome.foldedPaths) this.#foldedPaths.add(path);
    return true;
  }
}
