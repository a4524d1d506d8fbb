import stringWidth from "fast-string-width";
import type { Environment } from "../../core/base/environment.ts";
import { terminalWidth } from "../../core/cli/command.ts";
import { stripControlCodes } from "../../core/text/control-codes.ts";
import { cutToWidth, renderTable, type TableColumn } from "../../core/text/table.ts";
import type { Category } from "../../hosts/api/categories.ts";

const NARROWEST = 32;
const WIDEST = 110;

/**
 * Colours of the 256, chosen so that neighbours in a stack differ in lightness too; and symbols for a terminal without
 * colour.
 */
const LOOKS: Record<Category, { colour: number; mark: string }> = {
  system: { colour: 61, mark: "█" },
  toolDefinitions: { colour: 214, mark: "▓" },
  user: { colour: 34, mark: "▚" },
  injected: { colour: 177, mark: "▒" },
  assistant: { colour: 27, mark: "▄" },
  reasoning: { colour: 117, mark: "▀" },
  toolCalls: { colour: 167, mark: "▌" },
  toolResults: { colour: 37, mark: "▆" },
  unrecorded: { colour: 245, mark: "╱" },
};

/** The terminal that a report is drawn for. Captured text reaches it only through `line`, `wrap` and `table`. */
export class Screen {
  readonly width: number;
  readonly #hasColour: boolean;

  constructor(env: Environment) {
    this.width = Math.max(NARROWEST, Math.min(WIDEST, terminalWidth()));
    const isForced = !!env.FORCE_COLOR && env.FORCE_COLOR !== "0";
    this.#hasColour = !env.NO_COLOR && (isForced || (process.stdout.isTTY && env.TERM !== "dumb"));
  }

  bold(text: string): string {
    return this.#styled("1", text);
  }

  dim(text: string): string {
    return this.#styled("2", text);
  }

  warning(text: string): string {
    return this.#styled("33", text);
  }

  inColourOf(category: Category, text: string): string {
    return this.#styled(`38;5;${LOOKS[category].colour}`, text);
  }

  /** A category's sign in a legend or table, where full blocks would merge from line to line. */
  key(category: Category): string {
    return this.inColourOf(category, this.#hasColour && category !== "unrecorded" ? "■" : LOOKS[category].mark);
  }

  /** Draws cells of a bar in a category's colour. */
  swatch(category: Category, cells = 0): string {
    const mark = this.#hasColour && category !== "unrecorded" ? "█" : LOOKS[category].mark;
    return this.inColourOf(category, mark.repeat(cells));
  }

  /** Makes a text safe, and fits it on one line. */
  line(text: string, width = this.width): string {
    return cutToWidth(stripControlCodes(text).replace(/[\t\n]+/g, " "), width);
  }

  /** Makes a text safe, and breaks it between words or Chinese characters. A longer word, such as a path, stays whole. */
  wrap(text: string, width = this.width): string[] {
    const lines = [""];
    for (const word of stripControlCodes(text).match(/\s*(?:\p{Script=Han}[，。：；、）]?|[^\s\p{Script=Han}]+)/gu) ??
      []) {
      const longer = `${lines.at(-1)}${word.replace(/^\s+/, " ")}`.trimStart();
      if (stringWidth(longer) <= width || lines.at(-1) === "") lines[lines.length - 1] = longer;
      else lines.push(word.trimStart());
    }
    return lines;
  }

  heading(title: string, note = ""): string {
    const room = this.width - stringWidth(title) - 2;
    return note && room > 0 ? `${this.bold(title)}  ${this.dim(this.line(note, room))}` : this.bold(this.line(title));
  }

  /** A dim header and its rows. With `keys`, each row starts with its category's key. */
  table(columns: readonly TableColumn[], rows: readonly string[][], keys?: readonly Category[]): string[] {
    const width = this.width - (keys ? 2 : 0);
    const [header = "", ...lines] = renderTable(columns, rows, width)
      .split("\n")
      .map((line) => cutToWidth(line, width));
    const keyed = lines.map((line, at) => (keys?.[at] ? `${this.key(keys[at])} ${line}` : line));
    return [this.dim(keys ? `  ${header}` : header), ...keyed];
  }

  #styled(code: string, text: string): string {
    return this.#hasColour && text !== "" ? `\x1b[${code}m${text}\x1b[0m` : text;
  }
}

/** Blocks of lines, with an empty line between those that have any. */
export function joinBlocks(blocks: readonly (readonly string[])[]): string {
  return blocks
    .filter((block) => block.length > 0)
    .map((block) => block.join("\n"))
    .join("\n\n");
}
