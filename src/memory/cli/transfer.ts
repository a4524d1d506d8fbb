import { once } from "node:events";
import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { CtxkitError, messageOf } from "../../core/base/errors.ts";
import { tr } from "../../core/base/language.ts";
import { print, printResult, warn } from "../../core/cli/command.ts";
import type { ExportCursor, ImportCounts } from "../service.ts";
import { reviseEditedNotes } from "../transfer/edited-notes.ts";
import { renderNotes } from "../transfer/notes.ts";
import { EXPORT_HEADER, type ImportFile, readImportFile } from "../transfer/read-file.ts";
import { type ScopedOptions, withMemory } from "./shared.ts";

const MAX_IMPORT_MEGABYTES = 256;
/** Each batch is one transaction, short enough that a hook waiting for the lock is not kept long. */
const BATCH = 500;
const MAX_PROBLEMS_SHOWN = 5;

async function readBytes(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 1 << 22 })) {
      bytes += chunk.length;
      if (bytes > MAX_IMPORT_MEGABYTES << 20)
        throw new Error(tr(`it is over ${MAX_IMPORT_MEGABYTES} MB`, `超过 ${MAX_IMPORT_MEGABYTES} MB`));
      chunks.push(chunk);
    }
  } catch (cause) {
    throw new CtxkitError(
      "IMPORT_UNREADABLE",
      tr(`${path} cannot be imported: ${messageOf(cause)}.`, `无法导入 ${path}：${messageOf(cause)}。`),
      tr("Check the path, and split a file that is too large.", "请检查路径；文件过大时请拆分。"),
      { cause },
    );
  }
  return Buffer.concat(chunks);
}

function unreadLines(path: string, problems: ImportFile["problems"]): CtxkitError {
  const shown = problems.slice(0, MAX_PROBLEMS_SHOWN).map(({ line, reason }) => `${path}:${line}: ${reason}`);
  return new CtxkitError(
    "IMPORT_INCOMPLETE",
    [tr(`Lines that could not be read: ${problems.length}.`, `有 ${problems.length} 行无法读取。`), ...shown].join(
      "\n",
    ),
    tr(
      "The rest was imported. Correct them and import again: nothing is added twice.",
      "其余内容已导入。修正后可再次导入，不会重复。",
    ),
  );
}

function describeCounts({ sources, memories, handoffs, skipped }: ImportCounts): string {
  return tr(
    `Imported sources: ${sources}, memories: ${memories}, handoffs: ${handoffs}. Already there or empty: ${skipped}.`,
    `已导入 ${sources} 条来源、${memories} 条记忆、${handoffs} 份交接；${skipped} 条已存在或为空。`,
  );
}

export function importFile(path: string, options: ScopedOptions): Promise<void> {
  return withMemory(options, async (memory, place) => {
    const name = path === "-" ? "notes" : basename(path);
    const { records, problems } = readImportFile(await readBytes(path), name);
    const revised = await reviseEditedNotes(memory, place, records, name);
    const total: ImportCounts = { sources: 0, memories: 0, handoffs: 0, skipped: 0 };
    for (let at = 0; at < records.length; at += BATCH) {
      const counts = await memory.importRecords({ place, records: records.slice(at, at + BATCH) });
      for (const kind of ["sources", "memories", "handoffs", "skipped"] as const) total[kind] += counts[kind];
    }
    printResult(total, options, describeCounts);
    if (revised.length > 0) {
      const ids = revised.join(", ");
      warn(tr(`Revised, since the file now gives another value: ${ids}.`, `文件中的值已变，已修订：${ids}。`));
    }
    if (records.length + problems.length === 0)
      warn(tr(`${path} holds nothing to import.`, `${path} 中没有可导入的内容。`));
    if (/^user\.md$/i.test(name) && !options.scope) {
      warn(
        tr(
          "To have these apply in every project, import with `--scope personal`.",
          "若要在所有项目中生效，请加 `--scope personal` 导入。",
        ),
      );
    }
    if (problems.length > 0) throw unreadLines(path, problems);
  });
}

async function printLines(values: unknown[]): Promise<void> {
  if (!process.stdout.write(values.map((value) => `${JSON.stringify(value)}\n`).join("")))
    await once(process.stdout, "drain");
}

export function exportScope(options: ScopedOptions & { markdown?: boolean }): Promise<void> {
  return withMemory(options, async (memory, from) => {
    const { id, title } = await memory.resolveScope({ place: from });
    const place = { scopeId: id };
    if (options.markdown) return print(renderNotes(title, await memory.listMemories({ place })));
    await printLines([{ ...EXPORT_HEADER, scope: id }]);
    let next: ExportCursor | undefined;
    do {
      const page = await memory.exportRecords({ place, next });
      await printLines(page.records);
      next = page.next;
    } while (next);
  });
}
