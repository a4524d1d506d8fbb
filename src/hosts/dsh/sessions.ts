import { basename, dirname, join } from "node:path";
import { resolveUserPath } from "../../core/base/environment.ts";
import { groupBy } from "../../core/base/group-by.ts";
import { asObject, asString, type JsonObject } from "../../core/base/json.ts";
import { type Child, descendantsOf, Family } from "../sessions/family.ts";
import { fileFacts } from "../sessions/files.ts";
import { FollowedFile } from "../sessions/follow.ts";
import { peekEnd } from "../sessions/json-lines.ts";
import type { OpenSession, SessionLookup, SessionReader, SessionRef } from "../sessions/reader.ts";
import { type Log, scanLogs } from "../sessions/scan-logs.ts";
import { openLines, peekLastFrames, peekLines } from "../sessions/zstd-lines.ts";
import { isLogName, type LogHeader, logIn, readHeader, subfoldersOf } from "./sessions/logs.ts";
import { LogParser } from "./sessions/parser.ts";
import { USAGE_FORMAT } from "./sessions/scan.ts";

const HOST = "dsh";
const TITLE_TAIL_BYTES = 16 << 10;

export const reader: SessionReader = {
  host: HOST,
  folders: (lookup) => [sessionsFolder(lookup)],
  list(lookup) {
    const logs = subfoldersOf(sessionsFolder(lookup))
      .flatMap(subfoldersOf)
      .flatMap((folder) => sessionIn(folder) ?? []);
    const found = logs.map(({ path, header }) => ({ path, ...header }));
    subagentsSeen.set(
      lookup,
      groupBy(found, ({ parentId }) => parentId),
    );
    return found.flatMap((log) => (log.parentId ? [] : refOf(log.path, log)));
  },
  find(sessionId, lookup) {
    for (const project of subfoldersOf(sessionsFolder(lookup))) {
      const session = sessionIn(join(project, sessionId));
      if (session?.header.id === sessionId) return refOf(session.path, session.header);
    }
    // dsh escapes an unusual id to make a folder's name of it.
    return /^[\w-]+$/.test(sessionId) ? undefined : reader.list(lookup).find((ref) => ref.sessionId === sessionId);
  },
  recognise(path) {
    const header = readHeader(path);
    return header && refOf(path, header);
  },
  titleOf: ({ path }) => latestTitle(path) ?? openingTitle(path),
  open({ sessionId, path }) {
    const isInPlace = isLogName(basename(path));
    return new Family(sessionId, follow(path), isInPlace ? subagentFinder(dirname(dirname(path))) : () => []);
  },
  scanUsage({ sessionId, path }, lookup, bill) {
    if (!subagentsSeen.has(lookup)) reader.list(lookup);
    const subagents = descendantsOf(sessionId, subagentsSeen.get(lookup) ?? new Map<string, Log[]>());
    scanLogs(sessionId, bill, USAGE_FORMAT, [{ id: "", path }, ...subagents]);
  },
};

/** The logs by their parent's id. A lookup lasts for one listing, which reads each header once for all sessions. */
const subagentsSeen = new WeakMap<SessionLookup, Map<string | undefined, Log[]>>();

function sessionsFolder({ root, env }: SessionLookup): string {
  // People often name the sessions folder itself.
  if (root && basename(root) === "sessions") return root;
  return join(root ?? resolveUserPath(env.DSH_HOME || "~/.dsh", ".", env), "sessions");
}

function sessionIn(folder: string): { path: string; header: LogHeader } | undefined {
  const path = logIn(folder);
  const header = path && readHeader(path);
  return header ? { path, header } : undefined;
}

function refOf(path: string, { id, cwd }: LogHeader): SessionRef {
  return { host: HOST, sessionId: id, path, cwd, ...fileFacts(path) };
}

function follow(path: string): OpenSession {
  return new FollowedFile(path, () => new LogParser(), openLines);
}

/** Subagents are the session's siblings, and only their own headers name the parent. Each is looked at once. */
function subagentFinder(project: string): () => Child[] {
  const seen = new Set<string>();
  const children: Child[] = [];
  return () => {
    for (const folder of subfoldersOf(project)) {
      const session = seen.has(folder) ? undefined : sessionIn(folder);
      if (!session) continue;
      seen.add(folder);
      const { id, parentId } = session.header;
      if (parentId) children.push({ id, parentId, open: () => follow(session.path) });
    }
    return children;
  };
}

function titleIn(event: JsonObject): string | undefined {
  return event.type === "session/title" ? asString(asObject(event.data).title) : undefined;
}

/** A rename is usually among the last events. */
function latestTitle(path: string): string | undefined {
  const events = (path.endsWith(".zstd") ? peekLastFrames : peekEnd)(path, TITLE_TAIL_BYTES);
  return events.map(titleIn).findLast((title) => title !== undefined);
}

/** dsh takes the prompt's first words as the title, and then asks the model for a better one. */
function openingTitle(path: string): string | undefined {
  let title: string | undefined;
  peekLines(path, (event) => {
    const found = titleIn(event);
    title = found ?? title;
    const isFinal = found !== undefined && asObject(asObject(event.data).source).kind !== "fallback";
    return isFinal || event.type === "turn/end" ? true : undefined;
  });
  return title;
}
