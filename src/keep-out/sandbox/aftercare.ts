// Undoes what a run has changed in places that no mount can protect.
import { chmodSync, lstatSync, readlinkSync, renameSync, statSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { messageOf } from "../../core/base/errors.ts";
import { isFile } from "../../core/path-kinds.ts";
import type { Boundary } from "./boundary.ts";
import { plantedGitPaths, type RepositoryCheck, searchOf } from "./planted-repositories.ts";
import { foldersHidingRepositories, renameForSearch } from "./undecodable-folders.ts";
import { zoneAt } from "./zones.ts";

type State = { kind: "absent" | "present" } | { kind: "link"; target: string };

function stateOf(path: string): State {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return { kind: "link", target: readlinkSync(path) };
  return { kind: stats ? "present" : "absent" };
}

function hasChanged(path: string, before: State): boolean {
  try {
    return before.kind !== "present" && !isDeepStrictEqual(stateOf(path), before);
  } catch {
    return true; // Code has made the way there impassable, and may be hiding a change.
  }
}

/** Plain data, so that another process can act on it if this one is killed. */
export interface Aftercare {
  watched: { path: string; before: State }[];
  /** On Linux a mount holds a file, not its name, so an editor that saves by renaming lifts the protection. */
  mounted: { path: string; inode: number }[];
  repositoryCheck: RepositoryCheck | undefined;
}

function inodeOf(path: string): number | undefined {
  return isFile(path) ? statSync(path, { throwIfNoEntry: false })?.ino : undefined;
}

export function planAftercare({ zones, watched, repositoryCheck }: Boundary): Aftercare {
  const inWritable = zones.filter(
    ({ path, access }) => access !== "write" && zoneAt(zones, dirname(path))?.access === "write",
  );
  const mounted = (process.platform === "linux" ? inWritable : []).flatMap(({ path }) => {
    const inode = inodeOf(path);
    return inode === undefined ? [] : [{ path, inode }];
  });
  return { watched: [...new Set(watched)].map((path) => ({ path, before: stateOf(path) })), mounted, repositoryCheck };
}

/** Searching a big project takes a while, so it gets at most this share of the time. */
const SEARCH_TIME_SHARE = 0.03;

/** A test of whether the run has changed what it may not, cheap enough to repeat for as long as it lasts. */
export function breachDetector({ watched, mounted, repositoryCheck }: Aftercare): () => boolean {
  let nextSearchAt = 0;
  const hasPlanted = (): boolean => {
    const startedAt = performance.now();
    if (!repositoryCheck || startedAt < nextSearchAt) return false;
    const search = searchOf(repositoryCheck);
    const planted = [
      ...plantedGitPaths(repositoryCheck, search),
      ...foldersHidingRepositories(repositoryCheck, search),
    ];
    nextSearchAt = startedAt + (performance.now() - startedAt) / SEARCH_TIME_SHARE;
    return planted.length > 0;
  };
  return () =>
    watched.some(({ path, before }) => hasChanged(path, before)) ||
    mounted.some(({ path, inode }) => inodeOf(path) !== inode) ||
    hasPlanted();
}

/** What is at the path now is kept under another name: the user may have put it there during the run. */
function restore(path: string, before: State): string {
  try {
    const now = stateOf(path);
    const aside = `${path}.blocked-${Date.now()}`;
    if (now.kind !== "absent") {
      // Code may have taken the folder's write permission away, to keep its change.
      chmodSync(dirname(path), statSync(dirname(path)).mode | 0o700);
      renameSync(path, aside);
    }
    if (before.kind === "link") symlinkSync(before.target, path);
    const kept = now.kind === "absent" ? "" : ` What was written is now ${aside}.`;
    return `Undid a change to ${path}: sandboxed code may not change settings or hooks.${kept}`;
  } catch (error) {
    return `Tell the user to check ${path}, which may have been changed: ${messageOf(error)}`;
  }
}

/** Ends the renaming when a folder cannot be renamed. */
const MAX_HIDING_DEPTH = 100;

/** Puts the paths back as they were, and says what it did. */
export function undoBreaches({ watched, repositoryCheck }: Aftercare): string[] {
  const changed = watched.filter(({ path, before }) => hasChanged(path, before));
  const notes = changed.map(({ path, before }) => restore(path, before));
  if (!repositoryCheck) return notes;
  let search = searchOf(repositoryCheck);
  // One such folder may lie in another.
  for (let depth = 0; depth < MAX_HIDING_DEPTH; depth++) {
    const hiding = foldersHidingRepositories(repositoryCheck, search);
    if (hiding.length === 0) break;
    notes.push(...hiding.map(renameForSearch));
    search = searchOf(repositoryCheck);
  }
  const planted = plantedGitPaths(repositoryCheck, search);
  return [...new Set(notes), ...planted.map((path) => restore(path, { kind: "absent" }))];
}
