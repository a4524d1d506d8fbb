import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { CtxkitError, codeOf, usageError } from "../base/errors.ts";
import { tr } from "../base/language.ts";
import { connect, type Database } from "../store/driver.ts";
import { ChunkDecoder } from "../text/decode.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Reach } from "./erase.ts";
import { parseRef, type Ref } from "./ref.ts";
import { renewOnReading } from "./renew.ts";
import { isDamaged, storedChunks } from "./verify.ts";

export interface Original {
  ref: Ref;
  bytes: number;
  /** The exact bytes, a megabyte at a time. */
  chunks(): Generator<Uint8Array>;
  /** The same pieces decoded, whatever their encoding. A piece may end inside a line, but not inside a character. */
  text(): Generator<string>;
}

/** One original as one session produced it. */
export interface Filing {
  /** The id only ever grows, so it serves as a cursor. The row is `original_filings.id`, and goes with the original. */
  id: number;
  ref: Ref;
  source: string;
  sessionId: string | undefined;
  bytes: number;
  savedAt: number;
}

const runAgain = (): string => tr("Run the command or tool again.", "请重新运行该命令或工具。");

function missing(db: Database, ref: Ref): CtxkitError {
  const tombstone = db.prepare<{ at: number }>("SELECT expired_at AS at FROM expired_originals WHERE ref = ?").get(ref);
  if (tombstone) {
    const day = new Date(tombstone.at).toISOString().slice(0, 10);
    return new CtxkitError("REF_EXPIRED", tr(`${ref} expired on ${day}.`, `${ref} 已于 ${day} 过期。`), runAgain());
  }
  return new CtxkitError(
    "REF_UNKNOWN",
    tr(
      `${ref} is not in this store: it is mistyped, was purged, or belongs to a proxy with its own --db.`,
      `存储中没有 ${ref}：可能抄写有误、已被清除，或属于另行指定了 --db 的代理。`,
    ),
    tr("Copy it from the marker, or run the command or tool again.", "请从标记中复制，或重新运行该命令或工具。"),
  );
}

function damaged(ref: Ref): CtxkitError {
  return new CtxkitError(
    "REF_DAMAGED",
    tr(
      `${ref} is damaged: the stored bytes are not those that were saved.`,
      `${ref} 已损坏：存储的内容与保存时不一致。`,
    ),
    runAgain(),
  );
}

function ofAnotherProject(ref: Ref): CtxkitError {
  return new CtxkitError(
    "REF_FOREIGN",
    tr(`${ref} was stored by another project's session.`, `${ref} 由其他项目的会话保存。`),
    tr(
      "If this conversation made it, run `ctxkit retrieve` in the folder where the command ran. Otherwise ask the user.",
      "若它由本次对话产生，请在当时运行命令的目录中运行 `ctxkit retrieve`；否则请询问用户。",
    ),
  );
}

/** The whole is checked first, since a reader may take only a page, or pass on each chunk as it comes. */
function* readChunks(db: Database, ref: Ref, id: number, bytes: number): Generator<Uint8Array> {
  if (isDamaged(db, id)) throw damaged(ref);
  let readBytes = 0;
  for (const chunk of storedChunks(db, id)) {
    readBytes += chunk.length;
    yield chunk;
  }
  if (readBytes < bytes) throw missing(db, ref);
}

function* decodeChunks(chunks: Iterable<Uint8Array>): Generator<string> {
  const decoder = new ChunkDecoder();
  for (const chunk of chunks) yield decoder.write(chunk);
  yield decoder.end();
}

/**
 * Inside a host's sandbox the store's folder is read-only. SQLite then cannot start its write-ahead log, and reads
 * a store that nobody has open only if it is told that the file will not change.
 */
function storeForReading(workspace: Workspace): Database {
  try {
    return workspace.store("content.db");
  } catch (error) {
    const file = workspace.storeFile("content.db");
    if (codeOf(error) !== "STORE_UNWRITABLE" || !existsSync(file) || existsSync(`${file}-wal`)) throw error;
    return connect(`${pathToFileURL(file).href}?immutable=1`, { readOnly: true });
  }
}

/** A fork or a subagent has an id of its own, and inherits the references that its parent made after a `cd`. */
function isWithinReach(db: Database, id: number, projectId: string, sessionId: string | undefined): boolean {
  const filed = `SELECT 1 FROM original_filings WHERE original_id = ? AND (project_id = ? OR session_id = ?
    OR session_id IN (SELECT session_id FROM original_filings WHERE project_id = ? AND session_id != ''))`;
  return db.prepare(filed).get(id, projectId, sessionId || null, projectId) !== undefined;
}

interface OpenOptions {
  /** An agent reaches only what its project and the sessions at work there stored. A person reaches every project's. */
  agent?: { sessionId?: string | undefined } | undefined;
  /** Upkeep does not start the original's age again. */
  isUpkeep?: boolean;
}

/** Throws `REF_EXPIRED`, `REF_UNKNOWN` or `REF_FOREIGN`, and reading the original may throw `REF_DAMAGED`. */
export function openOriginal(
  workspace: Workspace,
  writtenRef: string,
  { agent, isUpkeep }: OpenOptions = {},
): Original {
  const ref = parseRef(writtenRef);
  if (!ref) {
    throw usageError(
      tr(`"${writtenRef.slice(0, 80)}" is not a reference.`, `“${writtenRef.slice(0, 80)}”不是有效的引用。`),
      tr("Copy it from the marker: ref: and 12 hex digits.", "请从标记中复制：ref: 加 12 位十六进制数字。"),
    );
  }
  const db = storeForReading(workspace);
  const row = db
    .prepare<{ id: number; bytes: number; savedAt: number }>(
      `SELECT id, bytes, saved_at AS savedAt FROM originals WHERE ref = ?
       OR (ref IS NOT NULL AND id = (SELECT original_id FROM former_refs WHERE former_refs.ref = ?))`,
    )
    .get(ref, ref);
  if (!row) throw missing(db, ref);
  if (agent && !isWithinReach(db, row.id, workspace.project.id, agent.sessionId)) throw ofAnotherProject(ref);
  if (!isUpkeep) renewOnReading(db, row);
  const chunks = (): Generator<Uint8Array> => readChunks(db, ref, row.id, row.bytes);
  return { ref, bytes: row.bytes, chunks, text: () => decodeChunks(chunks()) };
}

/** The project's originals, oldest first. `afterId` leaves out those that an earlier call returned. */
export function listOriginals(workspace: Workspace, within: Reach & { afterId?: number } = {}): Filing[] {
  return workspace
    .store("content.db")
    .prepare<Filing>(
      `SELECT f.id, ref, source, session_id AS sessionId, bytes, saved_at AS savedAt
       FROM original_filings f JOIN originals o ON o.id = f.original_id
       WHERE project_id = ? AND f.id > ? AND session_id = coalesce(?, session_id) ORDER BY f.id`,
    )
    .all(workspace.project.id, within.afterId ?? 0, within.sessionId ?? null)
    .map((filing) => ({ ...filing, sessionId: filing.sessionId || undefined }));
}
