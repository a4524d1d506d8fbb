// Reducers for git's status, log, branch list and diffstat.
import { groupBy } from "../../core/base/group-by.ts";
import { abbreviate } from "../../core/text/cut.ts";
import { commonFolder } from "../common-start.ts";
import { foldStrayLines } from "../lines/fold.ts";
import { isSevere } from "../lines/severity.ts";
import { counted } from "../marker.ts";
import { describePaths, regroupPaths } from "../path-summary.ts";
import {
  MAX_ASKED_LINES,
  MAX_DIGEST_BYTES,
  type Reducer,
  type ReducerInput,
  type Reduction,
  shareOf,
} from "./reducer.ts";

interface Change {
  state: string;
  path: string;
}

const LONG_FORM = /^\t(?:([^:：/]{1,20})[:：] +)?(.+)$/;
const SHORT_FORM = /^([ MTADRCU?!]{2}(?<! {2})(?= )|[MTADU](?=\t)|[RC]\d+(?=\t))[ \t](.+)$/;
const HEADING =
  /^(?:On branch |HEAD detached |Not currently on|(?:interactive )?rebase in progress|位于分支|头指针分离)/;
const HINT = /^ {2}[(（](?:use|使用) /;
const CONFLICT = /^(?:both|added by|deleted by|UU|AA|DD|[AD]U|U[AD]|双方|由)/;

function describeChanges(changes: readonly Change[], isWhole: boolean): string[] {
  return [...groupBy(changes, ({ state }) => state)].flatMap(([state, inState]) => {
    // A conflict's path is about to be typed, and a rename has two.
    const isSpeltOut = ({ path }: Change): boolean => CONFLICT.test(state) || (isWhole && / -> |\t/.test(path));
    const grouped = inState.filter((change) => !isSpeltOut(change));
    return [
      ...(state ? [`[${state}]`] : []),
      ...inState.filter(isSpeltOut).map(({ path }) => path),
      ...(isWhole ? regroupPaths(grouped) : describePaths(grouped).lines),
    ];
  });
}

function reduceStatus({ lines }: ReducerInput): Reduction | undefined {
  const isLong = lines.slice(0, 3).some((line) => HEADING.test(line));
  if (!isLong && shareOf(lines, (line) => SHORT_FORM.test(line)) < 0.9) return undefined;
  const form = isLong ? LONG_FORM : SHORT_FORM;
  const isWhole = lines.filter((line) => form.test(line)).length <= MAX_ASKED_LINES;
  const sections: string[][] = [];
  let changes: Change[] = [];
  for (const line of [...lines, ""]) {
    const [, state = "", path] = form.exec(line) ?? [];
    if (path) {
      changes.push({ state, path });
      continue;
    }
    sections.push(describeChanges(changes, isWhole), line === "" || HINT.test(line) ? [] : [line]);
    changes = [];
  }
  const loss = isWhole ? "nothing" : "items";
  return { lines: sections.flat(), hidden: isWhole ? "grouped by folder" : "paths counted by folder", isWhole, loss };
}

export const gitStatus: Reducer = { name: "git-status", regroups: true, isForQueries: true, reduce: reduceStatus };

const NARROW_COMMITS = 20;
const MAX_SUBJECT_BYTES = 120;
const SHORT_HASH_LENGTH = 7;

/** Git's own format, and that of the reference MCP server, which may print Python's quotes. */
const COMMIT = /^(?:commit |Commit: ['"]?)([0-9a-f]{7,64})['"]?(?: \(from \w+\))?( \(.*\))?$/;
const AUTHOR = /^Author: +(?:<git\.Actor ")?['"]?([^<]*)/;
const PYTHON_MESSAGE = /^Message: (['"])(.*)\1$/;
/** Headers and indented messages. */
const PART_OF_COMMIT = /^(?:$| {4}|(?:Author|Date|Merge|Message):)/;
/** A body's line that a reader of the history must not miss. */
const NOTICE =
  /\bbreaking[ -]changes?\b|^\W*(?:breaking|deprecat\w+|security|migration)\b\W*[:：]|\bCVE-\d|^This reverts commit|破坏性|不兼容/i;
const BREAKING_SUBJECT = /\| \w+(?:\([^)]*\))?!: |BREAKING/;
const MAX_NOTICE_LINES = 4;
/** Room for the marker, and for the line that counts older commits. */
const MARKER_BYTES = 300;

function messageOf(lines: readonly string[]): string[] {
  const from = lines.findIndex((line) => line.startsWith("Message: ") || line.startsWith("    "));
  const quoted = PYTHON_MESSAGE.exec(lines[from] ?? "")?.[2];
  const unescaped = quoted?.replace(/\\(.)/g, (_, escaped: string) => (escaped === "n" ? "\n" : escaped));
  const message = unescaped?.split("\n") ?? (from < 0 ? [] : lines.slice(from));
  return message.map((line) => line.replace(/^Message: /, "").trim());
}

/** Each notice with the rest of its paragraph, or with the next one if it is only a heading. */
function noticesIn(body: readonly string[]): string[] {
  return body.flatMap((line, at) => {
    if (!NOTICE.test(line)) return [];
    const below = body.slice(at + (body[at + 1] === "" && /^#|[:：]$/.test(line) ? 2 : 1)).slice(0, MAX_NOTICE_LINES);
    const end = below.findIndex((each) => each === "" || NOTICE.test(each));
    return `  ${[line, ...below.slice(0, end < 0 ? undefined : end)].join(" ")}`;
  });
}

function describeCommit(lines: readonly string[]): string {
  const [, hash = "", decoration = ""] = COMMIT.exec(lines[0] ?? "") ?? [];
  const author = AUTHOR.exec(lines.find((line) => AUTHOR.test(line)) ?? "")?.[1]?.trim();
  const [subject = "", ...body] = messageOf(lines);
  const line = `${hash.slice(0, SHORT_HASH_LENGTH)}${decoration} | ${author ?? ""} | ${abbreviate(subject, MAX_SUBJECT_BYTES)}`;
  return [line, ...noticesIn(body)].join("\n");
}

/** The newest commits that fit, and every older one with a notice. */
function fitCommits(commits: readonly string[], maxBytes: number): string[] {
  const bytesOf = (commit: string): number => Buffer.byteLength(commit) + 1;
  const hasNotice = (commit: string): boolean => commit.includes("\n") || BREAKING_SUBJECT.test(commit);
  let left = commits.filter(hasNotice).reduce((room, commit) => room - bytesOf(commit), maxBytes - MARKER_BYTES);
  const end = commits.findIndex((commit) => {
    if (!hasNotice(commit)) left -= bytesOf(commit);
    return left < 0;
  });
  if (end < 0) return [...commits];
  const noticed = commits.slice(end).filter(hasNotice);
  const heading = `[… ${counted(commits.length - end, "older commit")}, of which ${noticed.length} with a notice follow]`;
  return [...commits.slice(0, end), heading, ...noticed];
}

function reduceLog(source: ReducerInput): Reduction | undefined {
  const { lines } = source;
  if (!lines.slice(0, NARROW_COMMITS).some((line) => COMMIT.test(line))) return undefined;
  const starts = [...lines.keys()].filter((at) => COMMIT.test(lines[at] ?? ""));
  if (starts.length <= NARROW_COMMITS || source.hasFailed) return undefined;
  const others = lines.slice(starts[0]).filter((line) => !PART_OF_COMMIT.test(line) && !COMMIT.test(line));
  // The server may print bodies without indenting them, and then only an error is known to be something else.
  const stray = lines[starts[0] ?? 0]?.startsWith("Commit") ? others.filter(isSevere) : others;
  // Patches, file names, notes and signatures are only there because an option asked for them.
  if (!stray.every(isSevere)) return undefined;
  const commits = starts.map((start, at) => describeCommit(lines.slice(start, starts[at + 1])));
  const fitted = fitCommits(commits, Math.min(source.maxBytes, source.rule.limits?.maxBytes ?? MAX_DIGEST_BYTES));
  const isShown = new Set(fitted);
  const omitted = commits.filter((commit) => !isShown.has(commit)).length;
  return {
    lines: [...lines.slice(0, starts[0]), ...fitted, ...foldStrayLines(stray)],
    hidden: `dates and bodies of ${counted(starts.length, "commit")} hidden${omitted > 0 ? `, and all of the oldest ${omitted}` : ""}`,
    loss: "details",
  };
}

export const gitLog: Reducer = { name: "git-log", reduce: reduceLog };

const BRANCH = /^[*+ ] \S+(?: -> \S+)?$/;
const REMOTE = /^ {2}(?:remotes|origin|upstream)\/\S+$/;
/** In a long list, more remote branches than this under one prefix are counted. */
const MAX_LISTED_BRANCHES = 10;

/** Local branches are the user's own work, and all stay. */
function reduceBranches({ lines }: ReducerInput): Reduction | undefined {
  if (shareOf(lines, (line) => BRANCH.test(line)) < 0.9) return undefined;
  const remote = lines.filter((line) => REMOTE.test(line)).map((line) => line.trim());
  if (remote.length === 0) return undefined;
  const isWhole = remote.length <= MAX_ASKED_LINES;
  const groups = [...groupBy(remote, (name) => commonFolder([name]))].map(([prefix, all]) => {
    const names = all.map((name) => name.slice(prefix.length));
    // The remote's main and release branches have no prefix of their own.
    const isListed = isWhole || names.length <= MAX_LISTED_BRANCHES || /^(?:remotes\/)?[^/]+\/$/.test(prefix);
    return `${prefix} (${names.length}): ${isListed ? names.join(" ") : `${names[0]} … ${names.at(-1)}`}`;
  });
  const local = lines.filter((line) => !REMOTE.test(line));
  return {
    lines: [...local, ...groups],
    hidden: `${counted(remote.length, "remote ref")} ${isWhole ? "grouped" : "counted"} by prefix`,
    loss: isWhole ? "nothing" : "items",
  };
}

export const gitBranches: Reducer = { name: "git-branches", isForQueries: true, reduce: reduceBranches };

const STAT = /^ (\S+(?: \S+)*) +\| +(\d+(?= [+-]+$|$)|Bin\b)/;
const NUMSTAT = /^(\d+|-)\t(\d+|-)\t(.+)$/;
/** After a merge or commit, Git names the new and deleted files once more. */
const MODE_CHANGE = /^ (?:create|delete) mode \d+ /;
const MIN_STAT_SHARE = 0.8;
const LARGEST = 5;
/** How many times the median a change must be to be named. */
const LARGE = 3;

function changeOf(line: string): { path: string; changedLines: number; change: string } | undefined {
  const [, added, deleted, name] = NUMSTAT.exec(line) ?? [];
  const [, path = name, count = Number(added) + Number(deleted)] = STAT.exec(line) ?? [];
  const change = name ? `+${added}-${deleted}` : String(count);
  return path ? { path, changedLines: Number(count) || 0, change } : undefined;
}

function reduceDiffstat({ lines, text, rule }: ReducerInput): Reduction | undefined {
  if (shareOf(lines, (line) => changeOf(line) !== undefined || MODE_CHANGE.test(line)) < MIN_STAT_SHARE)
    return undefined;
  // Only its total, or a profile, tells a diffstat from any other table.
  if (!rule.reducers && !/^ \d+ files? changed/m.test(text)) return undefined;
  const files = lines.flatMap((line) => changeOf(line) ?? []);
  if (files.length === 0) return undefined;
  const { isWhole, ...digest } = describePaths(files.map(({ path, change }) => ({ path, note: change })));
  const stray = foldStrayLines(lines.filter((line) => !changeOf(line)));
  if (isWhole) return { ...digest, lines: [...digest.lines, ...stray], hidden: "bars hidden", isWhole };
  const bySize = files.toSorted((a, b) => b.changedLines - a.changedLines);
  const usual = bySize[bySize.length >> 1]?.changedLines ?? 0;
  const largest = bySize.slice(0, LARGEST).filter(({ changedLines }, at) => at === 0 || changedLines > usual * LARGE);
  const named = largest.map(({ path, changedLines }) => `${path} ${changedLines}`).join(", ");
  return {
    lines: [...digest.lines, `most lines changed: ${named}`, ...stray],
    hidden: `${digest.hidden}, other line counts hidden`,
    loss: digest.loss,
  };
}

export const diffstat: Reducer = { name: "diffstat", reduce: reduceDiffstat };
