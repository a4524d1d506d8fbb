import { basename, dirname, join, sep } from "node:path";
import { asString, isObject, type JsonObject } from "../../core/base/json.ts";
import { entriesOf, statOf } from "../sessions/files.ts";
import { peekStart } from "../sessions/json-lines.ts";
import type { SessionLookup, SessionReader, SessionRef } from "../sessions/reader.ts";
import { copiedFromNamed } from "./sessions/forks.ts";
import {
  agentFilesIn,
  EXTENSION,
  isTranscript,
  projectFolders,
  projectsFolders,
  WARMUP_PROMPT,
} from "./sessions/layout.ts";
import { piecesOf } from "./sessions/pieces.ts";
import { scanTranscript } from "./sessions/scan.ts";
import { ClaudeSession } from "./sessions/session.ts";
import { peekTitle } from "./sessions/title.ts";
import { OTHER_ROWS } from "./sessions/transcript.ts";

const HOST = "claude-code";

export const reader: SessionReader = {
  host: HOST,
  folders: projectsFolders,
  list: (lookup) => projectFolders(lookup).flatMap((folder) => sessionsIn(folder, lookup)),

  find(sessionId, lookup) {
    if (sessionId !== basename(sessionId)) return undefined;
    const paths = projectFolders(lookup).map((folder) => join(folder, `${sessionId}${EXTENSION}`));
    const path = paths.find((candidate) => statOf(candidate)?.isFile());
    return path === undefined ? undefined : refTo(path, cwdOf(path));
  },

  recognise: (path) => (peekStart(path, isOwnRow) ? refTo(path, cwdOf(path)) : undefined),
  titleOf: (session) => peekTitle(session.path),
  open: (session) => new ClaudeSession(session.path),
  scanUsage({ path, sessionId }, lookup, bill) {
    const folder = dirname(path);
    const agentFiles = (agentFilesSeen.get(lookup)?.get(folder) ?? surveyAgents(folder, lookup)).get(sessionId) ?? [];
    scanTranscript(path, bill, { agentFiles, isCopy: copiedFromNamed(path) });
  },
};

/** By folder, then by session. A lookup lasts for one listing, whose thousands of sessions share a few folders. */
const agentFilesSeen = new WeakMap<SessionLookup, Map<string, Map<string, string[]>>>();

function surveyAgents(folder: string, lookup: SessionLookup, entries = entriesOf(folder)): Map<string, string[]> {
  const found = agentFilesIn(folder, entries);
  agentFilesSeen.set(lookup, (agentFilesSeen.get(lookup) ?? new Map()).set(folder, found));
  return found;
}

function sessionsIn(folder: string, lookup: SessionLookup): SessionRef[] {
  const entries = entriesOf(folder);
  const paths = new Map<string, string>();
  for (const { name } of entries) {
    if (isTranscript(name)) paths.set(name.slice(0, -EXTENSION.length), folder + sep + name);
  }
  // A subagent whose parent's file is gone was paid for all the same, so it is listed as a session of its own.
  const orphans = [...surveyAgents(folder, lookup, entries)]
    .flatMap(([sessionId, files]) => (paths.has(sessionId) ? [] : files))
    .filter((path) => peekStart(path, (row) => piecesOf(row)[0]?.text) !== WARMUP_PROMPT);
  // The folder's name is a lossy form of the project's path, so one transcript is asked for all of them.
  let cwd: string | undefined;
  for (const path of [...paths.values(), ...orphans]) cwd ??= cwdOf(path);
  const refs = orphans.map((path) => refTo(path, cwd));
  paths.forEach((path, sessionId) => void refs.push(refTo(path, cwd, sessionId)));
  return refs.filter((ref) => ref !== undefined);
}

function refTo(path: string, cwd: string | undefined, sessionId = basename(path, EXTENSION)): SessionRef | undefined {
  const stat = statOf(path);
  if (!stat?.isFile() || stat.size === 0) return undefined;
  return { host: HOST, sessionId, path, cwd, updatedAt: stat.mtimeMs, bytes: stat.size };
}

function cwdOf(path: string): string | undefined {
  return peekStart(path, (row) => asString(row.cwd));
}

/** Undefined for a row that does not settle whether its file is a transcript. */
function isOwnRow(row: JsonObject): boolean | undefined {
  if ("payload" in row || "seq" in row || row.type === "model_io") return false;
  const isMessage = (row.type === "user" || row.type === "assistant") && isObject(row.message);
  return isMessage || "parentUuid" in row || "leafUuid" in row || OTHER_ROWS.has(String(row.type)) ? true : undefined;
}
