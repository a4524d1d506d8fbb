// A folder whose name is not UTF-8, as from a GBK archive, cannot be named in a string, and so no search enters it.
// If a run has written a repository there, the folder is given a name that can be searched.
import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { chmodSync, lstatSync, readdirSync, renameSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { messageOf } from "../../core/base/errors.ts";
import type { FileSearch } from "../../core/file-search.ts";
import type { RepositoryCheck } from "./planted-repositories.ts";

const GIT_SETTING = /\/(?:\.git|HEAD|config|commondir|hooks\/[^/]+)$/i;
const REPOSITORY_MARK = /\/(?:\.git|HEAD)$/i;

const below = (folder: Buffer, name: Buffer): Buffer => Buffer.concat([folder, Buffer.from(sep), name]);
const pathsIn = (folder: Buffer): Buffer[] => readdirSync(folder, "buffer").map((name) => below(folder, name));

function hasNewRepository(folder: Buffer, since: number): boolean {
  const paths = [folder];
  const isNew = (path: Buffer): boolean => lstatSync(path).ctimeMs >= since;
  for (const path of paths) {
    const stats = lstatSync(path);
    // Code may have made a folder unreadable, to hide what is in it.
    if (stats.isDirectory() && (stats.mode & 0o500) !== 0o500 && isNew(path)) return true;
    if (stats.isDirectory()) for (const inner of pathsIn(path)) paths.push(inner);
  }
  const settings = paths.filter((path) => GIT_SETTING.test(path.toString()));
  return settings.some((path) => REPOSITORY_MARK.test(path.toString())) && settings.some(isNew);
}

export function foldersHidingRepositories({ projectRoot, startedAt }: RepositoryCheck, search: FileSearch): Buffer[] {
  const { paths } = search.find(projectRoot, (_, name, entry) => name.includes("\ufffd") && entry.isDirectory());
  return [...new Set(paths.map(dirname))].flatMap((parent) => {
    try {
      return pathsIn(Buffer.from(parent)).filter((path) => !isUtf8(path) && hasNewRepository(path, startedAt));
    } catch {
      return []; // A running program has moved something. The check at the run's end sees it at rest.
    }
  });
}

/** Says what it did. */
export function renameForSearch(folder: Buffer): string {
  const parent = dirname(folder.toString());
  const name = folder.subarray(Buffer.byteLength(parent) + 1).toString("hex");
  const renamed = join(parent, `${name.slice(0, 100)}.renamed-${randomUUID()}`);
  try {
    chmodSync(parent, lstatSync(parent).mode | 0o700);
    renameSync(folder, renamed);
    return `Renamed ${folder} to ${renamed}: its name was not UTF-8, and code wrote a repository in it.`;
  } catch (error) {
    return `Tell the user to check ${folder}, where code wrote a repository: ${messageOf(error)}`;
  }
}
