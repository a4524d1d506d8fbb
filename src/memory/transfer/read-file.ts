/** Reads what `memory import` takes: our own export, JSON Lines of sources, or Markdown notes. */
import { CtxkitError } from "../../core/base/errors.ts";
import { asObject, tryParseJson } from "../../core/base/json.ts";
import { tr } from "../../core/base/language.ts";
import { decodeText, detectEncoding } from "../../core/text/decode.ts";
import { MAX_SOURCE_CHARACTERS } from "../capture.ts";
import { cleanText, endsInPrivateSpan } from "../clean.ts";
import { shortHash } from "../ids.ts";
import type { PortableRecord } from "../service.ts";
import { splitNotes } from "./notes.ts";
import { fitsMemory, handoffSchema, memorySchema, sourceSchema } from "./schemas.ts";

/** The first line of an export. */
export const EXPORT_HEADER = { type: "ctxkit-memory", format: 1 };

/** An empty line, a comment, or what is left around records that were copied from a list or a chat. */
const HOLDS_NO_RECORD = /^(?:[[\]]?$|#|\/\/|```)/;

export interface ImportFile {
  records: PortableRecord[];
  /** Lines that could not be read, each with the reason. */
  problems: { line: number; reason: string }[];
}

/** Keys that follow from the content, so that a file imports once. A line that is repeated in it counts each time. */
function contentKeys(): (content: unknown) => string {
  const seen = new Map<string, number>();
  return (content) => {
    const hash = shortHash(JSON.stringify(content), 13);
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    return `import:${hash}:${seen.get(hash)}`;
  };
}

function readRecords(values: [line: number, value: unknown][]): ImportFile {
  const file: ImportFile = { records: [], problems: [] };
  const keyOf = contentKeys();
  for (const [line, value] of values) {
    const fields = Object.fromEntries(
      Object.entries(asObject(value)).filter(([name, field]) => field !== null && (field !== "" || name === "text")),
    );
    if (fields.type === EXPORT_HEADER.type) {
      if (fields.format !== EXPORT_HEADER.format) throw newerFormat();
      continue;
    }
    const schema = [memorySchema, handoffSchema].find(({ shape }) => shape.type.value === fields.type);
    const { data, error } = schema ? schema.safeParse(fields) : sourceSchema.safeParse({ ...fields, type: "source" });
    if (data?.type === "source")
      file.records.push({
        ...data,
        key: data.key ?? keyOf([data.session, data.speaker, data.time, cleanText(data.text)]),
      });
    else if (data) file.records.push(data);
    else if (value === undefined) file.problems.push({ line, reason: tr("not JSON", "不是 JSON") });
    else file.problems.push({ line, reason: `${error?.issues[0]?.path.join(".")}: ${error?.issues[0]?.message}` });
  }
  return file;
}

function newerFormat(): CtxkitError {
  return new CtxkitError(
    "EXPORT_TOO_NEW",
    tr("This export comes from a newer ctxkit.", "此导出文件来自更新版本的 ctxkit。"),
    tr("Upgrade ctxkit.", "请升级 ctxkit。"),
  );
}

/** Each note is a source that the file speaks, and a memory that cites it. One too long for a memory stays a source. */
function readNotes(markdown: string, fileName: string): ImportFile {
  // Cleaned whole, since a private span can hold many notes, and then singly, since a heading can label a secret.
  const records = splitNotes(cleanText(markdown.replace(/\r\n?/g, "\n"))).flatMap((note): PortableRecord[] => {
    const text = cleanText(note).slice(0, MAX_SOURCE_CHARACTERS);
    const key = `note:${shortHash(text, 13)}`;
    const source = { type: "source", key, text, speaker: fileName } as const;
    const version = { text, change: "added", origin: "import" } as const;
    return fitsMemory(text) ? [source, { type: "memory", versions: [{ ...version, sourceKeys: [key] }] }] : [source];
  });
  if (!endsInPrivateSpan(markdown)) return { records, problems: [] };
  const line = markdown.split("\n").findLastIndex((text) => /<private\b/i.test(text)) + 1;
  const reason = tr(
    "<private> is never closed, so all after it was left out",
    "<private> 没有闭合，其后的内容均未导入",
  );
  return { records, problems: [{ line, reason }] };
}

export function readImportFile(bytes: Uint8Array, fileName: string): ImportFile {
  const encoding = detectEncoding(bytes);
  if (!encoding) {
    throw new CtxkitError(
      "NOT_TEXT",
      tr(`${fileName} is not a text file.`, `${fileName} 不是文本文件。`),
      tr(
        "Import an export, JSON Lines or Markdown. Text in the UTF-16 encoding needs a BOM.",
        "请导入导出文件、JSON Lines 或 Markdown。UTF-16 编码的文本需要带 BOM。",
      ),
    );
  }
  const text = decodeText(bytes, encoding);
  const isJson = /\.(?:jsonl?|ndjson)$/i.test(fileName) || /^\s*(?:\[\s*)?\{\s*"/.test(text);
  if (!isJson) return readNotes(text, fileName);
  const whole = tryParseJson(text);
  if (whole !== undefined) return readRecords([whole].flat().map((value, at) => [at + 1, value]));
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim().replace(/,$/, ""));
  return readRecords(lines.flatMap((line, at) => (HOLDS_NO_RECORD.test(line) ? [] : [[at + 1, tryParseJson(line)]])));
}
