import { openMemory, placeOf } from "../../memory/open.ts";
import type { MemoryService, Place } from "../../memory/service.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { inWorkspace } from "../command.ts";

export interface ScopedOptions {
  scope?: string;
  json?: boolean;
}

export function withMemory(
  { scope }: ScopedOptions,
  work: (memory: MemoryService, place: Place, workspace: Workspace) => Promise<void>,
): Promise<void> {
  return inWorkspace(
    (workspace) => work(openMemory(workspace), placeOf(workspace, { scopeId: scope }), workspace),
    "memory",
  );
}

/** A stored time on the reader's own clock, to the minute. */
export function localTime(time: string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}
