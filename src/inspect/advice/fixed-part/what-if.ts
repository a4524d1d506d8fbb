// What a main conversation would have cost under other settings of its host, from its requests' sizes and times.
import type { ModelRequest } from "../../../hosts/api/timeline.ts";
import type { Analysis } from "../../../sessions/ledger/analysis.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { CompactionEstimate } from "../../usage/compaction-estimate.ts";

const TOKENS_PER_PRICE = 1e6;
const LIFETIME_MS = { short: 300_000, long: 3_600_000 };

export interface LifetimeCosts {
  /** The lifetime of the last write to the cache. */
  current: "short" | "long";
  /** What the cached input costs under each, in dollars. */
  short: number;
  long: number;
  /** The pauses that only the long lifetime outlasts. */
  pauses: number;
}

/** What a cache that never expired would have held of a request. */
function sharedTokens(previous: ModelRequest | undefined, { model, usage }: ModelRequest): number {
  const before = previous?.usage?.inputTokens ?? 0;
  return previous?.model === model && (usage?.inputTokens ?? 0) >= before ? before : 0;
}

/** Undefined if the provider charged for no write to its cache. */
export function lifetimeCosts({ timeline: { requests }, prices }: Analysis): LifetimeCosts | undefined {
  const costs = { short: 0, long: 0, pauses: 0 };
  let current: LifetimeCosts["current"] | undefined;
  for (const request of requests) {
    const [rates, previous] = [prices.ratesOf(request), requests[request.index - 1]];
    if (!rates || !request.usage) continue;
    const { cacheReadTokens = 0, cacheWriteTokens = 0, longCacheWriteTokens = 0 } = request.usage;
    const cacheable = cacheReadTokens + cacheWriteTokens;
    const read = { short: cacheReadTokens, long: cacheReadTokens };
    const pauseMs = (request.time ?? NaN) - (previous?.time ?? NaN);
    if (pauseMs > LIFETIME_MS.short && pauseMs <= LIFETIME_MS.long) {
      costs.pauses++;
      if (current === "long") read.short = 0;
      else read.long = Math.max(cacheReadTokens, Math.min(sharedTokens(previous, request), cacheable));
    }
    costs.short += (read.short * rates.cacheRead + (cacheable - read.short) * rates.cacheWrite) / TOKENS_PER_PRICE;
    costs.long += (read.long * rates.cacheRead + (cacheable - read.long) * rates.longCacheWrite) / TOKENS_PER_PRICE;
    if (cacheWriteTokens > 0) current = longCacheWriteTokens > 0 ? "long" : "short";
  }
  return current && { current, ...costs };
}

/** The dollars that compacting at the limit would have saved, net of the compactions. It can be negative. */
export function compactionSaving({ timeline: { requests }, prices }: Analysis, fixedTokens: number): number {
  const estimate = new CompactionEstimate(fixedTokens);
  return sumOf(requests, (request) => estimate.savingOn(request, prices.ratesOf(request)));
}
