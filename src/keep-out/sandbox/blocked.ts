// The kernel refuses an action with a bare error number. This tells the model that it was the sandbox, and who can
// change that.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isInside, realPathOf } from "../../core/base/files.ts";
import { foldersUpFrom } from "../../core/workspace/project.ts";
import { type Boundary, GIT_DATA, SETTINGS_AND_HOOKS } from "./boundary.ts";
import { CREDENTIALS, OUTSIDE, OWN_STORE } from "./hidden-paths.ts";
import { type Zone, zoneAt } from "./zones.ts";

export interface BlockedRunClues {
  code: string;
  /** The parts of the output in which errors are to be expected. */
  complaints: string;
  boundary: Boundary;
  cwd: string;
  home: string;
  isNetworkOpen: boolean;
  refusedHosts: readonly string[];
}

const WRITE_REFUSED = /read-only file system|resource busy|只读文件系统/i;
const NOT_PERMITTED = /operation not permitted|\bEPERM\b|不允许的操作/i;
const READ_REFUSED = /no such file|\bENOENT\b|permission denied|\bEACCES\b|not permitted|没有那个文件|权限不够/i;
const NETWORK_REFUSED =
  /\b(?:ENETUNREACH|EAI_AGAIN|ENOTFOUND|ECONNREFUSED)\b|could(?: not|n't) (?:resolve|connect)|name resolution|network is unreachable|connection refused|failed to connect/i;
const SOCKET_REFUSED = /(?:listen|connect) EPERM|(?:AF_UNIX|socket|\.sock)[\s\S]{0,300}not permitted/i;
const GIT_FAILED = /^(?:fatal|error|致命错误|错误)[:：].*(?:object|tree|revision|HEAD|repository|对象|仓库)/im;
const MISSING_PACKAGE = /Cannot find (?:module|package) '((?:@[\w.-]+\/)?\w[\w.-]*)/g;
const MAX_LINE_CHARS = 500;
const MAX_PATHS = 50;

const userCanAllow = (key: string): string => `The user can allow it with sandbox.${key} in ctxkit's config.json.`;

/** The paths that an error line names: quoted, or between colons. */
function pathsIn(line: string, cwd: string): string[] {
  const quoted = [...line.matchAll(/['"‘`]([^'"’`]+)['"’`]/g)].map(([, path = ""]) => path);
  const written = quoted.length > 0 ? quoted : line.split(": ").slice(-2, -1);
  return written.map((path) => realPathOf(resolve(cwd, path.replace(/^.* (?=\.?\/|\.\w)/, ""))));
}

/** Where the packages that Node did not find lead to. After `npm link`, that is outside the project. */
function missingPackages({ complaints, cwd }: BlockedRunClues): string[] {
  return [...complaints.matchAll(MISSING_PACKAGE)]
    .slice(0, MAX_PATHS)
    .flatMap(([, name = ""]) => foldersUpFrom(cwd).map((folder) => realPathOf(join(folder, "node_modules", name))));
}

/** A failed move names two paths, and a folder cannot move while a protected path lies in it. */
function explainWrite(paths: string[], { boundary }: BlockedRunClues): string {
  const isLocked = (path: string): boolean => zoneAt(boundary.zones, path)?.access !== "write";
  const lockedInside = boundary.zones.find((zone) => zone.source && paths.some((path) => isInside(path, zone.path)));
  const path = paths.findLast(isLocked) ?? lockedInside?.path ?? paths.at(-1);
  const blocked = `Blocked a write${path ? ` to ${path}` : ""}`;
  const source = path && zoneAt(boundary.zones, path)?.source;
  if (source === SETTINGS_AND_HOOKS) return `${blocked} by ${source}. Use your own edit tool, or ask the user.`;
  if (source === GIT_DATA)
    return `${blocked}: Git's data is read-only here. Stage, commit and switch branches with your own shell tool.`;
  if (source && source !== OUTSIDE) return `${blocked}: it is covered by ${source}. Only the user can change that.`;
  if (boundary.projectLock) return `${blocked}: ${boundary.projectLock}, so only $TMPDIR is writable.`;
  return `${blocked}: only the project and $TMPDIR are writable. ${userCanAllow("allowWrite")}`;
}

function explainRead({ path, source }: Pick<Zone, "path" | "source">): string {
  if (source === OWN_STORE) return `Blocked reading ${path}, ${source}. Use ctx_search or retrieve_original.`;
  if (source === CREDENTIALS) return `Blocked reading ${path}, in ${source}. ${userCanAllow("allowRead")}`;
  if (source === OUTSIDE)
    return `Blocked reading ${path}, ${source}. Use your own tools, or copy it in. ${userCanAllow("allowRead")}`;
  return `Blocked reading ${path}: it is covered by ${source}. Only the user can change that.`;
}

/** A hidden folder looks empty, so listing it or a glob in it gives no error: the code's own words are the only sign. */
function pathsInCode({ code, cwd, home }: BlockedRunClues): string[] {
  const written = code.replace(/\$HOME\b|\$\{HOME\}/g, "~").split(/[\s"'`=;,|&<>()]+/);
  return [...new Set(written.filter((word) => word === "~" || /\/[\w*.]|\w\/$/.test(word)))]
    .slice(0, MAX_PATHS)
    .map((path) => path.replace(/^~(?=\/|$)/, () => home).replace(/\/[^/]*[*?{$].*/, ""))
    .map((path) => realPathOf(resolve(cwd, path)));
}

function explainNetwork({ complaints, isNetworkOpen, refusedHosts }: BlockedRunClues): string | undefined {
  if (refusedHosts.length > 0)
    return `Blocked a request to ${refusedHosts.join(", ")}. ${userCanAllow("allowDomains")}`;
  if (isNetworkOpen || !NETWORK_REFUSED.test(complaints)) return undefined;
  return `The network is blocked, this machine's ports included. To read a page, use ctx_fetch_and_index. ${userCanAllow("allowDomains or sandbox.allowNetwork")}`;
}

function explainHistory({ boundary, complaints }: BlockedRunClues): string | undefined {
  if (!boundary.historyHiddenBy || !GIT_FAILED.test(complaints)) return undefined;
  return `Git's history is hidden here, since it may hold a file covered by ${boundary.historyHiddenBy}. Run Git with your own shell tool.`;
}

export function explainBlocks(evidence: BlockedRunClues, platform = process.platform): string[] {
  const { complaints, boundary, cwd } = evidence;
  const lines = complaints.split("\n").map((line) => line.slice(0, MAX_LINE_CHARS));
  const isSocket = SOCKET_REFUSED.test(complaints);
  const readPaths = lines
    .filter((line) => READ_REFUSED.test(line))
    .slice(0, MAX_PATHS)
    .flatMap((line) => pathsIn(line, cwd));
  const hidingZone = (path: string): Zone | undefined => {
    const zone = existsSync(path) ? zoneAt(boundary.zones, path) : undefined;
    return zone?.access === "none" && !zone.standIn ? zone : undefined;
  };
  const refused = [...readPaths, ...missingPackages(evidence)].find(hidingZone);
  const hidden = refused
    ? { source: hidingZone(refused)?.source, path: refused }
    : pathsInCode(evidence).map(hidingZone).find(Boolean);
  const meetsPlaceholder = (line: string): boolean =>
    /is a directory|EISDIR|是一个目录/i.test(line) &&
    pathsIn(line, cwd).some((path) => boundary.zones.some((zone) => zone.path === path && zone.source));
  // Seatbelt has one error for all that it refuses.
  const isWrite = (line: string): boolean =>
    WRITE_REFUSED.test(line) ||
    meetsPlaceholder(line) ||
    (platform === "darwin" && !hidden && !isSocket && NOT_PERMITTED.test(line));
  const writes = lines.filter(isWrite).slice(0, 3);

  const notes = [
    ...writes.map((line) => explainWrite(pathsIn(line, cwd), evidence)),
    hidden && explainRead(hidden),
    explainHistory(evidence),
    isSocket ? `Blocked a Unix socket. ${userCanAllow("allowUnixSockets")}` : explainNetwork(evidence),
  ];
  return [...new Set(notes.filter((note) => note !== undefined))];
}
