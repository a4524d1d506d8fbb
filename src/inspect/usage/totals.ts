// Prices a session's calls, and adds them up finely enough for any grouping in any time zone.
import { groupBy } from "../../core/base/group-by.ts";
import type { HostCapabilities } from "../../hosts/api/capabilities.ts";
import type { BilledCall } from "../../hosts/sessions/bill.ts";
import type { Prices } from "../../sessions/ledger/prices.ts";
import { type Amounts, addTo, noAmounts } from "./amounts.ts";
import { type Carried, causesOf, fixedTokensOf, NOTHING_CARRIED } from "./causes.ts";
import { CompactionEstimate } from "./compaction-estimate.ts";
import { FoldEstimate } from "./fold-estimate.ts";
import type { Cause } from "./views.ts";

const QUARTER_HOUR_MS = 15 * 60_000;

/** The calls that a session made to one model, on one branch, within a quarter of an hour. */
export interface Total {
  firstAt: number;
  lastAt: number;
  model: string;
  branch: string;
  amounts: Amounts;
}

function addCall(amounts: Amounts, { usage }: BilledCall, causes: Record<Cause, number> | undefined): void {
  amounts.requests += 1;
  amounts.inputTokens += usage.inputTokens;
  amounts.outputTokens += usage.outputTokens;
  amounts.unrecordedOutputTokens += usage.unrecordedOutputTokens ?? 0;
  amounts.cacheReadTokens += usage.cacheReadTokens ?? 0;
  amounts.cacheWriteTokens += usage.cacheWriteTokens ?? 0;
  addTo(amounts, causes ?? { unpricedRequests: 1 });
}

function totalFor(totals: Map<string, Total>, { time = 0, model, branch = "" }: BilledCall): Total {
  const key = `${Math.floor(time / QUARTER_HOUR_MS)} ${model} ${branch}`;
  const total = totals.get(key) ?? { firstAt: time, lastAt: time, model, branch, amounts: noAmounts() };
  total.firstAt = Math.min(total.firstAt, time);
  total.lastAt = Math.max(total.lastAt, time);
  totals.set(key, total);
  return total;
}

/** `copies` were paid for in another session. They count for nothing, but tell what the later calls carried. */
export function totalsOf(
  calls: Iterable<BilledCall>,
  copies: ReadonlySet<BilledCall>,
  prices: Prices,
  host: HostCapabilities,
): Total[] {
  const totals = new Map<string, Total>();
  const inOrder = [...calls]
    .filter(({ isRemainder }) => !isRemainder || copies.size === 0)
    .sort((a, b) => (a.time ?? 0) - (b.time ?? 0));
  for (const ofConversation of groupBy(inOrder, (call) => call.conversation).values()) {
    addConversation(totals, ofConversation, copies, prices, host);
  }
  return [...totals.values()];
}

function addConversation(
  totals: Map<string, Total>,
  ofConversation: readonly [BilledCall, ...BilledCall[]],
  copies: ReadonlySet<BilledCall>,
  prices: Prices,
  host: HostCapabilities,
): void {
  const [{ conversation }] = ofConversation;
  const fixedTokens = fixedTokensOf(ofConversation[0]);
  const caches = ofConversation.some(({ usage }) => usage.cacheReadTokens || usage.cacheWriteTokens);
  const isMain = conversation === "";
  const folding = isMain && host.folds ? new FoldEstimate(fixedTokens) : undefined;
  const compacting = isMain && host.hasCompactionLimit ? new CompactionEstimate(fixedTokens) : undefined;
  const trimmableShare = isMain ? Math.max(0, 1 - (host.bareRequestTokens ?? Infinity) / (fixedTokens || 1)) : 0;
  const carried: Carried = { fixedTokens, previousTokens: 0, caches };
  for (const call of ofConversation) {
    const rates = prices.ratesOf(call);
    const saving = rates && folding?.savingOn(call, rates);
    const compactableUsd = compacting?.savingOn(call, rates) ?? 0;
    if (!copies.has(call)) {
      const { amounts } = totalFor(totals, call);
      const causes = causesOf(call, conversation === undefined ? NOTHING_CARRIED : carried, prices, rates);
      addCall(amounts, call, causes);
      addTo(amounts, saving ?? {});
      amounts.compactableHistory += compactableUsd;
      amounts.trimmableFixed += (causes?.fixed ?? 0) * trimmableShare;
    }
    carried.previousTokens = call.usage.inputTokens;
  }
}
