import type { HandoffFilter } from "./store.ts";

/** A filter as both stores' `select` takes it, for a query that reads `table` under the name `own`. */
export function handoffConditions(
  table: string,
  scopeId: string,
  filter: HandoffFilter,
): [sql: string, value: string | number | undefined][] {
  return [
    ["scope_id = ?", scopeId],
    filter.draftId === undefined ? ["version > ?", 0] : ["draft_id = ?", filter.draftId],
    ["line = ?", filter.line],
    ["version = ?", filter.version],
    [
      `version = (SELECT max(version) FROM ${table} WHERE scope_id = ? AND line = own.line)`,
      filter.latestOnly ? scopeId : undefined,
    ],
  ];
}
