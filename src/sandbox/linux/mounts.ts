// Turns zones into bubblewrap's mounts.
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Zone, zoneAt } from "../boundary.ts";
import type { Lease } from "../lease.ts";

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/**
 * Code could rename the folder around a protected path and make a new one in its place, but a mount point cannot be
 * renamed. These mounts end up hidden below the writable ones, so that files still move freely between folders.
 */
function pinnedFolders(zones: readonly Zone[]): string[] {
  const pinned = new Set<string>();
  for (const { path } of zones.filter(({ access }) => access !== "write")) {
    for (let folder = dirname(path); !pinned.has(folder); folder = dirname(folder)) {
      const around = zoneAt(zones, folder);
      if (around?.access !== "write" || around.path === folder) break;
      pinned.add(folder);
    }
  }
  return [...pinned].sort();
}

/** What a placeholder looks like from inside. Ignoring itself keeps `git clean` and `git stash -u` off it. */
function makeStub(lease: Lease): string {
  const stub = join(lease.folder, "stub");
  mkdirSync(stub);
  writeFileSync(join(stub, ".gitignore"), "*\n");
  return stub;
}

export function mountArguments(zones: readonly Zone[], lease: Lease): string[] {
  const stub = makeStub(lease);
  const mount = ({ path, access, source }: Zone): string[] => {
    if (access === "write") return ["--bind", path, path];
    if (access === "none") return isFolder(path) ? ["--tmpfs", path] : ["--ro-bind", "/dev/null", path];
    if (!existsSync(path)) lease.addPlaceholder(path);
    // Where we could not make the placeholder, code cannot make anything either.
    if (!existsSync(path)) return [];
    const isPlaceholder = source !== undefined && isFolder(path) && readdirSync(path).length === 0;
    return ["--ro-bind", isPlaceholder ? stub : path, path];
  };
  const hiddenFolders = zones.filter(({ path, access }) => access === "none" && isFolder(path));
  return [
    ...["--ro-bind", "/", "/"],
    ...pinnedFolders(zones).flatMap((folder) => ["--ro-bind", folder, folder]),
    ...zones.flatMap(mount),
    ...hiddenFolders.flatMap(({ path }) => ["--remount-ro", path]),
  ];
}
