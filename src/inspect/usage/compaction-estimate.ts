// What a lower limit for the host's own compaction would have saved, from the sizes of the requests alone.
import type { ModelCall } from "../../hosts/api/timeline.ts";
import type { Rates } from "../../sessions/ledger/prices.ts";

const TOKENS_PER_PRICE = 1e6;
/** A request below this share of the one before follows a compaction or a rewind. */
const CUT_SHARE = 0.8;
/** In a simulation of real sessions, this limit saved most of what folding would. */
export const COMPACTION_LIMIT_TOKENS = 150_000;
/** A setting that would save less of the input's cost is within the error of the estimate. */
export const MIN_SAVED_SHARE = 0.03;
/** A compaction's summary, and what it keeps or the agent reads again. Both are set high, so that a saving errs low. */
const COMPACTION = { summaryTokens: 5000, keptTokens: 30_000 };

/** Give it a main conversation's calls in order. */
export class CompactionEstimate {
  readonly #fixedTokens: number;
  #previousTokens = 0;
  /** What the compactions so far keep out of each request. */
  #freedTokens = 0;

  constructor(fixedTokens: number) {
    this.#fixedTokens = fixedTokens;
  }

  /** Dollars, which are negative for the call that pays for a compaction. */
  savingOn({ usage }: ModelCall, rates: Rates | undefined): number {
    if (!rates || !usage) return 0;
    const { inputTokens, cacheReadTokens = 0 } = usage;
    if (inputTokens < CUT_SHARE * this.#previousTokens) this.#freedTokens = 0;
    this.#previousTokens = inputTokens;
    const size = inputTokens - this.#freedTokens;
    let cost = 0;
    if (size > COMPACTION_LIMIT_TOKENS) {
      const written = COMPACTION.summaryTokens + COMPACTION.keptTokens;
      cost = size * rates.cacheRead + COMPACTION.summaryTokens * rates.output + written * rates.cacheWrite;
      this.#freedTokens = Math.max(0, inputTokens - this.#fixedTokens - written);
    }
    const freedCached = Math.min(this.#freedTokens, cacheReadTokens);
    return (freedCached * rates.cacheRead + (this.#freedTokens - freedCached) * rates.input - cost) / TOKENS_PER_PRICE;
  }
}
