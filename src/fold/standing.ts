// The parts of the record that say where the work stands, and what steers it. Each starts from the last record's.

import type { Entry, EntryOf } from "../hosts/api/conversation.ts";
import { outlineOf } from "../keep-out/gate/outline.ts";
import { type Archive, oneLine } from "./archive.ts";
import { callsIn, pathsOf } from "./entries.ts";
import { filesByUse } from "./keep.ts";
import { fitting } from "./lines.ts";
import { aboutLocation, startAndEnd, withoutRoot } from "./log.ts";
import { lastOutcomes, type Run } from "./outcomes.ts";
import { type Block, blocksTagged, defused, linesTagged } from "./record-format.ts";

/** The newest of each kind stay whole within these. Claude Code's own summary keeps less of a skill. */
const GUIDANCE_BYTES = { skill: 80_000, instructions: 40_000, hook: 12_000, recap: 32_000 } as const;
const MAX_GUIDANCE_POINTERS = 10;
const POINTER_BYTES = 300;
const MAX_PLAN_BYTES = 6000;
const MAX_TODOS_BYTES = 3000;
const MAX_TODO_BYTES = 200;
const FILE_LIST_BYTES = { changed: 2000, read: 700 };
const MAX_OUTLINES_BYTES = 1500;
const LINE_NUMBER = /^ *(\d+)(?:\t|→|: )/;

export interface Sources {
  /** The blocks of the last record. */
  inherited: readonly Block[];
  /** The entries that the record stands for. */
  older: readonly Entry[];
  /** The whole conversation. */
  entries: readonly Entry[];
  archive: Archive;
  projectRoot: string;
}

const succeeded = (entries: readonly Entry[]): EntryOf<"call">[] =>
  callsIn(entries).filter(({ result }) => !result.failed);

const firstThatFit = (lines: Iterable<string>, maxBytes: number): string =>
  fitting(lines, maxBytes, (line) => line).join("\n");

/** Skills, instruction files and hook context, once each. One that no longer fits shrinks to a pointer. */
function guidance({ inherited, older, entries, archive }: Sources, tag: keyof typeof GUIDANCE_BYTES): Block[] {
  const isOfKind = (entry: Entry): entry is EntryOf<"attachment"> => entry.kind === "attachment" && entry.role === tag;
  const added = older
    .filter(isOfKind)
    .map((entry) => ({ tag, about: aboutLocation(archive.locations.get(entry)), text: entry.text }));
  const isOlder = new Set(older);
  const seen = new Set(entries.flatMap((entry) => (isOfKind(entry) && !isOlder.has(entry) ? entry.text : [])));
  const blocks: Block[] = [];
  let bytesLeft: number = GUIDANCE_BYTES[tag];
  let pointersLeft = MAX_GUIDANCE_POINTERS;
  for (const block of [...blocksTagged(inherited, tag), ...added].reverse()) {
    if (seen.has(block.text)) continue;
    seen.add(block.text);
    const bytes = Buffer.byteLength(block.text) + (block.about?.length ?? 0);
    if (bytes <= bytesLeft) {
      bytesLeft -= bytes;
      blocks.unshift(block);
    } else if (pointersLeft-- > 0) blocks.unshift({ ...block, text: startAndEnd(block.text, POINTER_BYTES) });
  }
  return blocks;
}

function plan({ inherited, older, archive }: Sources): Block[] {
  const call = succeeded(older).findLast(({ action }) => action.kind === "plan");
  if (call?.action.kind !== "plan") return blocksTagged(inherited, "plan");
  const text = startAndEnd(defused(call.action.text), MAX_PLAN_BYTES);
  return [{ tag: "plan", about: aboutLocation(archive.locations.get(call)), text }];
}

