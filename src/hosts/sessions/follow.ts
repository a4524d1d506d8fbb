import { CtxkitError, messageOf } from "../../core/base/errors.ts";
import type { JsonObject } from "../../core/base/json.ts";
import { tr } from "../../core/base/language.ts";
import type { Timeline } from "../api/timeline.ts";
import { JsonLinesFile, type Line } from "./json-lines.ts";
import type { OpenSession } from "./reader.ts";

/** Turns one file's records into a timeline, a record at a time. */
export interface RecordParser {
  readonly timeline: Timeline;
  read(record: JsonObject, line: Line): void;
}

export type RecordFile = LineFaults & Pick<JsonLinesFile, "readNew" | "position" | "resume">;

function openPlainFile(path: string): RecordFile {
  return new JsonLinesFile(path);
}

/**
 * Keeps a timeline up to date with a JSON Lines file. It starts again with a new parser when the
 * file is rewritten, keeps what it has when the file vanishes, and notes what it could not read.
 */
export class FollowedFile<Parser extends RecordParser> implements OpenSession {
  parser: Parser;
  #file: RecordFile;
  readonly #openFile: (path: string) => RecordFile;
  readonly #createParser: () => Parser;

  constructor(path: string, createParser: () => Parser, openFile = openPlainFile) {
    this.#openFile = openFile;
    this.#createParser = createParser;
    this.parser = createParser();
    this.#file = openFile(path);
    try {
      this.#read();
    } catch (cause) {
      throw isSystemError(cause) ? unreadableSession(path, cause) : cause;
    }
  }

  get timeline(): Timeline {
    return this.parser.timeline;
  }

  refresh(): boolean {
    const { notices } = this.timeline;
    try {
      const changed = this.#read();
      return notices.delete("fileGone") || changed;
    } catch (cause) {
      if (!isSystemError(cause)) throw cause;
      if (notices.has("fileGone")) return false;
      const what = `${this.#file.path} (${cause.code})`;
      notices.set(
        "fileGone",
        tr(`${what} can no longer be read. This is what it held before.`, `${what} 已无法读取，以下是此前读到的内容。`),
      );
      return true;
    }
  }

  #read(): boolean {
    const outcome = this.#file.readNew((record, line) => this.parser.read(record, line));
    if (outcome === "rewritten") {
      this.parser = this.#createParser();
      this.#file = this.#openFile(this.#file.path);
      this.#read();
    }
    noteUnreadLines(this.timeline, this.#file);
    return outcome !== "unchanged";
  }
}

type LineFaults = Pick<JsonLinesFile, "path" | "unreadableLines" | "firstUnreadableLine" | "isTorn">;

/** Sets the notices `unreadableLines` and `tornLine` from a file's state. */
export function noteUnreadLines({ notices }: Timeline, file: LineFaults): void {
  const { path, unreadableLines: count, firstUnreadableLine: first } = file;
  if (count > 0) {
    const lines = count === 1 ? "1 unreadable line" : `${count} unreadable lines`;
    notices.set(
      "unreadableLines",
      tr(
        `Skipped ${lines} in ${path}, from line ${first}.`,
        `${path} 中有 ${count} 行无法解析，已跳过（始于第 ${first} 行）。`,
      ),
    );
  }
  if (!file.isTorn) notices.delete("tornLine");
  else {
    notices.set(
      "tornLine",
      tr(`The last line of ${path} is unfinished, and was left out.`, `${path} 的最后一行尚未写完，已略过。`),
    );
  }
}

const MAX_TYPES_NAMED = 5;
const unknownTypes = new WeakMap<Timeline, Set<string>>();

/** Sets the notice `unknownRecords`, so that a change of format shows up. */
export function noteUnknownType(timeline: Timeline, type: unknown): void {
  const types = unknownTypes.get(timeline) ?? new Set();
  const name = typeof type === "string" ? type.slice(0, 40) : "(none)";
  if (types.has(name) || types.size >= MAX_TYPES_NAMED) return;
  unknownTypes.set(timeline, types.add(name));
  const names = [...types].join(", ");
  timeline.notices.set(
    "unknownRecords",
    tr(`Skipped records of an unknown type: ${names}.`, `已跳过未知类型的记录：${names}。`),
  );
}

export function unreadableSession(path: string, cause: unknown): CtxkitError {
  const why = messageOf(cause);
  return new CtxkitError(
    "SESSION_UNREADABLE",
    tr(`Cannot read the session in ${path}: ${why}`, `无法读取 ${path} 中的会话：${why}`),
    tr("Check that the file exists and that you may read it.", "请确认文件存在且有读取权限。"),
    { cause },
  );
}

export function isSystemError(error: unknown): error is NodeJS.ErrnoException {
  return error instanceof Error && "syscall" in error;
}
