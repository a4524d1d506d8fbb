import type { Memory } from "../../records.ts";
import { splitTerms } from "../rows.ts";
import type { Collection, Erasure, Indexed, MemoryChange, MemoryFilter, Redaction } from "../store.ts";
import { type Sql, select } from "./database.ts";
import { moveCursor, readJob } from "./jobs.ts";
import { lockScope } from "./scopes.ts";
import { dropVectors, type Filed, index, unindex } from "./search.ts";

async function currentOf(sql: Sql, scopeId: string, id: string): Promise<(Filed & { version: number }) | undefined> {
  const [current] = await sql<Filed & { version: number }>(
    "SELECT position, terms, version FROM ctxkit.memories WHERE scope_id = $1 AND id = $2",
    ...[scopeId, id],
  );
  return current;
}

export async function readMemories(sql: Sql, scopeId: string, filter: MemoryFilter): Promise<Indexed<Memory>[]> {
  if (filter.positions?.length === 0) return [];
  const rows = await select<Filed & { record: string }>(
    sql,
    "SELECT position, terms, record FROM ctxkit.memories JOIN ctxkit.memory_versions USING (scope_id, id, version)",
    [
      ["scope_id = ?", scopeId],
      ["position > ?", filter.after],
      ["position = ANY(?)", filter.positions],
      ["id = ANY(?)", filter.ids],
      ["active = ?", filter.activeOnly || undefined],
    ],
    filter.newest ? "position DESC" : "position",
    filter.limit,
  );
  return (filter.newest ? rows.reverse() : rows).map(({ record, position, terms }) => ({
    ...JSON.parse(record),
    position,
    terms: splitTerms(terms),
  }));
}

export async function readHistory(sql: Sql, scopeId: string, ids: string[]): Promise<Memory[]> {
  const rows = await sql<{ record: string }>(
    "SELECT record FROM ctxkit.memory_versions WHERE scope_id = $1 AND id = ANY($2) ORDER BY id, version",
    ...[scopeId, ids],
  );
  return rows.map((row) => JSON.parse(row.record));
}

async function isExpected(sql: Sql, { memories, cursor }: MemoryChange): Promise<boolean> {
  if (cursor && (await readJob(sql, cursor.scopeId, cursor.name)).cursor !== cursor.from) return false;
  const versions = new Map<string, number>();
  for (const { scopeId, id, version } of memories) {
    const key = `${scopeId}/${id}`;
    const last = versions.get(key) ?? (await currentOf(sql, scopeId, id))?.version ?? 0;
    if (version !== last + 1) return false;
    versions.set(key, version);
  }
  return true;
}

async function nextPosition(sql: Sql, scopeId: string): Promise<number> {
  const [row] = await sql<{ position: number }>(
    "UPDATE ctxkit.scopes SET last_memory = last_memory + 1 WHERE id = $1 RETURNING last_memory AS position",
    scopeId,
  );
  if (!row) throw new Error(`There is no scope ${scopeId}.`);
  return row.position;
}

async function writeVersion(sql: Sql, { terms: termList, ...memory }: MemoryChange["memories"][number]): Promise<void> {
  const { scopeId, id, version, text } = memory;
  const collection: Collection = { scopeId, kind: "memory" };
  const current = await currentOf(sql, scopeId, id);
  const position = current?.position ?? (await nextPosition(sql, scopeId));
  const terms = termList.join(" ");
  const active = memory.change !== "retired";
  if (current) await unindex(sql, collection, [current]);
  if (active) await index(sql, collection, [{ position, terms }]);
  if (current && memory.change !== "restated") await dropVectors(sql, collection, [position]);
  await sql(
    `WITH history AS (INSERT INTO ctxkit.memory_versions VALUES ($1, $3, $4, $8))
     INSERT INTO ctxkit.memories VALUES ($1, $2, $3, $4, $5, $6, $7)
     ON CONFLICT (scope_id, position) DO UPDATE SET version = $4, active = $5, terms = $6, text = $7`,
    ...[scopeId, position, id, version, active, terms, text, JSON.stringify(memory)],
  );
}

export async function commit(sql: Sql, change: MemoryChange): Promise<boolean> {
  const { memories, outdated, cursor } = change;
  const touched = [...memories, ...outdated, ...(cursor ? [cursor] : [])].map(({ scopeId }) => scopeId);
  // Scopes are always locked in one order, so that two changes cannot deadlock.
  for (const scopeId of new Set(touched.sort())) await lockScope(sql, scopeId);
  if (!(await isExpected(sql, change))) return false;
  for (const memory of memories) await writeVersion(sql, memory);
  for (const { scopeId, position } of outdated) {
    await sql("UPDATE ctxkit.sources SET outdated = true WHERE scope_id = $1 AND position = $2", scopeId, position);
  }
  if (cursor) await moveCursor(sql, cursor.scopeId, cursor.name, cursor.to);
  return true;
}

async function eraseEntries(sql: Sql, collection: Collection, deletion: string, which: unknown[]): Promise<void> {
  const erased = await sql<Filed>(`${deletion} RETURNING position, terms`, collection.scopeId, which);
  await unindex(sql, collection, erased);
  await dropVectors(
    sql,
    collection,
    erased.map(({ position }) => position),
  );
}

export async function erase(sql: Sql, scopeId: string, erasure: Erasure): Promise<void> {
  const { sources, memories, versions, handoffLines } = erasure;
  const from = (table: string, column: string): string =>
    `DELETE FROM ctxkit.${table} WHERE scope_id = $1 AND ${column} = ANY($2)`;
  await lockScope(sql, scopeId);
  await eraseEntries(sql, { scopeId, kind: "source" }, from("sources", "position"), sources);
  await eraseEntries(sql, { scopeId, kind: "memory" }, from("memories", "id"), memories);
  await sql(from("memory_versions", "id"), scopeId, memories);
  await sql(from("handoffs", "line"), scopeId, handoffLines);
  for (const { id, version } of versions) {
    await sql(
      "DELETE FROM ctxkit.memory_versions WHERE scope_id = $1 AND id = $2 AND version = $3",
      ...[scopeId, id, version],
    );
  }
}

export async function redact(sql: Sql, scopeId: string, { sources, handoffs }: Redaction): Promise<void> {
  const collection: Collection = { scopeId, kind: "source" };
  const source = "scope_id = $1 AND position = $2";
  await lockScope(sql, scopeId);
  for (const { position, text, terms: termList } of sources) {
    const before = await sql<Filed>(`SELECT position, terms FROM ctxkit.sources WHERE ${source}`, scopeId, position);
    if (before.length === 0) continue;
    const terms = termList.join(" ");
    await sql(`UPDATE ctxkit.sources SET text = $3, terms = $4 WHERE ${source}`, scopeId, position, text, terms);
    await unindex(sql, collection, before);
    await index(sql, collection, [{ position, terms }]);
    await dropVectors(sql, collection, [position]);
  }
  for (const handoff of handoffs) {
    await sql(
      "UPDATE ctxkit.handoffs SET record = $4 WHERE scope_id = $1 AND draft_id = $2 AND version IS NOT DISTINCT FROM $3",
      ...[scopeId, handoff.draftId, handoff.version, JSON.stringify(handoff)],
    );
  }
}
