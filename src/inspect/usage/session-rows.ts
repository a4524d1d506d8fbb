// The list of sessions, with what each has cost.
import { groupBy } from "../../core/base/group-by.ts";
import type { Listing } from "../../sessions/find-session.ts";
import { type SessionRow, sessionRows } from "../../sessions/session-list.ts";
import { costliestFirst, figuresOf } from "./groups.ts";
import type { KeptTotal, UsageStore } from "./store.ts";
import type { SessionOrder, UsageFigures } from "./views.ts";

type Figures = Pick<
  UsageFigures,
  "requests" | "inputTokens" | "outputTokens" | "unrecordedOutputTokens" | "costUsd" | "unpricedRequests"
>;

/** A row of `sessions --json`. The figures are the whole session's, and `updatedAt` is its last request's time. */
export type BilledSessionRow = SessionRow & Figures;

export interface SessionListOptions {
  /** Leaves out sessions that ended before this time. */
  since?: number | undefined;
  /** Without it, this project's come first, and the newest first within that. */
  sort?: SessionOrder | undefined;
  limit?: number | undefined;
}

/** Where a list's figures come from. A list of thousands shows a few, so it asks for no more totals than it needs. */
export type SessionFigures = Pick<UsageStore, "lastTimes" | "totals">;

interface Entry {
  session: Listing["sessions"][number];
  updatedAt: number;
}

const newestFirst = (a: Entry, b: Entry): number => b.updatedAt - a.updatedAt;
const hereFirst = (a: Entry, b: Entry): number =>
  Number(b.session.isHere) - Number(a.session.isHere) || newestFirst(a, b);
const largestFirst = (a: Figures, b: Figures): number =>
  b.inputTokens + b.outputTokens - a.inputTokens - a.outputTokens;

export function figuresAmong(totals: readonly KeptTotal[]): SessionFigures {
  const lastTimes = new Map<string, number>();
  for (const { sessionId, lastAt } of totals)
    lastTimes.set(sessionId, Math.max(lastAt, lastTimes.get(sessionId) ?? lastAt));
  return { lastTimes: () => lastTimes, totals: () => [...totals] };
}

function withFigures(entries: readonly Entry[], source: SessionFigures): (Entry & Figures)[] {
  const totals = source.totals(entries.map(({ session }) => session.ref.sessionId));
  const bySession = groupBy(totals, ({ sessionId }) => sessionId);
  return entries.map(({ session, updatedAt }) => {
    const own = figuresOf(bySession.get(session.ref.sessionId) ?? []);
    const { requests, inputTokens, outputTokens, unrecordedOutputTokens, costUsd, unpricedRequests } = own;
    return {
      session,
      updatedAt,
      requests,
      inputTokens,
      outputTokens,
      unrecordedOutputTokens,
      costUsd,
      unpricedRequests,
    };
  });
}

/** `count` is how many there are before the limit. */
export function billedSessions(
  sessions: Listing["sessions"],
  source: SessionFigures,
  { since = -Infinity, sort, limit }: SessionListOptions,
): { rows: BilledSessionRow[]; count: number } {
  const lastTimes = source.lastTimes();
  // Copying a file changes its time, so that is used only for a session with no request.
  const entries = sessions
    .map((session) => ({ session, updatedAt: lastTimes.get(session.ref.sessionId) ?? session.ref.updatedAt }))
    .filter(({ updatedAt }) => updatedAt >= since);
  const first = <Item>(items: Item[]): Item[] => items.slice(0, limit || undefined);
  const shown =
    sort === "cost" || sort === "tokens"
      ? first(withFigures(entries, source).sort(sort === "cost" ? costliestFirst : largestFirst))
      : withFigures(first(entries.sort(sort ? newestFirst : hereFirst)), source);
  const rows = shown.flatMap(({ session, updatedAt, ...figures }) =>
    sessionRows([session]).map((row) => ({ ...row, updatedAt: new Date(updatedAt).toISOString(), ...figures })),
  );
  return { rows, count: entries.length };
}
