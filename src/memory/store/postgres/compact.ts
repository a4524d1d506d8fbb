// PostgreSQL leaves a deleted row's bytes in its page, even after a plain VACUUM. Only rewriting the table drops them.
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../../core/base/errors.ts";
import type { Postgres } from "./database.ts";

const TABLES_WITH_TEXT = ["sources", "memories", "memory_versions", "handoffs", "postings", "vectors"];
/** Every request waits while a table is rewritten, which at this size takes a few seconds. */
const MAX_TABLE_BYTES = 128 * 1024 * 1024;
const MAX_WAIT_MS = 2000;
const POLL_MS = 20;
const LOCK_NOT_AVAILABLE = "55P03";
const NOT_THE_OWNER = "42501";

/** A rewrite keeps the rows that an open transaction, such as a backup's, can still see. */
async function olderReadersHaveEnded({ sql }: Postgres): Promise<boolean> {
  const [now] = await sql<{ xid: string }>("SELECT (txid_current() % 4294967296)::text AS xid");
  const older = `SELECT 1 FROM pg_stat_activity WHERE datname = current_database()
    AND backend_type IS DISTINCT FROM 'autovacuum worker' AND age(backend_xmin) > age($1::text::xid)`;
  for (const deadline = Date.now() + MAX_WAIT_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    if ((await sql(older, now?.xid)).length === 0) return true;
  }
  return false;
}

/** CLUSTER is VACUUM FULL that may run in a transaction, where a limit on waiting for the lock holds behind a pooler. */
async function rewrite(database: Postgres, table: string): Promise<boolean> {
  const small = "SELECT 1 WHERE pg_total_relation_size($1::text) <= $2";
  if ((await database.sql(small, `ctxkit.${table}`, MAX_TABLE_BYTES)).length === 0) return false;
  try {
    await database.atomically((sql) =>
      sql(`SET LOCAL lock_timeout = ${MAX_WAIT_MS}; CLUSTER ctxkit.${table} USING ${table}_pkey`),
    );
    return true;
  } catch (error) {
    if (codeOf(error) === LOCK_NOT_AVAILABLE || codeOf(error) === NOT_THE_OWNER) return false;
    throw error;
  }
}

export async function compact(database: Postgres): Promise<boolean> {
  if (!(await olderReadersHaveEnded(database))) return false;
  let isClean = true;
  for (const table of TABLES_WITH_TEXT) isClean = (await rewrite(database, table)) && isClean;
  return isClean;
}