function openTodos({ inherited, older }: Sources): Block {
  const idOf = (line: string): string => line.slice(1, line.indexOf(" "));
  const open = new Map(linesTagged(inherited, "todos").map((line) => [idOf(line), line]));
  for (const { action } of succeeded(older)) {
    if (action.kind !== "todos") continue;
    if (action.isWholeList) open.clear();
    for (const { id, text, isOpen } of action.todos) {
      if (isOpen === false) open.delete(id);
      else if (text) open.set(id, `#${id} ${defused(oneLine(text, MAX_TODO_BYTES))}`);
    }
  }
  return { tag: "todos", about: "still open", text: firstThatFit(open.values(), MAX_TODOS_BYTES) };
}

function fileList({ inherited, older, projectRoot }: Sources, tag: "changed" | "read"): Block {
  const calls = succeeded(older).filter(({ action }) => action.kind === (tag === "read" ? "read" : "edit"));
  const paths = calls.flatMap(pathsOf).map((path) => defused(oneLine(withoutRoot(path, projectRoot), MAX_TODO_BYTES)));
  const text = firstThatFit(new Set([...paths.reverse(), ...linesTagged(inherited, tag)]), FILE_LIST_BYTES[tag]);
  return { tag, about: "files, latest first", text };
}

export const runsIn = (entries: readonly Entry[]): Run[] =>
  callsIn(entries).flatMap(({ action, result }) =>
    action.kind === "shell" ? { command: action.command, failed: result.failed, output: () => result.text } : [],
  );

/** Over the whole conversation, so that a check which has passed since is not listed as failing. */
function checks({ entries, projectRoot }: Sources): Block {
  const runs = runsIn(entries).map((run) => ({ ...run, command: withoutRoot(run.command, projectRoot) }));
  const lines = lastOutcomes(runs, "checks").map(({ command, result }) => `${command} → ${result}`);
  return { tag: "checks", about: "as they last ran", text: defused(lines.join("\n")) };
}

/** A read's text, with each line at its own number. */
function linesOfFile({ result }: EntryOf<"call">): string[] {
  const shown = result.text.split("\n");
  const skipped = Math.min(100_000, Number(LINE_NUMBER.exec(result.text)?.[1] ?? 1) - 1);
  return [...Array<string>(Math.max(0, skipped)).fill(""), ...shown.map((line) => line.replace(LINE_NUMBER, ""))];
}

/** Outlines of the files that the agent keeps returning to, from the longest read of each that is being removed. */
function outlines({ inherited, older, entries, archive, projectRoot }: Sources): Block[] {
  const used = callsIn(entries).flatMap(pathsOf);
  const reads = succeeded(older).filter((call) => call.action.kind === "read" && archive.locations.has(call));
  const earlier = new Map(blocksTagged(inherited, "outline").map((block) => [block.about, block]));
  const blocks = filesByUse(entries).flatMap((path): Block[] => {
    const about = `of ${defused(oneLine(withoutRoot(path, projectRoot), MAX_TODO_BYTES))}, as last read`;
    const [read] = reads
      .filter((call) => pathsOf(call)[0] === path)
      .sort((a, b) => b.result.text.length - a.result.text.length);
    const isReturnedTo = used.indexOf(path) !== used.lastIndexOf(path);
    const text =
      read && isReturnedTo ? defused(outlineOf(path, linesOfFile(read)).join("\n")) : earlier.get(about)?.text;
    // One heading alone outlines nothing.
    return text?.includes("\n")
      ? [{ tag: "outline", about, text: firstThatFit(text.split("\n"), MAX_OUTLINES_BYTES / 2) }]
      : [];
  });
  return fitting(blocks, MAX_OUTLINES_BYTES, ({ about, text }) => about + text);
}

/** The part that a handoff needs too. */
export const progressBlocks = (sources: Sources): Block[] => [
  ...plan(sources),
  fileList(sources, "changed"),
  openTodos(sources),
];

export function standingBlocks(sources: Sources): Block[] {
  return [
    ...guidance(sources, "recap"),
    ...guidance(sources, "instructions"),
    ...guidance(sources, "skill"),
    ...guidance(sources, "hook"),
    ...outlines(sources),
    ...progressBlocks(sources),
    fileList(sources, "read"),
    checks(sources),
  ];
}
