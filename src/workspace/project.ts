import { existsSync, realpathSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

export interface Project {
  /** The top of the checkout that the user works in. */
  root: string;
  /** The same for every subfolder, worktree and spelling of one project. Stored data is filed under it. */
  id: string;
}

export function findProject(cwd: string): Project {
  const start = existsSync(cwd) ? realpathSync.native(cwd) : resolve(cwd);
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return { root: folder, id: folder };
  }
  return { root: start, id: start };
}
