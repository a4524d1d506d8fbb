// The last pass over a sheet: errors in full, then one line for each template, as far as a budget allows.
import { outliersOf } from "../outliers.ts";
import { clipLine } from "./clip.ts";
import { isField, showLabelled, showOwners } from "./context.ts";
import { foldIncidents, listDifferences } from "./incidents.ts";
import { measurementsOf } from "./scan.ts";
import { Severity } from "./severity.ts";
import type { Sheet } from "./sheet.ts";
import { withoutTime } from "./stamp.ts";
import { type Template, templatesOf } from "./templates.ts";

/** One line that may be shown, for itself and for the `members` that are like it. */
interface Entry extends Template {
  at: number;
  text: string;
}

/** Fewer lines than this are not folded into one. */
const MIN_FOLDED = 4;
const LAST_LINES = 3;
const MOST_COMMON = 15;
const LINES_AROUND_ERROR = 4;
const MAX_WITH_CONTEXT = 10;
const LISTED_VARIANTS = 8;
const MAX_ENTRY_CHARS = 240;
/** Warnings and suspect lines have budgets of their own, so that ordinary lines cannot crowd them out. */
const WARNING_CHARS = 4000;
const SUSPECT_CHARS = 2000;

/** As in "0 upgraded, 62 newly installed" and "added 176 packages". */
const TALLY = /\b\d+ [a-z ]{3,20}, \d+ [a-z]|\b\d+ packages\b/;
const MAX_TALLIES = 3;

const MAX_MEASUREMENTS = 8;
const MAX_OUTLYING_LINES = 3;

/** The lines of a template in which a number is far from its usual value. */
function outlyingLines(sheet: Sheet, members: readonly number[]): number[] {
  const count = Math.min(measurementsOf(sheet.line(members[0] ?? 0)).length, MAX_MEASUREMENTS);
  if (count === 0) return [];
  const columns = Array.from({ length: count }, () => new Float64Array(members.length));
  members.forEach((at, row) => {
    const numbers = measurementsOf(sheet.line(at));
    // Counted from the end, because the start of a line varies most in form.
    for (const column of columns) column[row] = numbers.pop() ?? Number.NaN;
  });
  const found = columns.map(outliersOf);
  const farthestFirst = new Set([...found.flatMap((each) => each.slice(0, 1)), ...found.flat()]);
  return [...farthestFirst].slice(0, MAX_OUTLYING_LINES).map((index) => members[index] ?? 0);
}

function foldNote(sheet: Sheet, { severity, members }: Template): string {
  const [first = "", ...others] = new Set(members.slice(0, 100).map((at) => withoutTime(sheet.line(at))));
  const values = severity === Severity.ordinary ? "" : listDifferences(first, others, LISTED_VARIANTS);
  return ` [+${members.length - 1} similar${values && `: ${values}`}]`;
}

function entriesOf(sheet: Sheet, { severity, members: all }: Template): Entry[] {
  const alone = (at: number): Entry => ({ severity, members: [at], at, text: sheet.line(at) });
  const members = all.filter((at) => sheet.isOpen(at));
  if (members.length < MIN_FOLDED) return members.map(alone);
  const outlying = outlyingLines(sheet, members);
  const usual = members.filter((at) => !outlying.includes(at));
  const at = usual[0] ?? 0;
  const text = clipLine(sheet.line(at), MAX_ENTRY_CHARS) + foldNote(sheet, { severity, members: usual });
  const standsOut = (line: number): Entry => ({ ...alone(line), severity: Severity.suspect });
  return [{ severity, members: usual, at, text }, ...outlying.map(standsOut)];
}

function commonest(entries: readonly Entry[], maxChars: number): Entry[] {
  const folded = entries.filter(({ members }) => members.length > 1);
  const picked: Entry[] = [];
  let left = maxChars;
  for (const entry of folded.sort((a, b) => b.members.length - a.members.length).slice(0, MOST_COMMON)) {
    left -= entry.text.length;
    if (left >= 0) picked.push(entry);
  }
  return picked;
}

