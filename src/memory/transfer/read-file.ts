/** Reads what `memory import` takes: our own export, JSON Lines of sources, or Markdown notes. */
import * as z from "zod";
import { CtxkitError } from "../../base/errors.ts";
import { asObject, tryParseJson } from "../../base/json.ts";
import { tr } from "../../base/language.ts";
import { decodeText, detectEncoding } from "../../text/decode.ts";
import { MAX_SOURCE_CHARACTERS } from "../capture.ts";
import { cleanText } from "../clean.ts";
import { MAX_MEMORY_BYTES } from "../facts/remember.ts";
import { shortHash } from "../ids.ts";
import type { PortableRecord } from "../service.ts";
import { splitNotes } from "./notes.ts";

/** The first line of an export. */
export const EXPORT_HEADER = { type: "ctxkit-memory", format: 1 };

export interface ImportFile {
  records: PortableRecord[];
  /** Lines that could not be read, each with the reason. */
  problems: { line: number; reason: string }[];
}

const YEAR_FIRST = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ](\d\d?):(\d\d)(:\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d:?\d\d)?)?$/;
/** A count below this is of seconds since 1970, and above it of milliseconds. */
const LARGEST_UNIX_SECONDS = 1e11;

/** Only forms that can be read one way: the year first, or Unix time. A time with no zone is taken as UTC. */
function isoTime(value: string | number): string | undefined {
  const two = (digits = "0"): string => digits.padStart(2, "0");
  const [, year, month, day, hour, minute, seconds = "", zone = "Z"] = YEAR_FIRST.exec(String(value).trim()) ?? [];
  const unixTime = /^\d{9,13}(?:\.\d+)?$/.test(String(value)) ? Number(value) : Number.NaN;
  const date = year
    ? new Date(`${year}-${two(month)}-${two(day)}T${two(hour)}:${two(minute)}${seconds}${zone}`)
    : new Date(unixTime < LARGEST_UNIX_SECONDS ? unixTime * 1000 : unixTime);
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString();
}

const time = z
  .union([z.string(), z.number()])
  .transform(isoTime)
  .pipe(z.string({ error: "expected a time such as 2025-03-09T14:00:00Z" }));
const label = z.union([z.string().max(256), z.number().transform(String)]).optional();
const texts = z.array(z.string());

const sourceSchema = z.object({
  type: z.literal("source").default("source"),
  key: label,
  text: z.string().max(MAX_SOURCE_CHARACTERS),
  speaker: label,
  host: label,
  session: label,
  branch: label,
  time: time.optional(),
  outdated: z.boolean().optional(),
});

const memorySchema = z.object({
  type: z.literal("memory"),
  id: z.string().optional(),
  versions: z
    .array(
      z.object({
        text: z.string().refine((text) => fitsMemory(text), `expected 1 to ${MAX_MEMORY_BYTES} bytes`),
        change: z.enum(["added", "restated", "revised", "retired"]),
        origin: z.enum(["user", "agent", "import", "rule", "model"]),
        sourceKeys: texts,
        time: time.optional(),
      }),
    )
    .min(1),
});

const handoffSchema = z.object({
  type: z.literal("handoff"),
  draftId: z.string(),
  line: z.string().regex(/^[^\s@<>[\]]{1,200}$/),
  base: z.int().min(0),
  session: label,
  time,
  content: z.object({
    objective: z.string(),
    done: texts,
    remaining: texts,
    blockers: texts,
    checks: z.array(z.object({ command: z.string(), result: z.string() })),
    nextSteps: texts,
    evidence: z.array(z.object({ ref: z.string(), digest: label })),
    complete: z.boolean(),
    repository: z.object({ branch: label, commit: label, uncommitted: z.record(z.string(), z.string()) }).optional(),
  }),
});

function fitsMemory(text: string): boolean {
  const bytes = Buffer.byteLength(cleanText(text));
  return bytes > 0 && bytes <= MAX_MEMORY_BYTES;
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
  const records = splitNotes(markdown).flatMap((note): PortableRecord[] => {
    const text = cleanText(note).slice(0, MAX_SOURCE_CHARACTERS);
    const key = `note:${shortHash(text, 13)}`;
    const source = { type: "source", key, text, speaker: fileName } as const;
    const version = { text, change: "added", origin: "import" } as const;
    return fitsMemory(text) ? [source, { type: "memory", versions: [{ ...version, sourceKeys: [key] }] }] : [source];
  });
  return { records, problems: [] };
}

export function readImportFile(bytes: Uint8Array, fileName: string): ImportFile {
  const encoding = detectEncoding(bytes);
  if (!encoding) {
    throw new CtxkitError(
      "NOT_TEXT",
      tr(`${fileName} is not a text file.`, `${fileName} 不是文本文件。`),
      tr("Import an export, JSON Lines or Markdown.", "请导入导出文件、JSON Lines 或 Markdown。"),
    );
  }
  const text = decodeText(bytes, encoding);
  const isJson = /\.(?:jsonl?|ndjson)$/i.test(fileName) || /^\s*(?:\[\s*)?\{\s*"/.test(text);
  if (!isJson) return readNotes(text, fileName);
  const whole = tryParseJson(text);
  if (whole !== undefined) return readRecords([whole].flat().map((value, at) => [at + 1, value]));
  const lines = [...text.split(/\r\n?|\n/).entries()].map(([at, line]) => [at + 1, line.trim()] as const);
  return readRecords(
    lines.filter(([, line]) => !/^(?:$|#|\/\/)/.test(line)).map(([at, line]) => [at, tryParseJson(line)]),
  );
}
