// When to fold. A fold breaks the prompt cache, so it pays only if enough requests follow, and nobody knows how many
// will. The rule needs no forecast: fold once carrying the old history has cost as much as the fold would.
// In-process plugins ask before every request, so this is plain arithmetic and uses no Node API.
import type { Action } from "../hosts/api/actions.ts";

/** Below this the fixed part is most of a request, and a fold has little to free. */
export const MIN_CONTEXT_TOKENS = 60_000;
/** What a record and the kept work come to, until a fold has been measured. */
const TYPICAL_KEPT_TOKENS = 18_000;
const MIN_FREED_TOKENS = 15_000;
/** Hosts stop a session whose context refills within three requests, several times in a row. */
const MIN_REQUESTS_BETWEEN_FOLDS = 4;
/** The look-ups that a fold causes, as the cost of that many requests. */
const LOOKUPS_PER_FOLD = 0.5;
/**
 * If the session ends right after a fold, the fold is a loss. So one is made only if, that many requests later, the
 * loss would be down to that share of the bill. This is what makes folds wait where rewriting the cache is dear.
 */
const REQUESTS_TO_RECOVER = 12;
const MAX_LOSS_SHARE = 0.05;
/** While the opening is cached, a fold that would miss it waits this much longer for a moment that would not. */
const WAIT_FOR_OPENING = 1.5;
/** A request that read this share of the opening's size from the cache found the opening there. */
const OPENING_READ_SHARE = 0.95;
/** The two lifetimes that Anthropic's cache can be given. The short one is the default. */
export const CACHE_SECONDS = { short: 300, long: 3600 };

/** How long a request's writes are cached, if it wrote any. Of two lifetimes, the short one holds the newest part. */
export function cacheSecondsOf(usage: {
  cacheWriteTokens?: number;
  longCacheWriteTokens?: number;
}): number | undefined {
  if (!usage.cacheWriteTokens) return undefined;
  return usage.longCacheWriteTokens === usage.cacheWriteTokens ? CACHE_SECONDS.long : CACHE_SECONDS.short;
}

export const MAX_CAUTION = 3;
const FREQUENT_LOOKUPS = { count: 3, share: 0.12 };
const RARE_LOOKUPS_SHARE = 0.04;

/** US dollars for a million tokens. `longCacheWrite` is for a cache that lives longer than five minutes. */
export interface FoldPrices {
  cacheRead: number;
  cacheWrite: number;
  longCacheWrite: number;
  output: number;
}

export interface SentRequest {
  /** When it was sent, in epoch milliseconds: a cache's lifetime counts from then. */
  time: number;
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  /** Undefined when the request wrote nothing that tells. */
  cacheSeconds: number | undefined;
}

/** Plain JSON, so that it can pass between processes. Amounts are in tokens, since prices can change with the model. */
export interface ScheduleState {
  last?: { time: number; tokens: number };
  cacheSeconds: number;
  /** The size that a fold would leave. */
  floorTokens: number;
  /** The part of it that stays cached through a fold: the tool definitions and the system prompt. */
  stableTokens: number;
  /** The first request, and when a request last found it in the cache. See `noteOpening`. */
  opening?: { time: number; tokens: number };
  /** The sum, over the requests since the last fold, of what a fold would have freed. */
  carriedTokens: number;
  /** Set from a fold until the next request has measured it. */
  unmeasured?: { surplusTokens: number };
  /** What the folds so far keep out of each request. */
  freedTokens: number;
  /** The session's bill, and what its folds have saved and cost. */
  totals: { read: number; written: number; output: number; saved: number; rewritten: number };
  /** Both count from the last fold. */
  requests: number;
  lookups: number;
  /** From 0. It rises while the agent keeps fetching what folds removed: then more is kept, and folds come later. */
  caution: number;
}

/** What is known of the next request's cache, beyond its age. */
export interface CacheOutlook {
  isCacheLost?: boolean;
  /** After a fold made now, the provider would look back as far as the opening. */
  reachesOpening?: boolean;
}

