// Beside each cause of the bill: what ctxkit has saved of it, what it would, and the command that does it.
import { groupBy } from "../../core/base/group-by.ts";
import type { FoldStats } from "../../fold/stats.ts";
import { sumOf } from "../../sessions/ledger/apportion.ts";
import type { Amounts } from "./amounts.ts";
import { MIN_SAVED_SHARE } from "./compaction-estimate.ts";
import { rounded, sessionKey } from "./groups.ts";
import type { KeptTotal } from "./store.ts";
import type { Cause, Saving } from "./views.ts";

/** In a session that was folded, the measured saving replaces the estimate, spread over the session by its input. */
export function addFoldSavings(totals: readonly KeptTotal[], folded: FoldStats["sessions"]): void {
  const bySession = groupBy(totals, sessionKey);
  for (const session of folded) {
    const own = (bySession.get(sessionKey(session)) ?? []).map(({ amounts }) => amounts);
    const inputTokens = sumOf(own, (amounts) => amounts.inputTokens) || 1;
    for (const amounts of own) {
      amounts.savedByFolds = ((session.savedUsd ?? 0) * amounts.inputTokens) / inputTokens;
      amounts.foldableHistory = 0;
      amounts.foldableRewrites = 0;
    }
  }
}

/** Zero where it is too small for `advise` to offer the setting. */
export function compactionSavingOf({ compactableHistory, history, fixed, rewrites, newContent }: Amounts): number {
  const isWorthwhile = compactableHistory > MIN_SAVED_SHARE * (history + fixed + rewrites + newContent);
  return isWorthwhile ? rounded(compactableHistory) : 0;
}

export function savingsOf(amounts: Amounts, keptOutTokens: number): Record<Cause, Saving> {
  const saving = (command: string, known: Partial<Saving> = {}): Saving => ({
    ...{ savedUsd: null, savedTokens: null, wouldSaveUsd: null, isCeiling: false, command },
    ...known,
  });
  const usd = (amount: number): number | null => rounded(amount) || null;
  // A fold spares rewrites after a pause and causes one itself. Where it causes more, the history's saving pays.
  const byFolding = Math.max(0, amounts.foldableHistory + amounts.foldableRewrites);
  const ofRewrites = Math.min(byFolding, Math.max(0, amounts.foldableRewrites));
  const ifNothingToFold = amounts.savedByFolds ? "ctxkit stats" : "ctxkit advise";
  return {
    history: saving(byFolding > ofRewrites ? "ctxkit setup" : ifNothingToFold, {
      savedUsd: usd(amounts.savedByFolds),
      wouldSaveUsd: usd(byFolding - ofRewrites),
    }),
    fixed: saving("ctxkit advise", { wouldSaveUsd: usd(amounts.trimmableFixed), isCeiling: true }),
    rewrites: saving(ofRewrites > 0 ? "ctxkit setup" : "ctxkit advise", { wouldSaveUsd: usd(ofRewrites) }),
    newContent: saving(keptOutTokens ? "ctxkit stats" : "ctxkit replay", { savedTokens: keptOutTokens || null }),
    output: saving("ctxkit advise"),
  };
}
