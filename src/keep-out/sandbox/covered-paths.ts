// Confinement takes paths, not patterns, so a rule's pattern is tried on the files that code can see.
import { type Dirent, existsSync } from "node:fs";
import { basename } from "node:path";
import { CtxkitError } from "../../core/base/errors.ts";
import { isInside } from "../../core/base/files.ts";
import type { FileSearch, Found } from "../../core/file-search.ts";
import { matcherOf, narrowed, type PathRule } from "../../core/path-rules.ts";

const MAX_ENTRIES = 1_000_000;
/** Each path takes a mount, and bubblewrap takes 9,000 arguments. */
const MAX_PATHS = 2000;
const PACKAGE_FOLDER = /(?:^|\/)(?:node_modules|site-packages)\/[^.]/;
/** `cacert.pem` is the public list of certificate authorities, without which Python's HTTP clients do not load. */
const CODE_FILE = /\.(?:[cm]?[jt]s|map|node|wasm|py[cid]?|so)$|^cacert\.pem$/;

export const isInPackage = (root: string, path: string): boolean => PACKAGE_FOLDER.test(path.slice(root.length));

/** Node has no string for a name that is not UTF-8, such as one from a GBK archive. */
const isUnreachable = (path: string): boolean => path.includes("\ufffd") && !existsSync(path);

/** `*token*` or `dist` is meant for the user's files. An installed package's code is public, and builds load it. */
function isPackageCode(path: string, base: string, search: FileSearch): boolean {
  if (!isInPackage(base, path)) return false;
  return CODE_FILE.test(basename(path)) || search.find(path, (_, name) => CODE_FILE.test(name)).paths.length > 0;
}

/** The paths that a rule covers right now, of those in `visible`. A plain path is listed even if nothing is there. */
export function coveredPaths(rule: PathRule, visible: readonly string[], search: FileSearch): string[] {
  const { base, pattern } = narrowed(rule);
  if (pattern === undefined) return [base];
  if (!existsSync(base)) return [];

  const matches = matcherOf(rule);
  // Most entries can be turned down by their name alone, which costs far less than by their path.
  const plainPart =
    basename(pattern)
      .toLowerCase()
      .match(/^[*?]*([^*?[\\]*)/)?.[1] ?? "";
  const isWanted = (path: string, name: string, entry: Dirent): boolean =>
    (name.toLowerCase().includes(plainPart) && matches(path) && !isPackageCode(path, base, search)) ||
    (entry.isDirectory() && isUnreachable(path));
  const below = (start: string, maxDepth?: number): Found =>
    start !== base && matches(start)
      ? { paths: [start], isComplete: true }
      : search.find(start, isWanted, { maxDepth, maxEntries: MAX_ENTRIES });
  const everywhere = (): Found[] => {
    const inside = visible.filter((folder) => isInside(base, folder));
    if (inside.length === 0 || visible.some((folder) => isInside(folder, base))) return [below(base)];
    // A whole disk or home is too much to search, and all else that code sees of it is toolchains and their settings.
    return [below(base, 2), ...inside.map((folder) => below(folder))];
  };

  const found = pattern.includes("**") ? everywhere() : [below(base, pattern.split("/").length - 1)];
  const paths = found.flatMap((each) => each.paths);
  const unreachable = paths.find(isUnreachable);
  if (unreachable) {
    throw new CtxkitError(
      "HOST_ASKS",
      `Nothing was run: the name of ${unreachable} is not UTF-8, so ${rule.source} cannot be applied to it.`,
      "Use your own shell tool, or rename it.",
    );
  }
  if (paths.length <= MAX_PATHS && found.every(({ isComplete }) => isComplete)) return paths;
  throw new CtxkitError(
    "HOST_ASKS",
    `Nothing was run: there are too many files to apply ${rule.source} to them all.`,
    "Use your own shell tool. A rule that starts with a folder would narrow the search.",
  );
}
