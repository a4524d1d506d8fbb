// Git's index decides which folders `git status` enters as submodules. `.gitmodules` may list fewer, or more.
import { statSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "../../core/path-kinds.ts";
import { readGit } from "../../core/workspace/git.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { gitFolderBehind } from "./git-folders.ts";

const SUBMODULE_ENTRY = /(?:^|\0)160000 [^\t]+\t([^\0]+)/g;

/** What each checkout's index held when it was last read. */
const known = new Map<string, { indexChangedMs: number; paths: string[] }>();

export async function submodulesOf(workspace: Workspace, checkout: string): Promise<string[]> {
  const index = join(gitFolderBehind(join(checkout, ".git")), "index");
  if (!isFile(index)) return [];
  const [indexChangedMs, last] = [statSync(index).ctimeMs, known.get(checkout)];
  if (last?.indexChangedMs === indexChangedMs) return last.paths;
  const entries = await readGit(workspace, ["ls-files", "--stage", "-z"], { cwd: checkout });
  const paths = [...(entries ?? "").matchAll(SUBMODULE_ENTRY)].map(([, path = ""]) => join(checkout, path));
  if (entries !== undefined) known.set(checkout, { indexChangedMs, paths });
  return paths;
}
