// Taking words out of stored originals, in every project, and out of the index that was made of them.
import { createHash } from "node:crypto";
import { refOfHash } from "../../core/originals/ref.ts";
import { storedChunks } from "../../core/originals/verify.ts";
import type { Database } from "../../core/store/driver.ts";
import { transaction } from "../../core/store/transaction.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { rewriteIndex } from "./purge.ts";

/** The original keeps its age and its filings, and its earlier reference still finds it. The next search indexes it again. */
function replaceContent(db: Database, id: number, content: Buffer): void {
  const sha256 = createHash("sha256").update(content).digest("hex");
  const ref = refOfHash(sha256);
  const run = (sql: string, ...values: (string | number | Buffer)[]): unknown => db.prepare(sql).run(...values);
  run("DELETE FROM knowledge_sources WHERE filing IN (SELECT id FROM original_filings WHERE original_id = ?)", id);
  run("INSERT OR REPLACE INTO former_refs SELECT ref, id FROM originals WHERE id = ?", id);
  const twin = db.prepare<{ id: number }>("SELECT id FROM originals WHERE ref = ?").get(ref);
  if (twin) {
    run("UPDATE OR IGNORE original_filings SET original_id = ? WHERE original_id = ?", twin.id, id);
    run("UPDATE former_refs SET original_id = ? WHERE original_id = ?", twin.id, id);
    run("DELETE FROM originals WHERE id = ?", id);
    return;
  }
  run("DELETE FROM original_chunks WHERE original_id = ?", id);
  run("INSERT INTO original_chunks VALUES (?, 0, ?)", id, content);
  run("UPDATE originals SET ref = ?, sha256 = ?, bytes = ? WHERE id = ?", ref, sha256, content.length, id);
}

/**
 * Passes each original from `source` through `rewrite`. They must be UTF-8, and small enough to hold in memory.
 * Returns the sessions whose text changed. The earlier text stays in the write-ahead log until the caller empties it.
 */
export function rewriteOriginals(
  workspace: Workspace,
  source: string,
  rewrite: (text: string, sessionId: string) => string,
): string[] {
  const db = workspace.store("content.db");
  const filings = db.prepare<{ id: number; sessionId: string }>(
    `SELECT o.id, session_id AS sessionId FROM original_filings JOIN originals o ON o.id = original_id
     WHERE source = ?`,
  );
  const rewritten = filings.all(source).flatMap(({ id, sessionId }) => {
    // The hash is not checked, because the words must leave a damaged original too.
    const before = Buffer.concat([...storedChunks(db, id)]).toString();
    const after = rewrite(before, sessionId);
    if (after === before) return [];
    transaction(db, () => replaceContent(db, id, Buffer.from(after)));
    return sessionId;
  });
  // Even with nothing rewritten: a conversation that has expired can still have its words in the index.
  transaction(db, () => rewriteIndex(db));
  db.exec("PRAGMA incremental_vacuum");
  return rewritten;
}
