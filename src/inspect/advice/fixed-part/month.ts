// The figures of a host's last 30 days in all projects. Opening a session is slow, so an ended one's figures are kept.
import { isAbsolute, join } from "node:path";
import { VERSION } from "../../../core/base/build.ts";
import { describeError } from "../../../core/base/errors.ts";
import { readIfPresent, writeAtomically } from "../../../core/base/files.ts";
import { quickHash } from "../../../core/base/hash.ts";
import { asObject, tryParseJson } from "../../../core/base/json.ts";
import { findProject } from "../../../core/workspace/project.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import type { FixedPartAdapter } from "../../../hosts/api/fixed-part.ts";
import { statOf } from "../../../hosts/sessions/files.ts";
import { conversationsOf } from "../../../sessions/conversation.ts";
import type { FoundSession } from "../../../sessions/find-session.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { Session } from "../../../sessions/session.ts";
import { type Holding, holdingsOf, usesIn } from "./itemise.ts";
import { compactionSaving, type LifetimeCosts, lifetimeCosts } from "./what-if.ts";

export const PERIOD_MS = 30 * 86_400_000;
/** A subagent may work on while its parent's record stands still. */
const RUNNING_MS = 3_600_000;

interface Figures {
  startedAt: number;
  endedAt: number;
  inputUsd: number;
  holdings: Holding[];
  uses: Record<string, number> | undefined;
  lifetime: LifetimeCosts | undefined;
  compactionSavedUsd: number;
}

export interface SessionFigures extends Figures {
  /** The checkout that it worked in, and the project that this belongs to. */
  root: string;
  project: string;
}

export interface Month {
  /** The sessions that made a request, the latest to start first. */
  sessions: SessionFigures[];
  since: number;
  until: number;
  problems: string[];
}

/** Null for a session with no request. */
async function figuresOf(found: FoundSession, adapter: FixedPartAdapter | undefined): Promise<Figures | null> {
  const session = await Session.open(found);
  try {
    const conversations = conversationsOf(session);
    const [main] = conversations;
    if (!main) return null;
    const holdings = holdingsOf(conversations, adapter);
    const fixedTokens = sumOf(holdings, ({ tokens }) => tokens);
    return {
      startedAt: main.timeline.requests[0]?.time ?? found.ref.updatedAt,
      endedAt: main.timeline.requests.at(-1)?.time ?? found.ref.updatedAt,
      inputUsd: main.meter.whole().usd || 0,
      holdings,
      uses: usesIn(conversations, adapter),
      lifetime: lifetimeCosts(main),
      compactionSavedUsd: compactionSaving(main, fixedTokens),
    };
  } finally {
    session.close();
  }
}

function placeOf(cwd = ""): Pick<SessionFigures, "root" | "project"> {
  const { root, folder } = isAbsolute(cwd) ? findProject(cwd) : { root: cwd, folder: cwd };
  return { root, project: folder };
}

/** The period ends with the newest session, so that a holiday does not make everything look unused. */
export async function readMonth(
  { home, config }: Workspace,
  host: string,
  found: readonly FoundSession[],
  adapter: FixedPartAdapter | undefined,
): Promise<Month> {
  const month: Month = { sessions: [], since: 0, until: 0, problems: [] };
  const file = join(home, "advice", "figures", `${host}.json`);
  const before = readIfPresent(file)?.toString() ?? "{}";
  const known = asObject(tryParseJson(before)) as Record<string, Figures | null>;
  const kept: typeof known = {};
  for (const session of found.toSorted((a, b) => b.ref.updatedAt - a.ref.updatedAt)) {
    const { path, sessionId, updatedAt, cwd } = session.ref;
    // Copying makes a file newer than its requests, but nothing makes it older.
    if (updatedAt < month.since) break;
    const stamp = quickHash(JSON.stringify([VERSION, config.prices, path, sessionId, updatedAt, statOf(path)?.size]));
    try {
      const figures = stamp in known ? (known[stamp] ?? null) : await figuresOf(session, adapter);
      if (Date.now() - updatedAt > RUNNING_MS) kept[stamp] = figures;
      if (!figures) continue;
      month.sessions.push({ ...figures, ...placeOf(cwd) });
      month.until = Math.max(month.until, figures.endedAt);
      month.since = Math.min(month.until, Date.now()) - PERIOD_MS;
    } catch (error) {
      month.problems.push(describeError(error));
    }
  }
  const after = JSON.stringify(kept);
  if (after !== before) writeAtomically(file, after);
  const sessions = month.sessions.filter(({ endedAt }) => endedAt >= month.since);
  return { ...month, sessions: sessions.sort((a, b) => b.startedAt - a.startedAt) };
}
