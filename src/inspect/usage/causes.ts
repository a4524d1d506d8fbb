// Why a call cost what it did, from the provider's figures alone, so that no session's text has to be read or kept.
import type { BilledCall } from "../../hosts/sessions/bill.ts";
import type { Prices, Rates } from "../../sessions/ledger/prices.ts";
import type { Cause } from "./views.ts";

/** The first request of a fork already holds history, so this stands in for its fixed part. */
const TYPICAL_FIXED_TOKENS = 45_000;
/** Divides a cost that the host recorded for a model with no listed price. Only the ratios matter. */
const USUAL_RATES: Rates = { input: 1, output: 5, cacheRead: 0.1, cacheWrite: 1.25, longCacheWrite: 2 };

/** What came before a call in its conversation. */
export interface Carried {
  /** The size of the first request. */
  fixedTokens: number;
  /** The size of the request before; 0 for the first. */
  previousTokens: number;
  /** Where the provider never caches, sending the history again is its ordinary cost, and no rewrite. */
  caches: boolean;
}

export const NOTHING_CARRIED: Carried = { fixedTokens: 0, previousTokens: 0, caches: true };

export function fixedTokensOf({ usage, inherits }: BilledCall): number {
  return inherits ? Math.min(usage.inputTokens, TYPICAL_FIXED_TOKENS) : usage.inputTokens;
}

/** The parts add up to the call's cost. Undefined if it has no price. `listed` are its rates. */
export function causesOf(
  call: BilledCall,
  carried: Carried,
  prices: Prices,
  listed: Rates | undefined,
): Record<Cause, number> | undefined {
  const costUsd = prices.costOf(call, listed);
  if (costUsd === undefined) return undefined;
  const rates = listed ?? USUAL_RATES;
  const { inputTokens, outputTokens, unrecordedOutputTokens = 0 } = call.usage;
  const { cacheWriteTokens = 0, longCacheWriteTokens = 0 } = call.usage;
  const readTokens = Math.min(inputTokens, call.usage.cacheReadTokens ?? 0);
  const premium =
    cacheWriteTokens * (rates.cacheWrite - rates.input) +
    longCacheWriteTokens * (rates.longCacheWrite - rates.cacheWrite);
  const uncachedRate = rates.input + premium / Math.max(1, inputTokens - readTokens);

  // A request is its fixed part, then the history, then what is new; and the cache holds a prefix of that.
  const fixedEnd = Math.min(carried.fixedTokens, inputTokens);
  const historyEnd = Math.max(fixedEnd, readTokens, Math.min(carried.previousTokens, inputTokens));
  const fixedRead = Math.min(readTokens, fixedEnd);
  const fixedMissed = (fixedEnd - fixedRead) * uncachedRate;
  const historyMissed = (historyEnd - Math.max(fixedEnd, readTokens)) * uncachedRate;
  const isRewrite = carried.caches && carried.previousTokens > 0;
  const history = (readTokens - fixedRead) * rates.cacheRead + (isRewrite ? 0 : historyMissed);
  const fixed = fixedRead * rates.cacheRead + (isRewrite ? 0 : fixedMissed);
  const rewrites = isRewrite ? fixedMissed + historyMissed : 0;
  const newContent = (inputTokens - historyEnd) * uncachedRate;
  const output = (outputTokens + unrecordedOutputTokens) * rates.output;

  const whole = history + fixed + rewrites + newContent + output;
  if (whole <= 0) return { history: 0, fixed: 0, rewrites: 0, newContent: costUsd, output: 0 };
  const scale = costUsd / whole;
  return {
    history: history * scale,
    fixed: fixed * scale,
    rewrites: rewrites * scale,
    newContent: newContent * scale,
    output: output * scale,
  };
}
