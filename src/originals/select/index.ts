import type { Original } from "../read.ts";
import { type Line, linesOf, linesWithin } from "./lines.ts";

/** A part of an original. They combine in this order: the values at `path`, their `lines`, and of those the hits. */
export interface Selection {
  path?: string;
  lines?: string;
  grep?: string;
}

function* textOf(lines: Iterable<Line>): Generator<string> {
  for (const { text } of lines) yield text;
}

/** The selected text, in pieces that are read as they are needed. */
export async function select(original: Original, { path, lines, grep }: Selection): Promise<Iterable<string>> {
  const text = path ? (await import("./path.ts")).valuesAt(original, path) : original.text();
  if (!lines && !grep) return text;
  const chosen = lines ? linesWithin(linesOf(text), lines) : linesOf(text);
  return grep ? (await import("./grep.ts")).grepLines(chosen, grep) : textOf(chosen);
}
