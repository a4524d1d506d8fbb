import { errorKindOf } from "../../../compress/lines/fit.ts";
import { isSevere, JUDGED_CHARS } from "../../../compress/lines/severity.ts";
import { cleanLines, clipLine } from "../../../compress/lines/text.ts";
import { ChunkDecoder } from "../../../core/text/decode.ts";

/** Finding these first is many times faster than judging every line. */
const ALARM =
  /err|fail|fatal|panic|exception|fault|denied|killed|crit|not ok|[✗✘✕✖×]|错误|异常|失败|ошибк|fehler|エラー/gi;
const MAX_KINDS = 1000;

/** One line for each kind of error in output that is too long to hold, and passes by in pieces. */
export class ErrorSample {
  readonly #kinds = new Map<string, { line: string; count: number }>();
  readonly #decoder = new ChunkDecoder();

  add(piece: Uint8Array): void {
    const text = this.#decoder.write(piece);
    const alarm = new RegExp(ALARM);
    for (let found = alarm.exec(text); found; found = alarm.exec(text)) {
      alarm.lastIndex = text.indexOf("\n", found.index) + 1 || text.length;
      this.#note(text.slice(text.lastIndexOf("\n", found.index) + 1, alarm.lastIndex));
    }
  }

  lines(): string[] {
    return [...this.#kinds.values()].map(({ line, count }) => (count > 1 ? `${line} [${count} of this kind]` : line));
  }

  #note(printed: string): void {
    const line = cleanLines(printed).find(isSevere);
    if (line === undefined) return;
    const kind = errorKindOf(line);
    const known = this.#kinds.get(kind);
    if (known) known.count++;
    // A slice would keep the whole of its piece in memory.
    else if (this.#kinds.size < MAX_KINDS)
      this.#kinds.set(structuredClone(kind), { line: structuredClone(clipLine(line, JUDGED_CHARS)), count: 1 });
  }
}
