// Searches whole folder trees. The sandbox does so around every run, so a folder is read again only if it has changed.
import { type Dirent, lstatSync } from "node:fs";
import { sep } from "node:path";
import { entriesOf } from "./path-rules.ts";

interface Listing {
  /** The folder's inode and ctime, which no program can set. Absent if a change might not show in them. */
  stamp: string | undefined;
  entries: Dirent[];
}

/** The coarsest clock of a file system. A folder that changed this recently can change again within the same tick. */
const CLOCK_TICK_MS = 2000;

/** By the way of listing, then by key: a folder that one way finds empty, another may be able to read. */
const lastListings = new Map<typeof entriesOf, Map<string, Map<string, Listing>>>();

function stampOf(folder: string): string | undefined {
  try {
    const { ino, ctimeMs } = lstatSync(folder + sep);
    return Date.now() - ctimeMs > CLOCK_TICK_MS ? `${ino} ${ctimeMs}` : undefined;
  } catch {
    return undefined; // Reading it will fail too.
  }
}

export interface SearchLimits {
  maxDepth?: number;
  maxEntries?: number;
}

export interface Found {
  paths: string[];
  /** False when the search gave up at `maxEntries`. */
  isComplete: boolean;
}

/** One look at the disk, in which several searches share what they read. */
export class FileSearch {
  readonly #listings = new Map<string, Listing>();
  readonly #earlier: Map<string, Listing> | undefined;
  readonly #list: typeof entriesOf;

  /** The next search with the same `key` and `list` starts from this one's listings. */
  constructor(key: string, list = entriesOf) {
    this.#list = list;
    const byKey = lastListings.get(list) ?? new Map<string, Map<string, Listing>>();
    this.#earlier = byKey.get(key);
    lastListings.set(list, byKey.set(key, this.#listings));
  }

  #entriesOf(folder: string): Dirent[] {
    const current = this.#listings.get(folder);
    if (current) return current.entries;
    const [stamp, earlier] = [stampOf(folder), this.#earlier?.get(folder)];
    const listing = stamp && earlier?.stamp === stamp ? earlier : { stamp, entries: this.#list(folder) };
    this.#listings.set(folder, listing);
    return listing.entries;
  }

  /** The topmost paths below `start` that `isWanted`, nearest first. Links and Git's own data are not entered. */
  find(
    start: string,
    isWanted: (path: string, name: string, entry: Dirent) => boolean,
    { maxDepth = Infinity, maxEntries = Infinity }: SearchLimits = {},
  ): Found {
    const paths: string[] = [];
    const folders = [{ folder: start, depth: 1 }];
    let seen = 0;
    for (const { folder, depth } of folders) {
      if (seen > maxEntries) return { paths, isComplete: false };
      const prefix = folder.endsWith(sep) ? folder : folder + sep;
      for (const entry of this.#entriesOf(folder)) {
        const path = prefix + entry.name;
        seen++;
        if (isWanted(path, entry.name, entry)) paths.push(path);
        else if (depth < maxDepth && entry.isDirectory() && entry.name !== ".git") {
          folders.push({ folder: path, depth: depth + 1 });
        }
      }
    }
    return { paths, isComplete: true };
  }
}
