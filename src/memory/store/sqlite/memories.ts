import type { Memory } from "../../records.ts";
import { splitTerms } from "../rows.ts";
import type { Erasure, Indexed, MemoryChange, MemoryFilter, Redaction } from "../store.ts";
import { moveCursor, readJob } from "./jobs.ts";
import { jsonList, positionOf, type Tables } from "./tables.ts";

interface Current {
  entry: number;
  version: number;
  active: number;
  terms: string;
}

function currentOf(tables: Tables, scopeId: string, id: string): Current | undefined {
  return tables
    .sql<Current>("SELECT entry, version, active, terms FROM memories WHERE scope_id = ? AND id = ?")
    .get(scopeId, id);
}

export function readMemories(tables: Tables, scopeId: string, filter: MemoryFilter): Indexed<Memory>[] {
  const { base, end } = tables.range(scopeId);
  const rows = tables.select<{ entry: number; terms: string; record: string }>(
    "SELECT entry, terms, record FROM memories CROSS JOIN memory_versions USING (scope_id, id, version)",
    [
      ["entry > ?", base + (filter.after ?? 0)],
      ["entry <= ?", end],
      ["entry IN (SELECT value FROM json_each(?))", jsonList(filter.positions?.map((position) => base + position))],
      ["scope_id = ?", filter.ids && scopeId],
      ["id IN (SELECT value FROM json_each(?))", jsonList(filter.ids)],
      ["active = ?", filter.activeOnly ? 1 : undefined],
    ],
    filter.newest ? "entry DESC" : "entry",
    filter.limit,
  );
  return (filter.newest ? rows.reverse() : rows).map((row) => ({
    ...JSON.parse(row.record),
    position: positionOf(row.entry),
    terms: splitTerms(row.terms),
  }));
}

export function readHistory(tables: Tables, scopeId: string, ids: string[]): Memory[] {
  return tables
    .sql<{ record: string }>(
      `SELECT record FROM memory_versions
       WHERE scope_id = ? AND id IN (SELECT value FROM json_each(?)) ORDER BY id, version`,
    )
    .all(scopeId, JSON.stringify(ids))
    .map((row) => JSON.parse(row.record));
}

function isExpected(tables: Tables, { memories, cursor }: MemoryChange): boolean {
  if (cursor && readJob(tables, cursor.scopeId, cursor.name).cursor !== cursor.from) return false;
  const versions = new Map<string, number>();
  return memories.every(({ scopeId, id, version }) => {
    const key = `${scopeId}/${id}`;
    const last = versions.get(key) ?? currentOf(tables, scopeId, id)?.version ?? 0;
    versions.set(key, version);
    return version === last + 1;
  });
}

function writeVersion(tables: Tables, { terms, ...memory }: MemoryChange["memories"][number]): void {
  const { scopeId, id, version } = memory;
  const current = currentOf(tables, scopeId, id);
  const entry = current?.entry ?? tables.nextEntry(scopeId, "memory");
  const active = memory.change !== "retired";
  if (current?.active) tables.unindex("memory", entry, current.terms);
  if (active) tables.index("memory", entry, terms.join(" "));
  if (memory.change !== "restated") tables.dropVector("memory", entry);
  tables
    .sql("INSERT OR REPLACE INTO memories (entry, scope_id, id, version, active, terms) VALUES (?, ?, ?, ?, ?, ?)")
    .run(entry, scopeId, id, version, Number(active), terms.join(" "));
  tables
    .sql("INSERT INTO memory_versions (scope_id, id, version, record) VALUES (?, ?, ?, ?)")
    .run(scopeId, id, version, JSON.stringify(memory));
}

export function commit(tables: Tables, change: MemoryChange): boolean {
  return tables.atomically(() => {
    if (!isExpected(tables, change)) return false;
    for (const memory of change.memories) writeVersion(tables, memory);
    for (const { scopeId, position } of change.outdated) {
      tables.sql("UPDATE sources SET outdated = 1 WHERE entry = ?").run(tables.range(scopeId).base + position);
    }
    if (change.cursor) moveCursor(tables, change.cursor.scopeId, change.cursor.name, change.cursor.to);
    return true;
  });
}

function eraseSource(tables: Tables, entry: number): void {
  const [erased] = tables.sql<{ terms: string }>("DELETE FROM sources WHERE entry = ? RETURNING terms").all(entry);
  if (erased) tables.unindex("source", entry, erased.terms);
  tables.dropVector("source", entry);
}

function eraseMemory(tables: Tables, scopeId: string, id: string): void {
  const current = currentOf(tables, scopeId, id);
  if (!current) return;
  if (current.active) tables.unindex("memory", current.entry, current.terms);
  tables.dropVector("memory", current.entry);
  tables.sql("DELETE FROM memories WHERE entry = ?").run(current.entry);
  tables.sql("DELETE FROM memory_versions WHERE scope_id = ? AND id = ?").run(scopeId, id);
}

export function erase(tables: Tables, scopeId: string, erasure: Erasure): void {
  tables.atomically(() => {
    const { base } = tables.range(scopeId);
    for (const position of erasure.sources) eraseSource(tables, base + position);
    for (const id of erasure.memories) eraseMemory(tables, scopeId, id);
    for (const { id, version } of erasure.versions) {
      tables.sql("DELETE FROM memory_versions WHERE scope_id = ? AND id = ? AND version = ?").run(scopeId, id, version);
    }
    for (const line of erasure.handoffLines) {
      tables.sql("DELETE FROM handoffs WHERE scope_id = ? AND line = ?").run(scopeId, line);
    }
  });
}

export function redact(tables: Tables, scopeId: string, { sources, handoffs }: Redaction): void {
  tables.atomically(() => {
    for (const { position, text, terms } of sources) {
      const entry = tables.range(scopeId).base + position;
      const before = tables.sql<{ terms: string }>("SELECT terms FROM sources WHERE entry = ?").get(entry);
      if (!before) continue;
      tables
        .sql("UPDATE sources SET text = ?, bytes = ?, terms = ? WHERE entry = ?")
        .run(text, Buffer.byteLength(text), terms.join(" "), entry);
      tables.unindex("source", entry, before.terms);
      tables.index("source", entry, terms.join(" "));
      tables.dropVector("source", entry);
    }
    for (const handoff of handoffs) {
      tables
        .sql("UPDATE handoffs SET record = ? WHERE scope_id = ? AND draft_id = ? AND version IS ?")
        .run(JSON.stringify(handoff), scopeId, handoff.draftId, handoff.version ?? null);
    }
  });
}
