// Answers the panel's questions about all sessions: the overview of the bill, and the list.
import { groupBy } from "../../core/base/group-by.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { hostById } from "../../hosts/list.ts";
import type { FoundSession, SessionScope } from "../../sessions/find-session.ts";
import { sumOf } from "../../sessions/ledger/apportion.ts";
import { figuresOf, sessionKey } from "../usage/groups.ts";
import { localDate, startOfDay, startOfWeek } from "../usage/period.ts";
import { billedSessions, figuresAmong } from "../usage/session-rows.ts";
import type { KeptTotal } from "../usage/store.ts";
import { type Usage, usageFor } from "../usage/usage.ts";
import { CAUSES } from "../usage/views.ts";
import type { DearSession, Overview, SessionList } from "./protocol.ts";
import type { OverviewQuery, SessionListQuery } from "./queries.ts";

/** Counting walks every host's folders, so figures are reused: briefly as a page opens, longer while it is explored. */
const MAX_AGE_MS = { opening: 3000, exploring: 25_000 };
/** Reading records blocks the server, so a first count is made in turns, with other questions answered between them. */
const FIRST_TURN_MS = 1500;
const TURN_GROWTH = 1.25;
const MAX_SERIES = 6;
const MAX_DAILY_BARS = 120;
const MAX_SESSIONS = 100;
const FEW_SESSIONS = 5;
/** The key of the series that holds all but the largest. No project or model has it for a name. */
const REST = "*";
/** A record with a wrong clock must not stretch the chart over decades. */
const MAX_DAYS = 3 * 365;

/** A total's cost, by the projects, models or causes that it goes to. */
function sharesOf(total: KeptTotal, stack: OverviewQuery["stack"]): [key: string, usd: number][] {
  const { amounts } = total;
  if (stack === "cause") return CAUSES.map((cause) => [cause, amounts[cause]]);
  return [[total[stack] || "?", sumOf(CAUSES, (cause) => amounts[cause])]];
}

/** The days on show end today, or else with the last request where there has been none for that long. */
function daysOf({ totals }: Usage, period: Overview["period"]): { since: number; last: number } {
  const now = Date.now();
  const [first = now, latest = now] = [totals[0]?.firstAt, totals.at(-1)?.firstAt];
  if (period === "all") return { since: Math.max(startOfDay(first), startOfDay(latest, -MAX_DAYS)), last: latest };
  const last = latest >= startOfDay(now, 1 - Number(period)) ? now : latest;
  return { since: startOfDay(last, 1 - Number(period)), last };
}

function periodWorthShowing(usage: Usage): Overview["period"] {
  const { since } = daysOf(usage, "30");
  const recent = usage.totals.filter(({ firstAt }) => firstAt >= since);
  return recent.length < usage.totals.length && new Set(recent.map(sessionKey)).size < FEW_SESSIONS ? "all" : "30";
}

function seriesOf(totals: readonly KeptTotal[], stack: OverviewQuery["stack"]): Overview["series"] {
  const shares = groupBy(
    totals.flatMap((total) => sharesOf(total, stack)),
    ([key]) => key,
  );
  const series = [...shares].map(([key, own]) => ({ key, costUsd: sumOf(own, ([, usd]) => usd) }));
  if (stack === "cause") return series;
  series.sort((a, b) => b.costUsd - a.costUsd);
  if (series.length <= MAX_SERIES) return series;
  const rest = series.splice(MAX_SERIES - 1);
  return [...series, { key: REST, costUsd: sumOf(rest, ({ costUsd }) => costUsd) }];
}

export class BillAnswers {
  readonly #workspace: Workspace;
  readonly #scope: SessionScope;
  /** A title costs a look inside its record, and a filter needs them all. */
  readonly #titles = new Map<string, { updatedAt: number; title: string | null }>();
  #usage: Promise<Usage> | undefined;
  /** Infinity while a count is under way, and 0 if the last one did not finish. */
  #countedAt = 0;
  #budgetMs = FIRST_TURN_MS;

  constructor(workspace: Workspace, scope: SessionScope) {
    this.#workspace = workspace;
    this.#scope = scope;
  }

