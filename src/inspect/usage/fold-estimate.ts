// What folding would have saved, from the sizes of the requests alone. The live schedule decides when to fold, and
// typical figures stand in for what a fold keeps. `replay` folds the real text, which takes far longer.
// The overheads are set high, so that the estimate errs low.
import { CACHE_SECONDS, cacheSecondsOf, FoldSchedule } from "../../fold/schedule.ts";
import type { BilledCall } from "../../hosts/sessions/bill.ts";
import type { Rates } from "../../sessions/ledger/prices.ts";
import type { Amounts } from "./amounts.ts";

const TOKENS_PER_PRICE = 1e6;
/** The most that ctxkit's own tools add to a request. */
const OVERHEAD_TOKENS = 1800;
/** The extra requests with which an agent looks up what a fold removed, and what each brings back. */
const LOOKUPS = { perFold: 2, tokens: 1500, outputTokens: 100 };
/** A request below this share of the one before follows a compaction or a rewind. */
const CUT_SHARE = 0.8;

/** Give it a main conversation's calls in order. */
export class FoldEstimate {
  readonly #schedule = new FoldSchedule();
  #previous: BilledCall | undefined;
  /** What the folds so far keep out of each request. */
  #freedTokens = 0;

  constructor(fixedTokens: number) {
    this.#schedule.assumeFixedTokens(fixedTokens);
  }

  savingOn(call: BilledCall, rates: Rates): Pick<Amounts, "foldableHistory" | "foldableRewrites"> {
    const { state } = this.#schedule;
    const { time = 0, usage } = call;
    const { inputTokens, cacheReadTokens = 0 } = usage;
    const previous = this.#previous ?? call;
    this.#previous = call;
    if (inputTokens < CUT_SHARE * previous.usage.inputTokens) {
      this.#freedTokens = 0;
      this.#schedule.noteReplaced();
    }

    const folds = this.#schedule.due(time, rates, { isCacheLost: previous.model !== call.model }) !== undefined;
    if (folds) {
      this.#freedTokens = Math.max(0, inputTokens - state.floorTokens);
      this.#schedule.noteFold();
    }
    const size = inputTokens - this.#freedTokens;
    const stableRead = Math.min(cacheReadTokens, state.stableTokens);
    const read = folds ? stableRead : Math.max(stableRead, cacheReadTokens - this.#freedTokens);
    this.#schedule.noteRequest({
      time,
      inputTokens: size,
      outputTokens: usage.outputTokens + (usage.unrecordedOutputTokens ?? 0),
      cacheReadTokens: read,
      cacheSeconds: cacheSecondsOf(usage),
    });

    const write = state.cacheSeconds > CACHE_SECONDS.short ? rates.longCacheWrite : rates.cacheWrite;
    const lookups = folds ? LOOKUPS.perFold : 0;
    const lookup = size * rates.cacheRead + LOOKUPS.tokens * write + LOOKUPS.outputTokens * rates.output;
    const overhead = OVERHEAD_TOKENS * (cacheReadTokens > 0 ? rates.cacheRead : write);
    this.#freedTokens = Math.max(0, this.#freedTokens - lookups * LOOKUPS.tokens);
    return {
      foldableHistory: ((cacheReadTokens - read) * rates.cacheRead - lookups * lookup - overhead) / TOKENS_PER_PRICE,
      foldableRewrites: ((inputTokens - cacheReadTokens - (size - read)) * write) / TOKENS_PER_PRICE,
    };
  }
}
