// An original for a model: one page of it, charged to the ledger.
import { usageError } from "../base/errors.ts";
import { firstBytes } from "../text/cut.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { openOriginal } from "./read.ts";
import { recordRetrieval } from "./savings.ts";
import { type Selector, select } from "./select/index.ts";
import { emptySpool } from "./spool.ts";

export interface RetrieveRequest extends Selector {
  ref: string;
  /** The page number, from 1. */
  page?: number;
  sessionId?: string;
}

/** Counting pages means selecting them, so it stops this far past the one that was asked for. */
const PAGES_COUNTED_AHEAD = 20;

/** Pages that add up to the text. Each ends with a line, unless that would leave it half empty. */
function* paginate(pieces: Iterable<string>, pageBytes: number): Generator<string> {
  let rest = "";
  let restBytes = 0;
  for (const piece of pieces) {
    rest += piece;
    restBytes += Buffer.byteLength(piece);
    while (restBytes > pageBytes) {
      const full = firstBytes(rest, pageBytes);
      const lineEnd = full.lastIndexOf("\n") + 1;
      const page = lineEnd > full.length / 2 ? full.slice(0, lineEnd) : full;
      yield page;
      rest = rest.slice(page.length);
      restBytes -= Buffer.byteLength(page);
    }
  }
  if (rest) yield rest;
}

function pageOf(pages: Iterable<string>, wanted: number): string {
  let text: string | undefined;
  let count = 0;
  for (const page of pages) {
    if (++count === wanted) text = page;
    if (count >= wanted + PAGES_COUNTED_AHEAD) break;
  }
  if (count === 0) return "[ctxkit: nothing matches]";
  if (text === undefined) throw usageError(`There is no page ${wanted}.`, `The last is page ${count}.`);
  if (count === 1) return text;
  const total = count >= wanted + PAGES_COUNTED_AHEAD ? `${count} or more` : count;
  const next = wanted < count ? `; repeat with page=${wanted + 1}, or narrow with lines, grep or path` : "";
  return `${text}\n[ctxkit: page ${wanted} of ${total}${next}]`;
}

export async function retrieve(workspace: Workspace, retrieval: RetrieveRequest): Promise<string> {
  const { page = 1, sessionId } = retrieval;
  // A sandboxed command that is still running has not had its originals collected.
  emptySpool(workspace);
  const original = openOriginal(workspace, retrieval.ref, { agent: { sessionId } });
  const selected = await select(original, retrieval, { showsContext: true });
  const text = pageOf(paginate(selected, workspace.config.originals.pageBytes), page);
  const shownBytes = Buffer.byteLength(text);
  recordRetrieval(workspace, { tool: "retrieve_original", ref: original.ref, shownBytes, sessionId });
  return text;
}
