// Finding opencode's sessions. They are all in opencode.db, or in opencode-CHANNEL.db for a preview build.
import { dirname, join, resolve } from "node:path";
import { type Child, Family } from "../sessions/family.ts";
import { entriesOf, isDatabaseFile, statOf } from "../sessions/files.ts";
import { unreadableSession } from "../sessions/follow.ts";
import type { OpenSession, SessionLookup, SessionReader, SessionRef } from "../sessions/reader.ts";
import { dataFolder } from "./folders.ts";
import { SessionDatabase, type SessionRow } from "./sessions/database.ts";
import { StoredSession } from "./sessions/stored-session.ts";

const DATABASE_NAME = /^opencode(?:-.+)?\.db$/;

/** The title comes with the row, so a listing need not open the database again for each. */
const titles = new WeakMap<SessionRef, string | undefined>();

export const reader: SessionReader = {
  host: "opencode",
  folders: (lookup) => [...new Set([folderOf(lookup), ...databasesOf(lookup).map(dirname)])],
  list: (lookup) => databasesOf(lookup).flatMap(mainSessionsIn),
  find: (sessionId, lookup) => databasesOf(lookup).flatMap((path) => sessionIn(path, sessionId))[0],
  recognise: (path) => mainSessionsIn(path).sort((a, b) => b.updatedAt - a.updatedAt)[0],
  titleOf,
  open,
};

function titleOf(session: SessionRef): string | undefined {
  const listed = titles.has(session) ? session : sessionIn(session.path, session.sessionId)[0];
  return listed && titles.get(listed);
}

const folderOf = ({ root, env }: SessionLookup): string => root ?? dataFolder(env);

function databasesOf(lookup: SessionLookup): string[] {
  const folder = folderOf(lookup);
  const chosen = !lookup.root && lookup.env.OPENCODE_DB;
  const usual = entriesOf(folder).flatMap(({ name }) => (DATABASE_NAME.test(name) ? join(folder, name) : []));
  return [...new Set([...(chosen ? [resolve(folder, chosen)] : []), ...usual])];
}

const mainSessionsIn = (path: string): SessionRef[] =>
  refsIn(path, (database) => database.sessions().filter(({ parentId }) => !parentId));

const sessionIn = (path: string, id: string): SessionRef[] =>
  refsIn(path, (database) => [database.session(id) ?? []].flat());

/** None if the file is absent, locked, damaged or another program's, so that other hosts' sessions are still listed. */
function refsIn(path: string, rowsOf: (database: SessionDatabase) => SessionRow[]): SessionRef[] {
  if (!statOf(path)?.isFile() || !isDatabaseFile(path)) return [];
  let database: SessionDatabase | undefined;
  try {
    database = new SessionDatabase(path);
    return (database.isOpencodes() ? rowsOf(database) : []).map(({ id, cwd, updatedAt, title }) => {
      const session = { host: "opencode", sessionId: id, path, cwd, updatedAt };
      titles.set(session, title);
      return session;
    });
  } catch {
    return [];
  } finally {
    database?.close();
  }
}

function open({ sessionId, path }: SessionRef): OpenSession {
  let database: SessionDatabase | undefined;
  try {
    const opened = new SessionDatabase(path);
    database = opened;
    return new Family(sessionId, new StoredSession(opened, sessionId), () => subagentsOf(sessionId, opened, path));
  } catch (error) {
    database?.close();
    throw unreadableSession(path, error);
  }
}

function subagentsOf(sessionId: string, database: SessionDatabase, path: string): Child[] {
  const openChild = (id: string): OpenSession => {
    try {
      return new StoredSession(database, id);
    } catch (error) {
      throw unreadableSession(path, error);
    }
  };
  try {
    return database
      .descendants(sessionId)
      .map(({ id, parentId = "" }) => ({ id, parentId, open: () => openChild(id) }));
  } catch {
    return []; // The session's own refresh reports a locked database, and the next one looks again.
  }
}
