// What folds have saved, by session. It is read from the hosts' records, and remembered because hosts delete those.
import { existsSync } from "node:fs";
import { CtxkitError } from "../core/base/errors.ts";
import type { SavingsFilter } from "../core/originals/stats.ts";
import type { Workspace } from "../core/workspace/workspace.ts";
import type { Caller } from "../hosts/api/hook-event.ts";
import { foldClassifierOf } from "../hosts/list.ts";
import { findCallingSession } from "../sessions/find-session.ts";
import { noteFoldSaving, noteMeasureDue } from "../sessions/fold-status.ts";
import { sumOf } from "../sessions/ledger/apportion.ts";

/** Measuring reads the whole record, so it waits this many times as long as it last took. */
const MEASURE_PAUSE_FACTOR = 50;

/** The figures are null for a session whose record was never read, and the money also where a price is unknown. */
interface SessionFolds {
  host: string;
  sessionId: string;
  folds: number;
  lookups: number | null;
  savedTokens: number | null;
  savedUsd: number | null;
}

export interface FoldStats {
  /** Of the figures that are known. */
  total: { folds: number; lookups: number; savedTokens: number; savedUsd: number | null };
  /** Largest saving first. */
  sessions: SessionFolds[];
}

interface Row extends SessionFolds {
  firstFoldId: number;
  transcriptPath: string | null;
  windowTokens: number | null;
  recordUpdatedAt: number | null;
}

function rowsOf(workspace: Workspace, { allProjects, sessionId }: SavingsFilter): Row[] {
  if (!existsSync(workspace.storeFile("content.db"))) return [];
  return workspace
    .store("content.db")
    .prepare<Row>(
      `SELECT sessions.*, record_updated_at AS recordUpdatedAt, lookups, saved_tokens AS savedTokens, saved_usd AS savedUsd
       FROM (SELECT host, session_id AS sessionId, count(*) AS folds, min(id) AS firstFoldId,
               max(transcript_path) AS transcriptPath, min(window_tokens) AS windowTokens
             FROM folds WHERE project_id = coalesce(?, project_id) AND session_id = coalesce(?, session_id)
             GROUP BY host, session_id) AS sessions
       LEFT JOIN fold_savings ON fold_id = firstFoldId`,
    )
    .all(allProjects ? null : workspace.project.id, sessionId ?? null);
}

/** The window that the host reported when it folded a session. */
export function foldWindowOf(workspace: Workspace, sessionId: string): number | undefined {
  return rowsOf(workspace, { allProjects: true, sessionId })[0]?.windowTokens ?? undefined;
}

async function remeasure(workspace: Workspace, row: Row): Promise<void> {
  const { host, sessionId, transcriptPath, windowTokens } = row;
  const found = await findCallingSession(workspace, { host, sessionId, transcriptPath: transcriptPath ?? undefined });
  const classifier = foldClassifierOf(host);
  if (!classifier || found.ref.updatedAt === row.recordUpdatedAt) return;
  // Most reports find every figure current, and need not load what measures them.
  const saved = await (await import("./measure.ts")).measureFolds(found, classifier, windowTokens ?? undefined);
  if (!saved) return;
  const { lookups, tokens, usd } = saved;
  workspace
    .store("content.db")
    .prepare("INSERT OR REPLACE INTO fold_savings VALUES (?, ?, ?, ?, ?)")
    .run(
      row.firstFoldId,
      found.ref.updatedAt,
      lookups,
      Math.round(tokens),
      Number.isNaN(usd) ? null : Math.round(usd * 1e6) / 1e6,
    );
}

/** A record that is gone or unreadable keeps the figures that it last gave. */
function unlessUnreadable(error: unknown): void {
  if (!(error instanceof CtxkitError)) throw error;
}

/** Figures from a record as it was within `maxAgeMs` are given as they are, whatever it has gained since. */
export async function foldStats(workspace: Workspace, filter: SavingsFilter, maxAgeMs = 0): Promise<FoldStats> {
  for (const row of rowsOf(workspace, filter)) {
    const isRecent = Math.abs(Date.now() - (row.recordUpdatedAt ?? 0)) < maxAgeMs;
    if (!isRecent) await remeasure(workspace, row).catch(unlessUnreadable);
  }
  const sessions = rowsOf(workspace, filter)
    .map(({ host, sessionId, folds, lookups, savedTokens, savedUsd }) => ({
      host,
      sessionId,
      folds,
      lookups,
      savedTokens,
      savedUsd,
    }))
    .sort((a, b) => (b.savedUsd ?? 0) - (a.savedUsd ?? 0) || (b.savedTokens ?? 0) - (a.savedTokens ?? 0));
  const sum = (field: keyof FoldStats["total"]): number => sumOf(sessions, (session) => session[field] ?? 0);
  const savedUsd = sessions.some((session) => session.savedUsd !== null) ? sum("savedUsd") : null;
  const total = { folds: sum("folds"), lookups: sum("lookups"), savedTokens: sum("savedTokens"), savedUsd };
  return { total, sessions };
}

/** Measures a folded session at the end of a turn, so that the figures are kept even if `stats` is never run. */
export async function keepSavings(workspace: Workspace, caller: Caller): Promise<void> {
  const start = Date.now();
  // A record so large that the host cuts the hook short is not tried again until the next fold.
  noteMeasureDue(workspace.hookState, caller, Infinity);
  const { savedUsd } = (await foldStats(workspace, { allProjects: true, sessionId: caller.sessionId })).total;
  if (savedUsd !== null) noteFoldSaving(workspace.hookState, caller, savedUsd);
  noteMeasureDue(workspace.hookState, caller, Date.now() + MEASURE_PAUSE_FACTOR * (Date.now() - start));
}
