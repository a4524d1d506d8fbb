// The one way into the knowledge base. Hooks load this file, so it imports nothing heavy.
import { CtxkitError } from "../base/errors.ts";
import { tr } from "../base/language.ts";
import { transaction } from "../store/transaction.ts";
import { stripEscapes } from "../text/control-codes.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type Chunk, chunksOf } from "./chunking/chunks.ts";
import { detectFormat, type TextFormat } from "./chunking/format.ts";
import { indexableText } from "./indexable-text.ts";

export const MAX_SOURCE_BYTES = 32 * 1024 * 1024;

export type SourceKind = "text" | "file" | "url" | "original";

export interface Source {
  /** Unique in the project: indexing a label again replaces what it held. */
  label: string;
  sessionId?: string;
  /** Where the text can be read again. Absent for text that was handed over. */
  origin?: { kind: Exclude<SourceKind, "text">; location: string; version?: string; filingId?: number };
}

export interface Document extends Source {
  text: string;
  /** Guessed from the label and the text, if absent. */
  format?: TextFormat;
}

export interface Indexed {
  label: string;
  chunks: number;
  bytes: number;
}

export function tooLarge(name: string): CtxkitError {
  const limit = `${MAX_SOURCE_BYTES / 1024 / 1024} MiB`;
  return new CtxkitError(
    "SOURCE_TOO_LARGE",
    tr(`${name} is over the limit of ${limit}.`, `${name} 超过 ${limit} 的上限。`),
    tr("Split it, or index only the part you need.", "请拆分后再索引，或只索引需要的部分。"),
  );
}

/** Indexes a text in the workspace's project, all or nothing. */
export function indexText(workspace: Workspace, document: Document): Indexed {
  if (Buffer.byteLength(document.text) > MAX_SOURCE_BYTES) throw tooLarge(document.label);
  const text = stripEscapes(document.text);
  return indexChunks(workspace, document, [...chunksOf(text, document.format ?? detectFormat(text, document.label))]);
}

export function indexChunks(workspace: Workspace, source: Source, chunks: readonly Chunk[]): Indexed {
  const db = workspace.store("content.db");
  const { label, sessionId = null, origin } = source;
  const bytes = chunks.reduce((sum, chunk) => sum + Buffer.byteLength(chunk.text), 0);
  transaction(db, () => {
    // Any DELETE makes FTS5 write out a segment, even one that finds nothing, so look first.
    const replaced = db
      .prepare<{ id: number }>("SELECT id FROM knowledge_sources WHERE project = ? AND label = ?")
      .get(workspace.project.id, label);
    if (replaced) db.prepare("DELETE FROM knowledge_sources WHERE id = ?").run(replaced.id);

    const place = [origin?.kind ?? "text", origin?.location ?? null, origin?.version ?? null, origin?.filingId ?? null];
    const { lastInsertRowid: sourceId } = db
      .prepare(
        `INSERT INTO knowledge_sources
           (project, label, kind, location, version, filing, session, indexed_at, bytes, chunks)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      )
      .run(workspace.project.id, label, ...place, sessionId, Date.now(), bytes, chunks.length);
    const addChunk = db.prepare(
      "INSERT INTO knowledge_chunks (source, content_type, first_line, title, text) VALUES (?, ?, ?, ?, ?)",
    );
    const addTerms = db.prepare("INSERT INTO knowledge_terms (rowid, terms) VALUES (?, ?)");
    for (const chunk of chunks) {
      const text = chunk.text.replaceAll("\0", " "); // SQLite's drivers end a string there.
      const { lastInsertRowid } = addChunk.run(sourceId, chunk.contentType, chunk.firstLine, chunk.title, text);
      addTerms.run(lastInsertRowid, indexableText(`${chunk.title}\n${text}`));
    }
  });
  return { label, chunks: chunks.length, bytes };
}