/** First what surrounds an error, then totals, the commonest templates and the first line, then the rest from the end. */
function byImportance(entries: readonly Entry[], nearErrors: ReadonlySet<number>, commonChars: number): Set<Entry> {
  const fromEnd = entries.toSorted((a, b) => b.at - a.at);
  return new Set([
    ...fromEnd.filter(({ at }) => nearErrors.has(at)),
    ...fromEnd.filter(({ members, text }) => members.length === 1 && TALLY.test(text)).slice(0, MAX_TALLIES),
    ...commonest(entries, commonChars),
    ...fromEnd.slice(-1),
    ...fromEnd,
  ]);
}

function spend(sheet: Sheet, entries: Iterable<Entry>, budgetChars: number): void {
  let left = budgetChars;
  for (const { at, text, members } of entries) {
    const fits = text.length <= left;
    for (const member of members) if (sheet.isOpen(member)) fits ? sheet.hide(member) : sheet.skip(member);
    if (!fits) continue;
    sheet.show(at, text);
    left -= text.length;
  }
}

/** A tool's last words are usually its verdict. */
function showLastLines(sheet: Sheet): void {
  for (let at = sheet.length - 1, seen = 0; at >= 0 && seen < LAST_LINES; at--) {
    if (sheet.line(at) !== "") seen++;
    if (sheet.isOpen(at) && sheet.line(at) !== sheet.line(at + 1)) sheet.show(at);
  }
}

/** What a tool was doing when it went wrong is often said only by a line that looks like any other. */
function showContext(sheet: Sheet, incidents: readonly { at: number }[], templates: readonly Template[]): void {
  const rare = templates.filter(
    ({ severity, members }) => severity !== Severity.ordinary && members.length < MIN_FOLDED,
  );
  for (const at of rare.length <= MAX_WITH_CONTEXT ? rare.flatMap(({ members }) => members) : []) {
    showOwners(sheet, at);
    showLabelled(sheet, at);
  }
  for (const { at } of incidents.slice(0, MAX_WITH_CONTEXT)) if (sheet.isOpen(at - 1)) sheet.show(at - 1);
}

/** In a dump of many records, a field with an odd value is of no use without its record's name. */
function showOddRecords(sheet: Sheet, entries: readonly Entry[]): void {
  const odd = entries.filter(({ members, text }) => members.length === 1 && isField(text));
  if (odd.length <= MAX_WITH_CONTEXT) for (const { at } of odd) showOwners(sheet, at);
}

/** Settles every open line. `budgetFor` gives the characters that ordinary lines may take. */
export function foldLines(sheet: Sheet, budgetFor: (hasErrors: boolean) => number, suspectChars = SUSPECT_CHARS): void {
  const templates = templatesOf(sheet);
  const incidents = foldIncidents(sheet, templates);
  const nearErrors = new Set<number>();
  for (const { at, end } of incidents) {
    for (let step = 1; step <= LINES_AROUND_ERROR; step++) nearErrors.add(at - step).add(end + step - 1);
  }
  showContext(sheet, incidents, templates);
  showLastLines(sheet);
  const entries = templates.flatMap((template) => entriesOf(sheet, template));
  showOddRecords(sheet, entries);
  const budgetChars = budgetFor(incidents.length > 0);
  const floors = [
    [Severity.ordinary, 0],
    [Severity.suspect, suspectChars],
    [Severity.warning, WARNING_CHARS],
  ] as const;
  for (const [severity, floorChars] of floors) {
    const ofSeverity = entries.filter((entry) => entry.severity === severity);
    const chars = Math.max(budgetChars, floorChars);
    // Trouble that happened once must not be crowded out by trouble that is routine.
    const commonChars = severity === Severity.ordinary ? Infinity : chars / 2;
    spend(sheet, byImportance(ofSeverity, nearErrors, commonChars), chars);
  }
}