export type FoldReason = "cold" | "pays" | "window" | "asked";

export class FoldSchedule {
  readonly state: ScheduleState;

  constructor(state?: ScheduleState) {
    this.state = state ?? {
      cacheSeconds: CACHE_SECONDS.short,
      floorTokens: 0,
      stableTokens: 0,
      carriedTokens: 0,
      freedTokens: 0,
      totals: { read: 0, written: 0, output: 0, saved: 0, rewritten: 0 },
      requests: 0,
      lookups: 0,
      caution: 0,
    };
  }

  /** What a fold would take out of the next request. */
  get foldableTokens(): number {
    return Math.max(0, (this.state.last?.tokens ?? 0) - this.state.floorTokens);
  }

  /** The caution for a fold made now. */
  get caution(): number {
    const { lookups, requests, caution } = this.state;
    const isFrequent = lookups >= FREQUENT_LOOKUPS.count && lookups > requests * FREQUENT_LOOKUPS.share;
    if (isFrequent) return Math.min(MAX_CAUTION, caution + 1);
    return lookups < requests * RARE_LOOKUPS_SHARE ? Math.max(0, caution - 1) : caution;
  }

  /** For a conversation whose first request already held history, as in a fork. Call it before `noteRequest`. */
  assumeFixedTokens(tokens: number): void {
    this.state.floorTokens = tokens + TYPICAL_KEPT_TOKENS;
    this.state.stableTokens = tokens / 2;
  }

  /**
   * For a host that puts instruction files and lists of skills in its first message. A fold keeps that message, but
   * the cache holds it only as the session's first request. Call it before `noteRequest`; later requests are ignored.
   */
  noteOpening(time: number, tokens: number): void {
    if (this.state.floorTokens === 0) this.state.opening = { time, tokens };
  }

  /** The opening, if the cache still holds it. */
  openingAt(now: number): ScheduleState["opening"] {
    const { opening, cacheSeconds } = this.state;
    return opening && now - opening.time <= cacheSeconds * 1000 ? opening : undefined;
  }

