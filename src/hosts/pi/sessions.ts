// Finding pi's sessions: sessions/<project>/<time>_<id>.jsonl.
import { basename, join } from "node:path";
import { resolveUserPath } from "../../core/base/environment.ts";
import { asObject, asString, type JsonObject } from "../../core/base/json.ts";
import { previewOf } from "../api/item.ts";
import { type Child, Family } from "../sessions/family.ts";
import { entriesOf, fileFacts, readBytes, statOf } from "../sessions/files.ts";
import { FollowedFile } from "../sessions/follow.ts";
import { parseObject } from "../sessions/json.ts";
import { peekEnd, peekStart } from "../sessions/json-lines.ts";
import type { OpenSession, SessionLookup, SessionReader, SessionRef } from "../sessions/reader.ts";
import { scanLogs } from "../sessions/scan-logs.ts";
import { agentFolder } from "./folders.ts";
import { textIn } from "./messages.ts";
import { nameIn, SessionParser } from "./sessions/parser.ts";
import { USAGE_FORMAT } from "./sessions/scan.ts";

const EXTENSION = ".jsonl";
const TITLE_TAIL_BYTES = 16 << 10;

export const reader: SessionReader = {
  host: "pi",
  folders,
  list: (lookup) => sessionFiles(lookup).flatMap((path) => refOf(path) ?? []),
  find: (sessionId, lookup) =>
    sessionFiles(lookup)
      .filter((path) => basename(path, EXTENSION).endsWith(sessionId))
      .map(refOf)
      .find((ref) => ref?.sessionId === sessionId),
  recognise: refOf,
  titleOf: ({ path }) => peekEnd(path, TITLE_TAIL_BYTES).map(nameIn).findLast(Boolean) ?? peekStart(path, openingTitle),
  open: ({ sessionId, path }) => new Family(sessionId, follow(path), () => subagentsOf(sessionId, path)),
  scanUsage: ({ sessionId, path }, _lookup, bill) =>
    scanLogs(sessionId, bill, USAGE_FORMAT, [{ id: "", path }, ...subagentsOf(sessionId, path)]),
};

function folders({ root, env }: SessionLookup): string[] {
  // People often name the sessions folder itself, or the one above the agent's.
  if (root) return [[join(root, "sessions"), join(root, "agent", "sessions")].find(statOf) ?? root];
  const settings = join(agentFolder(env), "settings.json");
  const { sessionDir } = parseObject(readBytes(settings, 0, statOf(settings)?.size ?? 0).toString()) ?? {};
  const chosen = env.PI_CODING_AGENT_SESSION_DIR || asString(sessionDir);
  const elsewhere = [...(chosen ? [chosen] : []), "~/.omp/agent/sessions"].map((path) =>
    resolveUserPath(path, ".", env),
  );
  return [...new Set([join(agentFolder(env), "sessions"), ...elsewhere.filter(statOf)])];
}

const filesIn = (folder: string): string[] =>
  entriesOf(folder).flatMap(({ name }) => (name.endsWith(EXTENSION) ? join(folder, name) : []));

/** A folder that the user chose holds its sessions directly. One named like a session holds that session's subagents. */
function sessionFiles(lookup: SessionLookup): string[] {
  return folders(lookup).flatMap((folder) => {
    const own = filesIn(folder);
    const projects = entriesOf(folder).flatMap((entry) => (entry.isFile() ? [] : join(folder, entry.name)));
    return [...own, ...projects.filter((project) => !own.includes(project + EXTENSION)).flatMap(filesIn)];
  });
}

/** A file whose header is damaged is still known by its rows, and goes by its name. */
function refOf(path: string): SessionRef | undefined {
  // oh-my-pi keeps a row for the title before the header.
  const first = peekStart(path, (row) => (row.type === "title" ? undefined : row)) ?? {};
  const isHeader = first.type === "session" && "timestamp" in first && !("createdAt" in first);
  const isRow = "parentId" in first && "timestamp" in first && "id" in first;
  const sessionId = isHeader ? asString(first.id) : isRow && basename(path, EXTENSION).replace(/^[^_]*_/, "");
  if (!sessionId) return undefined;
  return { host: "pi", sessionId, path, cwd: asString(first.cwd), ...fileFacts(path) };
}

function openingTitle(row: JsonObject): string | undefined {
  const { role, content } = asObject(row.message);
  return nameIn(row) ?? (role === "user" ? previewOf(textIn(content)) : undefined);
}

function follow(path: string): OpenSession {
  return new FollowedFile(path, () => new SessionParser(path));
}

/** pi has no subagents. oh-my-pi keeps theirs in a folder that is named after the parent's file. */
function subagentsOf(parentId: string, path: string): (Child & { path: string })[] {
  return filesIn(path.slice(0, -EXTENSION.length)).flatMap((file) => {
    const label = basename(file, EXTENSION);
    const id = `${parentId}/${label}`;
    return [{ id, parentId, label, path: file, open: () => follow(file) }, ...subagentsOf(id, file)];
  });
}
