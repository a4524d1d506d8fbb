// A host's sandbox may forbid writing to the store, and allow the temporary folder. A hook, which runs outside
// the sandbox, makes a folder there for each project. If the command can write to it, the two see the same one.
import { accessSync, constants, existsSync, lstatSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Workspace } from "../workspace/workspace.ts";

export function findSpool({ marks, project }: Workspace): string | undefined {
  const folder = marks.get(["spool", project.id]);
  const stats = folder ? lstatSync(folder, { throwIfNoEntry: false }) : undefined;
  // The system may have cleared it away, and another user may then have taken its name.
  return stats?.isDirectory() && stats.uid === (process.getuid?.() ?? stats.uid) ? folder : undefined;
}

/** Call it outside the sandbox. There is no spool unless this process could empty it into the store. */
export function offerSpool(workspace: Workspace): void {
  const { marks, project, storageFolder } = workspace;
  try {
    const file = workspace.storeFile("content.db");
    accessSync([file, storageFolder].find(existsSync) ?? file, constants.W_OK);
    marks.set(["spool", project.id], findSpool(workspace) ?? mkdtempSync(join(tmpdir(), "ctxkit-spool-")));
  } catch {
    // With no spool, output that cannot be stored is shown whole.
    if (findSpool(workspace)) marks.delete(["spool", project.id]);
  }
}
