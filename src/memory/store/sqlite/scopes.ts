import type { Scope, ScopeSummary } from "../../records.ts";
import type { StoredScope } from "../store.ts";
import type { Tables } from "./tables.ts";

export function addScope(tables: Tables, { id, title, createdAt }: Scope): void {
  tables.sql("INSERT OR IGNORE INTO scopes (id, title, created_at) VALUES (?, ?, ?)").run(id, title, createdAt);
}

export function readScope(tables: Tables, id: string): StoredScope | undefined {
  const row = tables
    .sql<Omit<Scope, "id"> & StoredScope["last"]>(
      "SELECT title, created_at AS createdAt, last_source AS source, last_memory AS memory FROM scopes WHERE id = ?",
    )
    .get(id);
  return row && { id, title: row.title, createdAt: row.createdAt, last: { source: row.source, memory: row.memory } };
}

export function listScopes(tables: Tables): ScopeSummary[] {
  return tables
    .sql<Omit<ScopeSummary, "bindings" | "sharesSources"> & { bindings: string; sharesSources: number }>(
      `SELECT id, title, created_at AS createdAt, shares_sources AS sharesSources,
         (SELECT count(*) FROM sources WHERE scope_id = scopes.id) AS sources,
         (SELECT count(*) FROM memories WHERE scope_id = scopes.id AND active) AS memories,
         (SELECT json_group_array(key) FROM bindings WHERE scope_id = scopes.id) AS bindings
       FROM scopes ORDER BY id`,
    )
    .all()
    .map((row) => ({ ...row, bindings: JSON.parse(row.bindings), sharesSources: row.sharesSources === 1 }));
}

export function shareSources(tables: Tables, scopeId: string, shared: boolean): void {
  tables.sql("UPDATE scopes SET shares_sources = ? WHERE id = ?").run(Number(shared), scopeId);
}

export function findBinding(tables: Tables, keys: string[]): { key: string; scopeId: string } | undefined {
  for (const key of keys) {
    const row = tables.sql<{ id: string }>("SELECT scope_id AS id FROM bindings WHERE key = ?").get(key);
    if (row) return { key, scopeId: row.id };
  }
  return undefined;
}

export function bind(tables: Tables, key: string, scopeId: string): void {
  tables.sql("INSERT OR REPLACE INTO bindings (key, scope_id) VALUES (?, ?)").run(key, scopeId);
}

export function unbind(tables: Tables, key: string): boolean {
  return tables.sql("DELETE FROM bindings WHERE key = ?").run(key).changes > 0;
}
