import { readdirSync } from "node:fs";
import { findSpool } from "../../originals/spool-folder.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** Stores what a sandboxed command could not. The store is loaded only if there is something. */
export async function collectSpooled(workspace: Workspace): Promise<void> {
  const folder = findSpool(workspace);
  if (folder && readdirSync(folder).length > 0) (await import("../../originals/spool.ts")).emptySpool(workspace);
}
