import { resolveUserPath } from "../../core/base/environment.ts";
import { CtxkitError } from "../../core/base/errors.ts";
import { removeFile } from "../../core/base/file-tree.ts";
import { isInside } from "../../core/base/files.ts";
import { tr } from "../../core/base/language.ts";
import { purgeOriginals } from "../../core/originals/erase.ts";
import { parseRef } from "../../core/originals/ref.ts";
import { damagedCopiesOf } from "../../core/store/damaged.ts";
import type { Database } from "../../core/store/driver.ts";
import { transaction } from "../../core/store/transaction.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { removeDrafts } from "./index-in-steps.ts";
import { removeSource } from "./index-text.ts";
import { listSources, type SourceSummary } from "./sources.ts";

/** With neither field, the whole project. */
export type PurgeTarget = { source?: string; sessionId?: string };

export interface Purged {
  sources: number;
  originals: number;
}

/** A name means a whole label, a folder, a prefix given at indexing, or a URL. Part of a name means nothing. */
function isNamed(workspace: Workspace, name: string, { label, kind, location }: SourceSummary): boolean {
  if (label === name || location === name || label.startsWith(`${name}:`)) return true;
  const path = resolveUserPath(name, workspace.cwd, workspace.env);
  return kind === "file" && (label.startsWith(`${name}/`) || isInside(path, location ?? ""));
}

/** Until the index is rewritten, a deleted chunk's words stay in it under a tombstone. */
export function rewriteIndex(db: Database): void {
  db.exec("INSERT INTO knowledge_terms (knowledge_terms) VALUES ('optimize')");
}

/** Deleted pages are zeroed, but the write-ahead log holds their earlier copies until it is truncated. */
function emptyTheLog(db: Database): void {
  db.exec("PRAGMA incremental_vacuum");
  if (!db.prepare<{ busy: number }>("PRAGMA wal_checkpoint(TRUNCATE)").get()?.busy) return;
  throw new CtxkitError(
    "PURGE_INCOMPLETE",
    tr(
      "It can no longer be found, but another process is reading the store, so a copy is still on the disk.",
      "内容已无法检索，但另一个进程正在读取存储，磁盘上仍留有副本。",
    ),
    tr("Purge again in a moment.", "请稍后再清除一次。"),
  );
}

/** The host's record still holds what was said so far, and none of that may be taken into past work later. */
function notePurge(db: Database, project: string, sessionId = ""): void {
  const now = Date.now();
  db.prepare("INSERT OR REPLACE INTO past_purges VALUES (?, ?, ?)").run(project, sessionId, now);
  db.prepare("UPDATE past_sessions SET erased_at = ? WHERE project = ? AND ? IN ('', session_id)").run(
    now,
    project,
    sessionId,
  );
}

/** Erases indexed text and stored output from the files on disk, and not only from the results. */
export function purge(workspace: Workspace, { source, sessionId }: PurgeTarget): Purged {
  const db = workspace.store("content.db");
  const ref = source && /^(sw-)?ref:/.test(source) ? parseRef(source) : undefined;
  const erased = transaction(db, () => {
    const doomed = listSources(workspace)
      .filter((summary) => sessionId === undefined || summary.sessionId === sessionId)
      .filter((summary) => source === undefined || isNamed(workspace, ref ?? source, summary));
    for (const { label } of doomed) removeSource(db, workspace.project.id, label);
    if (source === undefined) notePurge(db, workspace.project.id, sessionId);
    removeDrafts(workspace);
    rewriteIndex(db);
    return doomed;
  });
  const originals = source === undefined || ref ? purgeOriginals(workspace, { sessionId, ref }) : 0;
  // What a repair kept of this store holds the same text, and cannot be edited. A mistyped name must not cost it.
  if ((source ?? sessionId) === undefined || erased.length + originals > 0) {
    for (const copy of damagedCopiesOf(workspace.storeFile("content.db"))) removeFile(copy);
  }
  emptyTheLog(db);
  return { sources: erased.filter(({ kind }) => kind !== "original").length, originals };
}
