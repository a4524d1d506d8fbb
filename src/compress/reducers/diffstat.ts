import { foldStrayLines } from "../lines/stray.ts";
import { describePaths } from "../paths/describe.ts";
import { type Digest, type Reducer, type Source, shareOf } from "./reducer.ts";

const STAT = /^ (\S+(?: \S+)*) +\| +(\d+(?= [+-]+$|$)|Bin\b)/;
const NUMSTAT = /^(\d+|-)\t(\d+|-)\t(.+)$/;
/** After a merge or commit, Git names the new and deleted files once more. */
const MODE_CHANGE = /^ (?:create|delete) mode \d+ /;
const MIN_STAT_SHARE = 0.8;
const LARGEST = 5;
/** How many times the median a change must be to be named. */
const LARGE = 3;

function changeOf(line: string): { path: string; changedLines: number } | undefined {
  const [, added, deleted, name] = NUMSTAT.exec(line) ?? [];
  const [, path = name, count = Number(added) + Number(deleted)] = STAT.exec(line) ?? [];
  return path ? { path, changedLines: Number(count) || 0 } : undefined;
}

function reduce({ lines, text, rule }: Source): Digest | undefined {
  if (shareOf(lines, (line) => changeOf(line) !== undefined || MODE_CHANGE.test(line)) < MIN_STAT_SHARE)
    return undefined;
  // Only its total, or a profile, tells this from any other table.
  if (!rule.reducers && !/^ \d+ files? changed/m.test(text)) return undefined;
  const files = lines.flatMap((line) => changeOf(line) ?? []);
  if (files.length === 0) return undefined;
  const bySize = files.toSorted((a, b) => b.changedLines - a.changedLines);
  const usual = bySize[bySize.length >> 1]?.changedLines ?? 0;
  const largest = bySize.slice(0, LARGEST).filter(({ changedLines }, at) => at === 0 || changedLines > usual * LARGE);
  return {
    lines: [
      ...describePaths(files).lines,
      `most lines changed: ${largest.map(({ path, changedLines }) => `${path} ${changedLines}`).join(", ")}`,
      ...foldStrayLines(lines.filter((line) => !changeOf(line))),
    ],
    hidden: "other line counts hidden",
  };
}

export const diffstat: Reducer = { name: "diffstat", reduce };
