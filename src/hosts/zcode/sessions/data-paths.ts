import { basename, dirname, join } from "node:path";
import { resolveUserPath, userHome } from "../../../core/base/environment.ts";
import { asObject, asString } from "../../../core/base/json.ts";
import { decodeUtf8 } from "../../../core/text/utf8.ts";
import { entriesOf, isDatabaseFile, readBytes, statOf } from "../../sessions/files.ts";
import { parseObject } from "../../sessions/json.ts";
import type { SessionLookup } from "../../sessions/reader.ts";

const MAX_CONFIG_BYTES = 1 << 20;
const RECORD_FOLDERS = ["rollout", "debug"];
const RECORD_NAME = /^model-io-(.+)\.jsonl$/;

/** Where ZCode keeps the three things that are read. Each can be moved without the others. */
export interface DataPaths {
  readonly database: string;
  readonly recordFolders: readonly string[];
  readonly logFolder: string;
}

export function dataPathsOf({ root, env, config }: SessionLookup): DataPaths {
  if (root) return dataPathsIn(statOf(join(root, "cli", "db")) ? join(root, "cli") : root);
  const home = userHome(env);
  const given = (path: unknown): string | undefined =>
    typeof path === "string" && path ? resolveUserPath(path, home, env) : undefined;
  const dataRoot = given(config.dataRoot);
  const dbPath = given(config.dbPath);
  if (dataRoot) return { ...dataPathsIn(dataRoot), ...(dbPath && { database: dbPath }) };

  const standardRoot = join(home, ".zcode", "cli");
  const settings = parseObject(decodeUtf8(readBytes(join(standardRoot, "config.json"), 0, MAX_CONFIG_BYTES)));
  const storage = asObject(settings?.storage);
  const folder = given(env.ZCODE_STORAGE_DIR) ?? given(asString(storage.dir)) ?? standardRoot;
  const standard = dataPathsIn(standardRoot);
  const moved = dataPathsIn(basename(folder) === "cli" ? folder : join(folder, "cli"));
  const present = (key: "database" | "logFolder"): string => (statOf(moved[key]) ? moved : standard)[key];
  return {
    database:
      dbPath ??
      given(env.ZCODE_SESSION_DB_PATH || env.ZCODE_SESSION_DB) ??
      given(storage.sessionDbPath) ??
      present("database"),
    recordFolders: moved.recordFolders,
    logFolder: given(env.ZCODE_LOG_DIR) ?? present("logFolder"),
  };
}

/** The paths that go with a database or a model I/O file, which may lie in another data folder than the usual. */
export function dataPathsAround(path: string, usual: DataPaths): DataPaths {
  const folder = dirname(path);
  if (path === usual.database || usual.recordFolders.includes(folder)) return usual;
  const around = dataPathsIn(["db", ...RECORD_FOLDERS].includes(basename(folder)) ? dirname(folder) : folder);
  return isDatabaseFile(path) ? { ...around, database: path } : around;
}

/** Each session's model I/O file, by the session's id. */
export function recordFilesIn({ recordFolders }: DataPaths): Map<string, string> {
  const files = recordFolders.toReversed().flatMap((folder) =>
    entriesOf(folder).flatMap(({ name }): [string, string][] => {
      const sessionId = RECORD_NAME.exec(name)?.[1];
      return sessionId ? [[sessionId, join(folder, name)]] : [];
    }),
  );
  return new Map(files);
}

export function recordFileOf(sessionId: string, { recordFolders }: DataPaths): string | undefined {
  return recordFolders.map((folder) => join(folder, basename(`model-io-${sessionId}.jsonl`))).find(statOf);
}

function dataPathsIn(root: string): DataPaths {
  const recordFolders = RECORD_FOLDERS.map((name) => join(root, name));
  return { database: join(root, "db", "db.sqlite"), recordFolders, logFolder: join(root, "log") };
}
