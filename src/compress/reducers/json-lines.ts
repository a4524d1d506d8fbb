import { foldStrayLines } from "../lines/stray.ts";
import { counted } from "../marker.ts";
import type { Row } from "../rows/columns.ts";
import { parseJson, rowOf } from "../rows/json-tree.ts";
import { rowsByTemplate, summariseRows } from "../rows/summary.ts";
import { type Digest, type Reducer, type Source, shareOf } from "./reducer.ts";

const RECORD_START = /^(?:\{ ?|\[)"/;
const WHOLE_ROWS = 30;
const MIN_RECORD_SHARE = 0.6;

function reduce({ lines, rule }: Source): Digest | undefined {
  if (shareOf(lines, (line) => RECORD_START.test(line)) < MIN_RECORD_SHARE) return undefined;
  const rows: Row[] = [];
  const records: string[] = [];
  const stray: string[] = [];
  for (const line of lines) {
    const record = RECORD_START.test(line) ? parseJson(line) : undefined;
    (record ? records : stray).push(line);
    if (record) rows.push(rowOf(record));
  }
  const isLong = rows.length > (rule.limits?.rows ?? WHOLE_ROWS);
  const written = (at: number): string => records[at] ?? "";
  const summary = rowsByTemplate(rows, rule) ?? (isLong ? summariseRows({ rows, written }, rule) : undefined);
  if (!summary) return undefined;
  return { lines: [...summary, ...foldStrayLines(stray)], hidden: `${counted(rows.length, "JSON line")} summarised` };
}

export const jsonLines: Reducer = { name: "json-lines", isHeavy: true, reduce };