  noteRequest({ time, inputTokens, outputTokens, cacheReadTokens, cacheSeconds }: SentRequest): void {
    const { state } = this;
    if (state.floorTokens === 0) this.assumeFixedTokens(inputTokens);
    if (state.unmeasured) this.#measureFold(time, inputTokens, cacheReadTokens, state.unmeasured.surplusTokens);
    // Something before the opening's end has changed, such as the list of tools.
    else if (state.last && !this.#hasReadOpening(cacheReadTokens)) state.opening = undefined;
    state.last = { time, tokens: inputTokens + outputTokens };
    state.cacheSeconds = cacheSeconds ?? state.cacheSeconds;
    state.carriedTokens += Math.max(0, inputTokens - state.floorTokens);
    state.totals.read += cacheReadTokens;
    state.totals.written += inputTokens - cacheReadTokens;
    state.totals.output += outputTokens;
    state.totals.saved += state.freedTokens;
    state.requests += 1;
  }

  /** The host renewed the cache at `time`, with a request that is no part of the conversation. */
  noteCacheRenewed(time: number): void {
    if (this.state.last) this.state.last.time = Math.max(this.state.last.time, time);
  }

  /** The agent fetched something that a fold removed. */
  noteLookup(): void {
    if (this.state.freedTokens > 0) this.state.lookups += 1;
  }

  /** `surplusTokens` is what this fold kept beyond the usual, such as one huge result, and the next will not. */
  noteFold(surplusTokens = 0): void {
    Object.assign(this.state, { caution: this.caution, unmeasured: { surplusTokens } });
    this.#startStretch();
  }

  /** The host summarised the conversation, or the user rewound it to an unknown size. */
  noteReplaced(): void {
    Object.assign(this.state, { last: undefined, opening: undefined, unmeasured: undefined, freedTokens: 0 });
    this.#startStretch();
  }

  /** The user went back to where the conversation had this size. Its cache is as old as it was. */
  noteRewound(tokens: number): void {
    if (this.state.last) this.state.last.tokens = tokens;
  }

  /** A fold was tried and would have freed too little, so the next try waits as long again. */
  noteDeclined(): void {
    this.state.carriedTokens /= 2;
    this.state.requests = 0;
  }

  /** Whether to fold before a request that is sent at `now`. Without prices, only a cold cache is a reason. */
  due(now: number, prices: FoldPrices | undefined, outlook: CacheOutlook = {}): "cold" | "pays" | undefined {
    const { last, cacheSeconds, stableTokens, requests, unmeasured } = this.state;
    if (!last || unmeasured || last.tokens < MIN_CONTEXT_TOKENS || this.foldableTokens < MIN_FREED_TOKENS) {
      return undefined;
    }
    if (outlook.isCacheLost || now - last.time > cacheSeconds * 1000) return "cold";
    // Where carrying the history is free, no fold can pay.
    if (!prices?.cacheRead || requests < MIN_REQUESTS_BETWEEN_FOLDS) return undefined;
    const cached = this.openingAt(now);
    const pays =
      cached && outlook.reachesOpening
        ? this.#pays(prices, cached.tokens, 1)
        : this.#pays(prices, stableTokens, cached ? WAIT_FOR_OPENING : 1);
    return pays ? "pays" : undefined;
  }

  #pays({ cacheRead, cacheWrite, longCacheWrite, output }: FoldPrices, stableTokens: number, wait: number): boolean {
    const { cacheSeconds, floorTokens, carriedTokens, totals } = this.state;
    const write = cacheSeconds > CACHE_SECONDS.short ? longCacheWrite : cacheWrite;
    const price = (floorTokens - stableTokens) * (write - cacheRead) + LOOKUPS_PER_FOLD * floorTokens * cacheRead;
    const bill = totals.read * cacheRead + totals.written * write + totals.output * output;
    const gained = totals.saved * cacheRead - totals.rewritten * (write - cacheRead);
    const bearableLoss = gained + bill * MAX_LOSS_SHARE + REQUESTS_TO_RECOVER * this.foldableTokens * cacheRead;
    return carriedTokens * cacheRead >= price * wait * (1 + this.caution) && price <= bearableLoss;
  }

  #hasReadOpening(cacheReadTokens: number): boolean {
    return cacheReadTokens >= (this.state.opening?.tokens ?? Infinity) * OPENING_READ_SHARE;
  }

  #measureFold(time: number, inputTokens: number, cacheReadTokens: number, surplusTokens: number): void {
    const { state } = this;
    const wasWarm = state.last !== undefined && time - state.last.time <= state.cacheSeconds * 1000;
    state.freedTokens += Math.max(1, (state.last?.tokens ?? 0) - inputTokens);
    state.floorTokens = inputTokens - surplusTokens;
    state.unmeasured = undefined;
    if (!wasWarm) return;
    if (state.opening && this.#hasReadOpening(cacheReadTokens)) state.opening.time = time;
    else state.stableTokens = Math.min(cacheReadTokens, state.floorTokens);
    state.totals.rewritten += inputTokens - cacheReadTokens;
  }

  #startStretch(): void {
    Object.assign(this.state, { carriedTokens: 0, requests: 0, lookups: 0 });
  }
}

const LOOKUP_TOOL = /(?:^|__)(?:retrieve_original|ctx_search)$/;
const LOOKUP_COMMAND = /\bctxkit(?:\.\w+)?["']? (?:retrieve|search)\b/;

/** Whether a call fetches what a fold removed. A file counts once: it is taken out of `foldedPaths`. */
export function isLookup(name: string, action: Action, foldedPaths: Set<string>): boolean {
  if (action.kind === "read") return foldedPaths.delete(action.path);
  return action.kind === "shell" ? LOOKUP_COMMAND.test(action.command) : LOOKUP_TOOL.test(name);
}
