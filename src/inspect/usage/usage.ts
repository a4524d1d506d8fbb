// The bill across sessions, for the command line and the panel.
import { existsSync } from "node:fs";
import { describeError } from "../../core/base/errors.ts";
import { tr } from "../../core/base/language.ts";
import { savedTokensBySession } from "../../core/originals/stats.ts";
import { connect, type Database } from "../../core/store/driver.ts";
import { STORES } from "../../core/store/stores.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { foldStats } from "../../fold/stats.ts";
import { type Listing, listSessions, type SessionScope } from "../../sessions/find-session.ts";
import { sumOf } from "../../sessions/ledger/apportion.ts";
import { catchUp } from "./catch-up.ts";
import { amountsOf, causesIn, figuresOf, groupsOf, rounded } from "./groups.ts";
import { localDate, type Period } from "./period.ts";
import { addFoldSavings, compactionSavingOf, savingsOf } from "./savings.ts";
import { figuresAmong, type SessionFigures } from "./session-rows.ts";
import { type KeptTotal, UsageStore } from "./store.ts";
import type { Grouping, UsageGroup, UsageReport, UsageSummary } from "./views.ts";

/** Measuring what folds saved reads a whole record. The end of a turn does that anyway, so its figure serves this long. */
const FOLD_SAVINGS_AGE_MS = 10 * 60_000;

export interface UsageQuery extends SessionScope, Period {
  /** A project's id. */
  project?: string | undefined;
  /** How long to spend on reading records. Those that are left are read the next time. */
  budgetMs?: number | undefined;
}

export interface Usage extends UsageSummary {
  /** The sessions whose records still exist, whatever the period and project. */
  listing: Listing;
  /** Why figures may be missing, for a person. */
  problems: string[];
  /** False if `budgetMs` ran out. */
  isComplete: boolean;
  /** The kept totals that the query chose, oldest first. */
  totals: readonly KeptTotal[];
  groups(by: Grouping): UsageGroup[];
  report(by: Grouping): UsageReport;
  /** The same figures for another period, with nothing read again. */
  during(period: Period): Usage;
}

type Counted = Pick<Usage, "listing" | "problems" | "isComplete">;
type Kept = Counted & { totals: KeptTotal[] };
/** Takes what it needs from the store, which may be closed afterwards. */
type Take<Taken> = (store: SessionFigures, listing: Listing) => Taken;

/**
 * Reads what the hosts have added since the last time. A folder named with `--root` may be someone else's, so it never
 * enters the user's own figures.
 */
export async function countUsage<Taken>(
  workspace: Workspace,
  scope: UsageQuery,
  take: Take<Taken>,
): Promise<Counted & Taken> {
  const listing = await listSessions(workspace, scope);

  async function countIn(db: Database, budgetMs = Infinity): Promise<Counted & Taken> {
    const store = new UsageStore(db);
    const deadline = Date.now() + budgetMs;
    const problems = await catchUp(store, workspace.config, listing.sessions, deadline);
    const isComplete = Date.now() < deadline;
    return { listing, isComplete, problems: [...listing.problems, ...problems], ...take(store, listing) };
  }

  async function countWithoutKeeping(): Promise<Counted & Taken> {
    const db = connect(":memory:");
    try {
      db.exec(STORES["usage.db"].join(""));
      return await countIn(db);
    } finally {
      db.close();
    }
  }

  const isEmpty = listing.sessions.length === 0 && !existsSync(workspace.storeFile("usage.db"));
  if (isEmpty)
    return { listing, isComplete: true, problems: [...listing.problems], ...take(figuresAmong([]), listing) };
  if (scope.root !== undefined) return countWithoutKeeping();
  try {
    return await countIn(workspace.store("usage.db"), scope.budgetMs);
  } catch (error) {
    const kept = await countWithoutKeeping();
    const effect = tr("Sessions that their hosts have deleted are left out.", "宿主已删除的会话未计入。");
    return { ...kept, problems: [...kept.problems, `${describeError(error)}\n${effect}`] };
  }
}

function usageIn(workspace: Workspace, kept: Kept, query: UsageQuery): Usage {
  const { host, project, since = -Infinity, until = Infinity } = query;
  const chosen = kept.totals.filter(
    (total) =>
      since <= total.firstAt &&
      total.firstAt < until &&
      (host ?? total.host) === total.host &&
      (project ?? total.project) === total.project,
  );
  const amounts = amountsOf(chosen);
  const ids = new Set(chosen.map(({ sessionId }) => sessionId));
  const keptOut = savedTokensBySession(workspace, query).filter(({ sessionId }) => ids.has(sessionId));
  const summary: UsageSummary = {
    total: figuresOf(chosen, amounts),
    causes: causesIn(amounts),
    savings: savingsOf(
      amounts,
      sumOf(keptOut, ({ tokens }) => tokens),
    ),
    savedUsd: rounded(amounts.savedByFolds),
    wouldSaveUsd: rounded(amounts.foldableHistory + amounts.foldableRewrites),
    compactionWouldSaveUsd: compactionSavingOf(amounts),
    unpricedModels: [...new Set(chosen.flatMap((total) => (total.amounts.unpricedRequests ? total.model : [])))],
  };
  const groups = (by: Grouping): UsageGroup[] => groupsOf(chosen, by, kept.totals);
  return {
    ...summary,
    listing: kept.listing,
    problems: kept.problems,
    isComplete: kept.isComplete,
    totals: chosen,
    groups,
    report: (by) => ({
      since: query.since === undefined ? null : localDate(query.since),
      until: query.until === undefined ? null : localDate(query.until - 1),
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      by,
      ...summary,
      groups: groups(by),
    }),
    during: (period) => usageIn(workspace, kept, { ...query, since: period.since, until: period.until }),
  };
}

/** Reads what the hosts have added since the last time, and gives the kept figures that `query` chooses. */
export async function usageFor(workspace: Workspace, query: UsageQuery = {}): Promise<Usage> {
  const kept = await countUsage(workspace, query, (store) => ({ totals: store.totals() }));
  try {
    addFoldSavings(kept.totals, (await foldStats(workspace, { allProjects: true }, FOLD_SAVINGS_AGE_MS)).sessions);
  } catch (error) {
    kept.problems.push(describeError(error)); // The bill is worth showing without its savings.
  }
  return usageIn(workspace, kept, query);
}
