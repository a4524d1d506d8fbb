// Whether it pays to start over from a handoff: a shorter context on every request, against writing it to the cache
// and reading the working files again.
import type { Analysis } from "../inspect/analysis.ts";
import { sumOf } from "../inspect/apportion.ts";
import type { LedgerEntry } from "../inspect/ledger.ts";
import type { ModelRequest } from "../inspect/timeline.ts";
import { type RecordedCall, recordedCalls } from "./calls.ts";
import { type Conversation, compactionsIn, placeAt } from "./conversation.ts";
import { type Amount, knownUsd, totalOf } from "./meter.ts";
import type { FreshStarts } from "./views.ts";

/** A handoff at its longest. */
const HANDOFF_TOKENS = 1500;
/** The files touched in this many requests are taken to be read again. */
const WORKING_SET_REQUESTS = 10;
/** A start that takes longer to pay, or drops less, is not worth the interruption. */
const LONGEST_PAYBACK_REQUESTS = 10;
const SMALLEST_DROP_TOKENS = 30_000;
/** Stands in for a model that caches, at prices that are not listed. */
const USUAL_CACHE_DISCOUNT = 0.1;
const TOKENS_PER_PRICE = 1e6;

export interface FreshStart {
  contextTokens: number;
  /** The fixed part, the handoff, and the files that would be read again. */
  freshTokens: number;
  /** What each later request would save. The money is null where the price is unknown. */
  savedTokensPerRequest: number;
  savedUsdPerRequest: number | null;
  /** After this many requests, the start has paid for itself. */
  paybackRequests: number;
}

/** What a new session would send before anything was said: the first request's fixed part, with today's tools. */
function openingTokens({ ledger }: Analysis, index: number): number {
  const [first, now] = [ledger.entries[0] as LedgerEntry, ledger.entries[index] as LedgerEntry];
  return (
    first.categories.injected + first.categories.unrecorded + now.categories.system + now.categories.toolDefinitions
  );
}

function rereadTokens({ ledger }: Analysis, calls: readonly RecordedCall[], index: number): number {
  const sizes = new Map<string, number>();
  const working = new Set<string>();
  for (const { reads, edits, result, index: at } of calls) {
    if (at > index) break;
    if (reads) sizes.set(reads.path, Math.max(sizes.get(reads.path) ?? 0, ledger.tokensOf(result)));
    if (at > index - WORKING_SET_REQUESTS) for (const path of reads ? [reads.path] : edits) working.add(path);
  }
  return sumOf(working, (path) => sizes.get(path) ?? 0);
}

/** The price of a token that is sent for the first time, and of one that is sent again. Only their ratio is sure. */
function pricesFor({ timeline, prices }: Analysis, request: ModelRequest): { first: number; again: number } {
  const rates = prices.ratesOf(request);
  const caches = timeline.requests.some(({ usage }) => usage?.cacheReadTokens);
  if (!rates?.input) return { first: 1, again: caches ? USUAL_CACHE_DISCOUNT : 1 };
  if (!caches) return { first: rates.input, again: rates.input };
  const first = request.usage?.longCacheWriteTokens ? rates.longCacheWrite : rates.cacheWrite;
  return { first, again: rates.cacheRead };
}

function weigh(
  analysis: Analysis,
  calls: () => readonly RecordedCall[],
  request: ModelRequest,
  contextTokens: number,
): FreshStart | undefined {
  const bareTokens = openingTokens(analysis, request.index) + HANDOFF_TOKENS;
  if (contextTokens - bareTokens < SMALLEST_DROP_TOKENS) return undefined;
  const freshTokens = bareTokens + rereadTokens(analysis, calls(), request.index);
  const saved = contextTokens - freshTokens;
  const { first, again } = pricesFor(analysis, request);
  // One more request, which reads the files and writes the whole new context to the cache.
  const paybackRequests = Math.ceil((freshTokens * first) / (saved * again));
  if (saved < SMALLEST_DROP_TOKENS || paybackRequests > LONGEST_PAYBACK_REQUESTS) return undefined;
  const savedUsdPerRequest = analysis.prices.ratesOf(request)?.input ? (saved * again) / TOKENS_PER_PRICE : null;
  return { contextTokens, freshTokens, savedTokensPerRequest: saved, savedUsdPerRequest, paybackRequests };
}

/** The figures of a fresh start after the latest request, if it would pay within a few more. */
export function freshStartNow(analysis: Analysis): FreshStart | undefined {
  const { timeline, ledger } = analysis;
  const latest = timeline.requests.findLast((request) => request.usage) ?? timeline.requests.at(-1);
  // After a compaction, the latest request no longer tells how large the context is.
  if (!latest || compactionsIn(analysis).some((index) => index > latest.index)) return undefined;
  return weigh(analysis, () => recordedCalls(analysis), latest, ledger.entryOf(latest).inputTokens);
}

/** A user starts over between turns. Only a turn with no end in sight is worth interrupting. */
function isPause(requests: readonly ModelRequest[], { index, turn }: ModelRequest): boolean {
  return requests[index - 1]?.turn !== turn || requests[index + WORKING_SET_REQUESTS]?.turn === turn;
}

/** The starts that would have paid in one conversation, and what each would have saved up to the next compaction. */
function startsIn(conversation: Conversation, sizes: readonly number[]): (FreshStarts["starts"][number] & Amount)[] {
  const { timeline, meter, calls } = conversation;
  const compactions = compactionsIn(conversation);
  const starts = [];
  let droppedTokens = 0;
  for (const request of timeline.requests) {
    const { index } = request;
    if (compactions.includes(index)) droppedTokens = 0;
    const contextTokens = (sizes[index] ?? 0) - droppedTokens;
    const start = isPause(timeline.requests, request) && weigh(conversation, () => calls, request, contextTokens);
    const end = compactions.find((at) => at > index) ?? timeline.requests.length;
    if (!start || end - index <= start.paybackRequests) continue;
    const { freshTokens, savedTokensPerRequest } = start;
    const price = start.savedUsdPerRequest === null ? NaN : pricesFor(conversation, request).first / TOKENS_PER_PRICE;
    const outlay = { tokens: -freshTokens, usd: -freshTokens * price };
    const saving = totalOf([outlay, meter.keeping(savedTokensPerRequest, index, end)]);
    starts.push({ ...placeAt(conversation, index), contextTokens, freshTokens, ...saving });
    droppedTokens += savedTokensPerRequest;
  }
  return starts;
}

/** Looks back over main conversations. `sizesOf` gives each request's input, if that is not what was recorded. */
export function freshStartsIn(
  conversations: readonly Conversation[],
  sizesOf = ({ ledger }: Conversation): number[] => ledger.entries.map((entry) => entry.inputTokens),
): FreshStarts | null {
  const starts = conversations.flatMap((each) => (each.agent === null ? startsIn(each, sizesOf(each)) : []));
  if (starts.length === 0) return null;
  const saved = totalOf(starts);
  return {
    starts: starts.map(({ tokens, usd, ...start }) => start),
    savedTokens: Math.round(saved.tokens),
    savedUsd: knownUsd(saved.usd),
  };
}
