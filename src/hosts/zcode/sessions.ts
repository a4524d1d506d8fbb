import { dirname } from "node:path";
import { messageOf } from "../../core/base/errors.ts";
import { asString } from "../../core/base/json.ts";
import { tr } from "../../core/base/language.ts";
import { type Child, Family } from "../sessions/family.ts";
import { fileFacts, isDatabaseFile, statOf } from "../sessions/files.ts";
import { unreadableSession } from "../sessions/follow.ts";
import { peekStart } from "../sessions/json-lines.ts";
import type { OpenSession, SessionReader, SessionRef } from "../sessions/reader.ts";
import { type DataPaths, dataPathsAround, dataPathsOf, recordFileOf, recordFilesIn } from "./sessions/data-paths.ts";
import { SessionDatabase, type StoredSessionRow } from "./sessions/database.ts";
import { Log } from "./sessions/log.ts";
import { firstPromptIn } from "./sessions/model-io.ts";
import { RecordedSession } from "./sessions/recorded-session.ts";
import { type SessionFiles, StoredSession } from "./sessions/stored-session.ts";

const HOST = "zcode";

/** The title comes with the row, so a listing need not open the database again for each. */
const titles = new WeakMap<SessionRef, string | undefined>();

export const reader: SessionReader = {
  host: HOST,
  folders(lookup) {
    const { database, recordFolders } = dataPathsOf(lookup);
    return [dirname(database), ...recordFolders.slice(0, 1)];
  },
  list(lookup) {
    const dataPaths = dataPathsOf(lookup);
    return storedSessions(dataPaths.database) ?? recordedSessions(dataPaths);
  },
  find(sessionId, lookup) {
    const dataPaths = dataPathsOf(lookup);
    const rows = ask(dataPaths.database, (database) => [database.session(sessionId)]);
    if (!rows) return recordedSessions(dataPaths).find((session) => session.sessionId === sessionId);
    return rows[0] && storedRef(dataPaths.database, rows[0]);
  },
  recognise(path) {
    if (isDatabaseFile(path)) return storedSessions(path)?.sort((a, b) => b.updatedAt - a.updatedAt)[0];
    return recordedRef(path);
  },
  titleOf(session) {
    const { path, sessionId } = session;
    if (titles.has(session)) return titles.get(session);
    return isDatabaseFile(path) ? ask(path, (database) => database.session(sessionId)?.title) : firstPromptIn(path);
  },
  open({ sessionId, path }, lookup) {
    const dataPaths = dataPathsAround(path, dataPathsOf(lookup));
    try {
      return openStored(sessionId, dataPaths);
    } catch (error) {
      const recordFile = path === dataPaths.database ? recordFileOf(sessionId, dataPaths) : path;
      const log = new Log(dataPaths.logFolder).readNew();
      if (!recordFile && !log.notes.has(sessionId)) throw unreadableSession(path, error);
      return new RecordedSession(sessionId, recordFile, log, `${dataPaths.database} (${messageOf(error)})`);
    }
  },
};

/** Undefined if the database is absent, locked, damaged or of another shape. Opening a session says which. */
function ask<Answer>(path: string, question: (database: SessionDatabase) => Answer): Answer | undefined {
  if (!statOf(path)) return undefined;
  let database: SessionDatabase | undefined;
  try {
    database = new SessionDatabase(path);
    return question(database);
  } catch {
    return undefined; // Callers turn to the model I/O files and the log.
  } finally {
    database?.close();
  }
}

function storedSessions(path: string): SessionRef[] | undefined {
  const rows = ask(path, (database) => (database.isZcodes() ? database.sessions() : []));
  return rows?.filter((row) => !row.isSubagent && !row.isDeleted).map((row) => storedRef(path, row));
}

function storedRef(path: string, { id, cwd, updatedAt, title }: StoredSessionRow): SessionRef {
  const session = { host: HOST, sessionId: id, path, cwd, updatedAt };
  titles.set(session, title);
  return session;
}

function recordedSessions(dataPaths: DataPaths): SessionRef[] {
  const files = recordFilesIn(dataPaths);
  const logged = [...new Log(dataPaths.logFolder).readNew().notes].flatMap(([sessionId, notes]) => {
    const updatedAt = notes.at(-1)?.time;
    if (files.has(sessionId) || updatedAt === undefined) return [];
    return [{ host: HOST, sessionId, path: dataPaths.database, cwd: undefined, updatedAt }];
  });
  return [...[...files.values()].flatMap((path) => (isOfSubagent(path) ? [] : (recordedRef(path) ?? []))), ...logged];
}

function recordedRef(path: string): SessionRef | undefined {
  const sessionId = peekStart(path, (record) => (record.type === "model_io" && asString(record.sessionId)) || false);
  return sessionId ? { host: HOST, sessionId, path, cwd: undefined, ...fileFacts(path) } : undefined;
}

function isOfSubagent(path: string): boolean {
  return peekStart(path, (record) => record.querySource === "subagent") ?? false;
}

function openStored(sessionId: string, dataPaths: DataPaths): OpenSession {
  if (!statOf(dataPaths.database)) throw new Error(tr("there is no such file", "文件不存在"));
  const database = new SessionDatabase(dataPaths.database);
  try {
    const log = new Log(dataPaths.logFolder, database.session(sessionId)?.createdAt);
    const sources = { database, log, dataPaths };
    const session = Object.assign(new StoredSession(sessionId, sources), { close: () => database.close() });
    return new Family(sessionId, session, () => subagentsOf(sessionId, sources));
  } catch (error) {
    database.close();
    throw error;
  }
}

function subagentsOf(sessionId: string, sources: SessionFiles): Child[] {
  const open = (id: string): OpenSession => {
    try {
      return new StoredSession(id, sources);
    } catch (error) {
      throw unreadableSession(sources.database.path, error);
    }
  };
  try {
    return sources.database
      .descendants(sessionId)
      .flatMap(({ id, parentId, isSubagent }) =>
        parentId && isSubagent ? [{ id, parentId, open: () => open(id) }] : [],
      );
  } catch {
    return []; // The session's own refresh reports a locked database, and the next one looks again.
  }
}
