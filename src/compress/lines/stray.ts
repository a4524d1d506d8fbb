import { BUDGET_CHARS } from "./budgets.ts";
import { foldLines } from "./fold.ts";
import { Sheet } from "./sheet.ts";
import { skipForeignFrames } from "./stack.ts";

/** The lines that a reducer found among its own, such as errors and totals. A few stay as they are. */
export function foldStrayLines(lines: readonly string[]): string[] {
  const sheet = new Sheet(lines);
  skipForeignFrames(sheet);
  foldLines(sheet, () => BUDGET_CHARS.partlyExplained);
  return sheet.render();
}
