import { resolveUserPath } from "../base/environment.ts";
import { isInside } from "../base/files.ts";
import { purgeOriginals } from "../originals/erase.ts";
import { parseRef } from "../originals/ref.ts";
import { transaction } from "../store/transaction.ts";
import type { Workspace } from "../workspace/workspace.ts";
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

/** Erases indexed text and stored output from the files on disk, and not only from the results. */
export function purge(workspace: Workspace, { source, sessionId }: PurgeTarget): Purged {
  const db = workspace.store("content.db");
  const ref = source && /^(sw-)?ref:/.test(source) ? parseRef(source) : undefined;
  const erased = transaction(db, () => {
    const doomed = listSources(workspace)
      .filter((summary) => sessionId === undefined || summary.sessionId === sessionId)
      .filter((summary) => source === undefined || isNamed(workspace, ref ?? source, summary));
    const remove = db.prepare("DELETE FROM knowledge_sources WHERE project = ? AND label = ?");
    for (const { label } of doomed) remove.run(workspace.project.id, label);
    // Until the index is rewritten, a deleted chunk's words stay in it under a tombstone.
    db.exec("INSERT INTO knowledge_terms (knowledge_terms) VALUES ('optimize')");
    return doomed;
  });
  const originals = source === undefined || ref ? purgeOriginals(workspace, { sessionId, ref }) : 0;
  // Deleted pages are zeroed, but the write-ahead log holds their earlier copies until it is truncated.
  db.exec("PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)");
  return { sources: erased.filter(({ kind }) => kind !== "original").length, originals };
}
