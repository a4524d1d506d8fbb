// Where Git keeps a project's data, and what its config refers to.
import { readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { realPathOf } from "../../core/base/files.ts";
import { isFile, isFolder } from "../../core/path-kinds.ts";
import { folderId, type Project } from "../../core/workspace/project.ts";

/** A small file's text. It is empty if the file is missing, or if code has left it unreadable. */
export function textOf(file: string): string {
  try {
    return isFile(file) ? readFileSync(file, "utf8") : "";
  } catch {
    return ""; // Git runs with our rights, and can read no more than we can.
  }
}

/** The values of some keys in a Git config file, whatever their section. `keys` is a regular expression. */
export function gitValues(config: string, keys: string): string[] {
  const lines = new RegExp(`^[ \\t]*(?:${keys})[ \\t]*=[ \\t]*"?([^"\\r\\n]+)`, "gim");
  return [...config.matchAll(lines)].map(([, value = ""]) => value.trim());
}

/** The folder that a `.git` is, links to or names. */
export function gitFolderBehind(dotGit: string): string {
  const named = /^gitdir: (.+)/.exec(textOf(dotGit))?.[1];
  return realPathOf(named ? resolve(dirname(dotGit), named.trim()) : dotGit);
}

/** Whether a directory entry marks a repository. A bare one has no `.git`, and Git obeys its config all the same. */
export function marksRepository(path: string, name: string): boolean {
  const lowered = name.length === 4 ? name.toLowerCase() : name;
  if (lowered !== "head") return lowered === ".git";
  const folder = dirname(path);
  return isFile(join(folder, "commondir")) || (isFolder(join(folder, "objects")) && isFolder(join(folder, "refs")));
}

export const isDotGit = (path: string): boolean => basename(path).toLowerCase() === ".git";

/**
 * The project's own repository. For a linked worktree or a submodule it lies outside, and counts only if it points
 * back, so that a downloaded `.git` file opens nothing.
 */
export function ownRepository({ root, folder: mainCheckout }: Project): string {
  const dotGit = join(root, ".git");
  const folder = gitFolderBehind(dotGit);
  if (mainCheckout !== folderId(root)) return dirname(dirname(folder));
  const [checkout] = gitValues(textOf(join(folder, "config")), "worktree");
  return checkout && realPathOf(resolve(folder, checkout)) === root ? folder : dotGit;
}
