// The list of sessions, with what each has cost.
import { groupBy } from "../../core/base/group-by.ts";
import type { Listing } from "../../sessions/find-session.ts";
import { type SessionRow, sessionRows } from "../../sessions/session-list.ts";
import { costliestFirst, figuresOf } from "./groups.ts";
import type { KeptTotal } from "./store.ts";
import type { Usage } from "./usage.ts";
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

interface Entry {
  session: Listing["sessions"][number];
  totals: readonly KeptTotal[];
  updatedAt: number;
  /** Added up on first use, since a list of thousands shows a few. */
  figures?: Figures;
}

function figuresIn(entry: Entry): Figures {
  if (entry.figures) return entry.figures;
  const { requests, inputTokens, outputTokens, unrecordedOutputTokens, costUsd, unpricedRequests } = figuresOf(
    entry.totals,
  );
  entry.figures = { requests, inputTokens, outputTokens, unrecordedOutputTokens, costUsd, unpricedRequests };
  return entry.figures;
}

const tokensIn = (entry: Entry): number => figuresIn(entry).inputTokens + figuresIn(entry).outputTokens;
const newestFirst = (a: Entry, b: Entry): number => b.updatedAt - a.updatedAt;
const ORDERS: Record<SessionOrder | "project", (a: Entry, b: Entry) => number> = {
  cost: (a, b) => costliestFirst(figuresIn(a), figuresIn(b)),
  tokens: (a, b) => tokensIn(b) - tokensIn(a),
  updated: newestFirst,
  project: (a, b) => Number(b.session.isHere) - Number(a.session.isHere) || newestFirst(a, b),
};

/** Copying a file changes its time, so that is used only for a session with no request. */
function entryOf(session: Entry["session"], totals: readonly KeptTotal[] = []): Entry {
  const lastAt = totals.reduce((last, total) => Math.max(last, total.lastAt), -Infinity);
  return { session, totals, updatedAt: totals.length > 0 ? lastAt : session.ref.updatedAt };
}

/** `count` is how many there are before the limit. */
export function billedSessions(
  { listing, totals }: Pick<Usage, "listing" | "totals">,
  { since = -Infinity, sort, limit }: SessionListOptions,
): { rows: BilledSessionRow[]; count: number } {
  const bySession = groupBy(totals, ({ sessionId }) => sessionId);
  const entries = listing.sessions
    .map((session) => entryOf(session, bySession.get(session.ref.sessionId)))
    .filter(({ updatedAt }) => updatedAt >= since)
    .sort(ORDERS[sort ?? "project"]);
  const rows = entries.slice(0, limit || undefined).flatMap((entry) =>
    sessionRows([entry.session]).map((row) => ({
      ...row,
      updatedAt: new Date(entry.updatedAt).toISOString(),
      ...figuresIn(entry),
    })),
  );
  return { rows, count: entries.length };
}
