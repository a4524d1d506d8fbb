// One path a line, as from find, fd or git ls-files.
import { isSevere } from "../lines/severity.ts";
import { foldStrayLines } from "../lines/stray.ts";
import { describePaths, withoutParents } from "../paths/describe.ts";
import { type Digest, MAX_ASKED_LINES, type Reducer, type Source, shareOf } from "./reducer.ts";

const PATH = /^(?:[A-Za-z]:)?[^\s:"<>|*;=](?:[^\s:"<>|*;=]| (?! ))*$/;
/** A date with slashes makes a row look like a path. */
const CSV_ROW = /,[^,]*,|,\d+\/|\/\d+,/;
const MAX_PATH_CHARS = 1000;
const MIN_PATH_SHARE = 0.8;

function isPath(line: string): boolean {
  return (
    line.length < MAX_PATH_CHARS && PATH.test(line) && !CSV_ROW.test(line) && !(line.includes(" ") && isSevere(line))
  );
}

function reduce({ lines, rule }: Source): Digest | undefined {
  const isSurelyPath = (line: string): boolean => isPath(line) && /^\S*[/\\]|^\S+\.[a-z]\w*$/i.test(line);
  const isOneWord = (line: string): boolean => isPath(line) && !line.includes(" ");
  const tests = [isSurelyPath, isOneWord].map((test) => shareOf(lines, test) >= MIN_PATH_SHARE);
  // Outside a search, a line that merely starts with a path is likelier a result about that file.
  if (rule.intent === "search" ? !tests.includes(true) : tests.includes(false)) return undefined;
  const entries = lines.filter(isPath).map((path) => ({ path }));
  const digest = describePaths(entries.length > MAX_ASKED_LINES ? withoutParents(entries) : entries);
  return { ...digest, lines: [...digest.lines, ...foldStrayLines(lines.filter((line) => !isPath(line)))] };
}

export const paths: Reducer = { name: "paths", regroups: true, reduce };
