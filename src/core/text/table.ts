import stringWidth from "fast-string-width";
import { stripControlCodes } from "./control-codes.ts";

export interface TableColumn {
  title: string;
  align?: "right";
  /** This column is cut when the table would be too wide. */
  shrinks?: boolean;
}

const GAP = "  ";
const NARROWEST_COLUMN = 8;

/** Pads to a width in terminal cells, of which a Chinese character takes two. */
export function padToWidth(text: string, width: number, align?: "right"): string {
  const padding = " ".repeat(Math.max(0, width - stringWidth(text)));
  return align === "right" ? padding + text : text + padding;
}

/** Cuts plain text to a width in terminal cells, ending in an ellipsis. */
export function cutToWidth(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  let kept = "";
  let used = 1;
  for (const character of text) {
    used += stringWidth(character);
    if (used > width) break;
    kept += character;
  }
  return `${kept}…`;
}

function columnWidths(columns: readonly TableColumn[], rows: readonly string[][], maxWidth: number): number[] {
  const widths = columns.map((_, at) => rows.reduce((widest, row) => Math.max(widest, stringWidth(row[at] ?? "")), 0));
  let excess = widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - maxWidth;
  return widths.map((width, at) => {
    const cut = columns[at]?.shrinks ? Math.max(0, Math.min(excess, width - NARROWEST_COLUMN)) : 0;
    excess -= cut;
    return width - cut;
  });
}

/** A header line and a line per row. Cells may hold captured text: it is made safe and kept on one line. */
export function renderTable(columns: readonly TableColumn[], rows: readonly string[][], maxWidth = Infinity): string {
  const lines = [columns.map((column) => column.title), ...rows].map((row) =>
    row.map((cell) => stripControlCodes(cell).replace(/[\t\n]+/g, " ")),
  );
  const widths = columnWidths(columns, lines, maxWidth);
  const renderLine = (cells: string[]): string =>
    widths.map((width, at) => padToWidth(cutToWidth(cells[at] ?? "", width), width, columns[at]?.align)).join(GAP);
  return lines.map((cells) => renderLine(cells).trimEnd()).join("\n");
}