  async overview({ period: asked, stack, day, group }: OverviewQuery): Promise<Overview> {
    const everything = await this.#counted(asked || day || group || stack !== "project" ? "exploring" : "opening");
    const period = asked ?? periodWorthShowing(everything);
    const { since, last } = daysOf(everything, period);
    const usage = everything.during({ since: period === "all" ? undefined : since, until: startOfDay(last, 1) });
    const daysPerBar = last >= startOfDay(since, MAX_DAILY_BARS) ? 7 : 1;
    const barStart = (time: number): number => (daysPerBar === 7 ? startOfWeek(time) : time);
    const byBar = groupBy(usage.totals, ({ firstAt }) => localDate(barStart(Math.max(since, firstAt))));

    const series = seriesOf(usage.totals, stack);
    const named = new Set(series.map(({ key }) => key));
    const seriesKey = (key: string): string => (named.has(key) ? key : REST);
    const costIn = (totals: readonly KeptTotal[], wanted: string | undefined): number =>
      sumOf(totals, (total) =>
        sumOf(sharesOf(total, stack), ([key, usd]) => (!wanted || seriesKey(key) === wanted ? usd : 0)),
      );
    const bars: Overview["bars"] = [];
    for (let start = startOfDay(barStart(since)); start <= last; start = startOfDay(start, daysPerBar)) {
      const totals = byBar.get(localDate(start)) ?? [];
      bars.push({ day: localDate(start), costs: series.map(({ key }) => costIn(totals, key)) });
    }

    const chosen = (day ? (byBar.get(day) ?? []) : usage.totals).filter(
      (total) => !group || sharesOf(total, stack).some(([key]) => seriesKey(key) === group),
    );
    const ranked = [...groupBy(chosen, sessionKey).values()]
      .map((totals) => ({
        totals,
        costUsd: costIn(totals, group),
        tokens: sumOf(totals, ({ amounts }) => amounts.inputTokens),
      }))
      .sort((a, b) => b.costUsd - a.costUsd || b.tokens - a.tokens);
    const found = new Map(usage.listing.sessions.map((session) => [sessionKey(session.ref), session]));
    const sessions = ranked.slice(0, MAX_SESSIONS).map(({ totals, costUsd }): DearSession => {
      const [{ host, sessionId, project, lastAt }] = totals;
      const record = found.get(sessionKey(totals[0]));
      const figures = figuresOf(totals);
      return {
        ...{ host, session: sessionId, project, isDeleted: !record },
        title: record ? this.#titleOf(record) : null,
        lastAt: new Date(totals.at(-1)?.lastAt ?? lastAt).toISOString(),
        figures: { ...figures, costUsd: figures.costUsd === null ? null : costUsd },
      };
    });
    const { total, causes, savings, savedUsd, wouldSaveUsd, compactionWouldSaveUsd, unpricedModels, isComplete } =
      usage;
    return {
      summary: { total, causes, savings, savedUsd, wouldSaveUsd, compactionWouldSaveUsd, unpricedModels },
      ...{ since: localDate(since), until: localDate(last), period, stack, daysPerBar, series, bars },
      ...{ sessions, sessionCount: ranked.length, isComplete },
    };
  }

  async list({ limit, sort, filter }: SessionListQuery): Promise<SessionList> {
    const usage = await this.#counted(filter || sort !== "updated" ? "exploring" : "opening");
    const { listing, problems, isComplete } = usage;
    const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = (session: FoundSession): boolean => {
      const { host, cwd, sessionId } = session.ref;
      const text = [this.#titleOf(session), hostById(host).name, host, cwd, sessionId].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    };
    const sessions = words.length > 0 ? listing.sessions.filter(matches) : listing.sessions;
    const order = sort === "updated" ? undefined : sort;
    const { rows, count } = billedSessions(sessions, figuresAmong(usage.totals), { sort: order, limit });
    return { sessions: rows, total: count, folders: [...new Set(listing.folders)], problems, isComplete };
  }

  #counted(occasion: keyof typeof MAX_AGE_MS): Promise<Usage> {
    if (this.#usage && Date.now() - this.#countedAt < MAX_AGE_MS[occasion]) return this.#usage;
    this.#countedAt = Infinity;
    this.#usage = this.#count();
    return this.#usage;
  }

  async #count(): Promise<Usage> {
    try {
      const usage = await usageFor(this.#workspace, { ...this.#scope, budgetMs: this.#budgetMs });
      // Sessions that are running are read in every turn, so turns grow until one is long enough.
      if (!usage.isComplete) this.#budgetMs *= TURN_GROWTH;
      this.#countedAt = usage.isComplete ? Date.now() : 0;
      return usage;
    } catch (error) {
      this.#countedAt = 0;
      throw error;
    }
  }

  #titleOf({ ref, reader, lookup }: FoundSession): string | null {
    const known = this.#titles.get(sessionKey(ref));
    if (known?.updatedAt === ref.updatedAt) return known.title;
    const title = reader.titleOf(ref, lookup) ?? null;
    this.#titles.set(sessionKey(ref), { updatedAt: ref.updatedAt, title });
    return title;
  }
}
