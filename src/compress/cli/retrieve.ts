import { tr } from "../../core/base/language.ts";
import { warn, writeOut } from "../../core/cli/command.ts";
import { inWorkspaceWithDb } from "../../core/cli/db-option.ts";
import { openOriginal } from "../../core/originals/read.ts";
import { recordRetrieval } from "../../core/originals/savings.ts";
import { type Selector, select } from "../../core/originals/select/index.ts";
import { emptySpool } from "../../core/originals/spool.ts";
import { callerOfShell, hostWouldShow } from "../../hosts/list.ts";

const WRITE_CHARS = 64 * 1024;

function* inLargerPieces(pieces: Iterable<string>): Generator<string> {
  let joined = "";
  for (const piece of pieces) {
    joined += piece;
    if (joined.length < WRITE_CHARS) continue;
    yield joined;
    joined = "";
  }
  yield joined;
}

export function retrieveCommand(ref: string, { db, ...selection }: Selector & { db?: string }): Promise<void> {
  return inWorkspaceWithDb(db, async (workspace) => {
    emptySpool(workspace);
    const { host, sessionId } = callerOfShell(workspace.env);
    const original = openOriginal(workspace, ref, { agent: sessionId ? { sessionId } : undefined });
    const isWhole = !Object.values(selection).some(Boolean);
    let bytes = 0;
    for (const piece of isWhole ? original.chunks() : inLargerPieces(await select(original, selection))) {
      bytes += Buffer.byteLength(piece);
      await writeOut(piece);
    }
    if (bytes === 0 && !isWhole) warn(tr("Nothing matches.", "没有匹配的内容。"));
    // What a person reads at a terminal costs no tokens.
    if (process.stdout.isTTY) return;
    const shownBytes = hostWouldShow(host, "shell", bytes);
    recordRetrieval(workspace, { tool: "ctxkit retrieve", ref: original.ref, shownBytes, sessionId });
  });
}
