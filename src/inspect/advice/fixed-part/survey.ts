// Each host's fixed part over the last 30 days in all projects, and the cuts that it calls for.
import { groupBy } from "../../../core/base/group-by.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { hostById } from "../../../hosts/list.ts";
import { type FoundSession, listSessions, type SessionScope } from "../../../sessions/find-session.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { siteOf } from "../../../setup/changes.ts";
import type { CalledTools } from "../check.ts";
import { appliedCuts } from "./apply.ts";
import {
  cacheLifetimeCut,
  compactionLimitCut,
  cutsOfUnused,
  type Evidence,
  type PlannedCut,
  unusedWithoutCut,
} from "./cuts.ts";
import { serverDeferrals, toolSearchCut } from "./deferrals.ts";
import { type Holding, toolsCalled } from "./itemise.ts";
import { PERIOD_MS, readMonth, type SessionFigures } from "./month.ts";
import { type OwnerRecord, ownersIn, ownerView } from "./owners.ts";
import type { FixedPart } from "./views.ts";

export interface HostSurvey {
  view: FixedPart;
  cuts: PlannedCut[];
  /** The tools that any project called. */
  calledTools: string[];
}

const tokensOf = (holdings: readonly Holding[]): number => sumOf(holdings, ({ tokens }) => tokens);

/** A list of skills that was cut to fit gives the room that is freed to the descriptions of those that stay. */
function predictedTokens({ holdings }: SessionFigures, cuts: readonly PlannedCut[]): number {
  const gone = new Set(cuts.flatMap(({ carryings }) => carryings.map(({ holding }) => holding)));
  const skills = holdings.filter(({ kind, tokens }) => kind === "skill" && tokens > 0);
  const described = skills.filter(({ isShortened }) => !isShortened);
  const waiting = skills.filter((skill) => skill.isShortened && !gone.has(skill));
  const regained = Math.min(
    tokensOf(skills.filter((skill) => gone.has(skill))),
    (waiting.length * tokensOf(described)) / Math.max(1, described.length),
  );
  const added = sumOf(cuts, ({ addedTokens = 0 }) => addedTokens);
  return Math.round(tokensOf(holdings.filter((holding) => !gone.has(holding))) + regained + added);
}

/** Deferring is the gentler remedy, so a server that can be deferred is not switched off as well. */
function cutsOfOwners(evidence: Evidence, records: readonly OwnerRecord[]): { cuts: PlannedCut[]; byHand: string[] } {
  const deferrals = serverDeferrals(evidence, records);
  const deferred = new Set(deferrals.flatMap(({ carryings }) => carryings));
  const others = records.filter(({ carryings }) => !carryings.some((each) => deferred.has(each)));
  const switchedOff = cutsOfUnused(evidence, others);
  return {
    cuts: [...deferrals, ...switchedOff, ...toolSearchCut(evidence, others, switchedOff)],
    byHand: unusedWithoutCut(evidence, others, switchedOff),
  };
}

function tokensBeforeCuts(
  home: string,
  host: string,
  newest: SessionFigures,
  sessions: readonly SessionFigures[],
): number | null {
  const cutAt = appliedCuts(home).find((cut) => cut.host === host)?.appliedAt ?? Infinity;
  const before = sessions.find(({ project, startedAt }) => project === newest.project && startedAt < cutAt);
  return before && before !== newest ? Math.round(tokensOf(before.holdings)) : null;
}

async function surveyHost(workspace: Workspace, host: string, found: readonly FoundSession[]): Promise<HostSurvey[]> {
  const adapter = await hostById(host).fixedPart?.();
  const { sessions, since, until, problems } = await readMonth(workspace, host, found, adapter);
  const here = sessions.filter(({ project }) => project === workspace.project.folder);
  const newest = here[0] ?? sessions[0];
  if (!newest) return [];
  const records = ownersIn(sessions);
  const evidence = adapter && { host, adapter, site: siteOf(workspace), sessions, here };
  const unused = evidence && problems.length === 0 ? cutsOfOwners(evidence, records) : { cuts: [], byHand: [] };
  const cuts = evidence ? [...unused.cuts, ...cacheLifetimeCut(evidence), ...compactionLimitCut(evidence)] : [];
  cuts.sort(({ cut: a }, { cut: b }) => (b.savedUsd ?? 0) - (a.savedUsd ?? 0) || b.tokens - a.tokens);
  const view: FixedPart = {
    host,
    since: new Date(since).toISOString(),
    until: new Date(until).toISOString(),
    sessions: sessions.length,
    projects: new Set(sessions.map(({ project }) => project)).size,
    firstRequestTokens: Math.round(tokensOf(newest.holdings)),
    predictedTokens: predictedTokens(newest, cuts),
    tokensBeforeCuts: tokensBeforeCuts(workspace.home, host, newest, sessions),
    owners: records
      .map((record) => ownerView(record, sessions))
      .sort((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.tokens - a.tokens),
    cuts: cuts.map(({ cut }) => cut),
    unusedWithoutCut: unused.byHand,
    problems,
  };
  return [{ view, cuts, calledTools: [...new Set(sessions.flatMap(({ uses }) => toolsCalled(uses)))] }];
}

/** The host used last comes first. One that has since been left for a month is dropped, unless this project used it. */
export async function surveyFixedPart(workspace: Workspace, scope: SessionScope): Promise<HostSurvey[]> {
  const surveys: HostSurvey[] = [];
  const byHost = groupBy((await listSessions(workspace, scope)).sessions, ({ ref }) => ref.host);
  for (const [host, found] of byHost) surveys.push(...(await surveyHost(workspace, host, found)));
  const endOf = ({ view }: HostSurvey): number => Date.parse(view.until);
  const since = Math.max(...surveys.map(endOf)) - PERIOD_MS;
  return surveys
    .filter((survey) => endOf(survey) >= since || byHost.get(survey.view.host)?.some(({ isHere }) => isHere))
    .sort((a, b) => endOf(b) - endOf(a));
}

export function calledToolsOf(surveys: readonly HostSurvey[]): CalledTools {
  return new Map(surveys.map(({ view, calledTools }) => [view.host, calledTools]));
}
