// One path a line, as from find, fd or git ls-files.
import { isSevere } from "../lines/severity.ts";
import { foldStrayLines } from "../lines/stray.ts";
import { describePaths, withoutParents } from "../paths/describe.ts";
import { type Digest, MAX_ASKED_LINES, type Reducer, type Source, shareOf } from "./reducer.ts";

const PATH = /^(?:[A-Za-z]:)?[^\s:"<>|*;=](?:[^\s:"<>|*;=]| (?! ))*$/;
const MAX_PATH_CHARS = 1000;
const MIN_PATH_SHARE = 0.8;

function isPath(line: string): boolean {
  return line.length < MAX_PATH_CHARS && PATH.test(line) && !(line.includes(" ") && isSevere(line));
}

function reduce({ lines, rule }: Source): Digest | undefined {
  const isSurelyPath = (line: string): boolean => isPath(line) && /^\S*[/\\]|^\S+\.[a-z]\w*$/i.test(line);
  const isListing = rule.intent === "search" && shareOf(lines, (line) => isPath(line) && !line.includes(" ")) === 1;
  if (!isListing && shareOf(lines, isSurelyPath) < MIN_PATH_SHARE) return undefined;
  const entries = lines.filter(isPath).map((path) => ({ path }));
  const digest = describePaths(entries.length > MAX_ASKED_LINES ? withoutParents(entries) : entries);
  return { ...digest, lines: [...digest.lines, ...foldStrayLines(lines.filter((line) => !isPath(line)))] };
}

export const paths: Reducer = { name: "paths", regroups: true, reduce };
