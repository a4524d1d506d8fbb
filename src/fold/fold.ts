// A fold: the old part of a conversation becomes a short record, and documents that hold all of it. It is pure, so
// the same conversation gives the same bytes. The caller stores the archive before it uses the record.
import type { Entry, FoldedConversation } from "../hosts/api/conversation.ts";
import { type Archive, archiveOf } from "./archive.ts";
import { callsIn, mediaOf, pathsOf, textOf, tokensOf, tokensOfBytes } from "./entries.ts";
import { NEWEST_WORK_BYTES, promptsWithMedia, scaleAt, startOfNewestWork } from "./keep.ts";
import { fitLog, logOf } from "./log.ts";
import { likeliestNames } from "./names.ts";
import { type Block, blocksTagged, linesTagged, parseRecord, renderRecord } from "./record-format.ts";
import { standingBlocks } from "./standing.ts";

const NAMES_BYTES = 14_000;
/** Each archive holds the record before it, so the older ones are reached through these. */
const MAX_LISTED_REFS = 12;

export interface FoldOptions {
  /** Paths below it are shown relative to it. */
  projectRoot: string;
  /** See `FoldSchedule.caution`. */
  caution?: number;
  /** Gives an entry's text as it may be stored. By default that is all of it. */
  redact?(text: string, entry: Entry): string;
}

export interface Fold extends FoldedConversation {
  archive: Archive;
  /** Files whose text has left. Reading one again counts as a look-up. */
  foldedPaths: string[];
  /** The estimated size of what the conversation becomes. */
  tokens: number;
  /** The part of `tokens` by which the newest work exceeds its usual size. */
  surplusTokens: number;
}

/** A provider accepts thinking only after the exact history that it was made in, so none can stay. */
const canStay = ({ kind }: Entry): boolean => kind !== "thinking";

const isPinned = (entry: Entry): boolean => entry.kind === "prompt" && entry.isPinned === true;

function storedBlock(inherited: readonly Block[], { parts }: Archive): Block {
  const refs = new Set([...linesTagged(inherited, "stored"), ...parts.map(({ ref }) => ref)]);
  const text = [...refs].slice(-MAX_LISTED_REFS).join("\n");
  return { tag: "stored", about: "all that was folded, oldest first", text };
}

/** The prompts that the last fold kept for their images follow its record, and are in its log already. */
function withoutLogged(older: readonly Entry[], inherited: readonly Block[]): Entry[] {
  const count = Number.parseInt(blocksTagged(inherited, "kept")[0]?.text ?? "0", 10);
  const afterRecord = older.slice(older.findLastIndex(({ kind }) => kind === "record") + 1);
  const logged = new Set<Entry>(afterRecord.filter(({ kind }) => kind === "prompt").slice(0, count));
  return older.filter((entry) => !logged.has(entry));
}

function keptBlock({ length }: readonly Entry[]): Block {
  const text = `${length} of the prompts above come next again, with their images. The newest work follows them.`;
  return { tag: "kept", text: length > 0 ? text : "" };
}

/** Undefined when all of the conversation is its newest work, and it has no thinking to remove. */
export function foldConversation(entries: readonly Entry[], options: FoldOptions): Fold | undefined {
  const { projectRoot, caution = 0, redact = (text) => text } = options;
  const scale = scaleAt(caution);
  const start = startOfNewestWork(entries, caution);
  const older = entries.slice(0, start).filter((entry) => !isPinned(entry));
  if (!older.some(({ kind }) => kind === "call" || kind === "reply") && entries.every(canStay)) return undefined;

  const pinned = entries.slice(0, start).filter(isPinned);
  const staying = new Set(promptsWithMedia(entries));
  const kept = older.filter((entry) => staying.has(entry));
  const newest = entries.slice(start).filter(canStay);
  // Images are stored even if their entry stays, since not every host can keep them.
  const withMedia = newest.filter((entry) => mediaOf(entry).length > 0);
  const evicted = entries.slice(start).filter((entry) => !canStay(entry));
  const archive = archiveOf([...older, ...evicted, ...withMedia], redact);

  const inherited = older.flatMap((entry) => (entry.kind === "record" ? parseRecord(entry.text) : []));
  const unlogged = withoutLogged(older, inherited);
  const log = [
    ...blocksTagged(inherited, "user", "answer", "notice", "agent", "report", "steps"),
    ...logOf(unlogged, archive, projectRoot),
  ];
  const standing = standingBlocks({ inherited, older, entries, archive, projectRoot });
  const blocks = [storedBlock(inherited, archive), ...fitLog(log, scale), ...standing, keptBlock(kept)];
  const whole = [...pinned, ...kept, ...newest];
  const shown = [...blocks.map(({ text }) => text), ...whole.map(textOf)].join("\n");
  const inheritedNames = linesTagged(inherited, "names").flatMap((line) => line.split(" "));
  const names = likeliestNames(entries, inheritedNames, shown, NAMES_BYTES * scale);
  const record = renderRecord([
    ...blocks,
    { tag: "names", about: "that came up, to search for", text: names.join(" ") },
  ]);

  const shownPaths = new Set(callsIn(whole).flatMap(pathsOf));
  return {
    pinned,
    record,
    kept,
    newest,
    archive,
    foldedPaths: [...new Set(callsIn(older).flatMap(pathsOf))].filter((path) => !shownPaths.has(path)),
    tokens: tokensOf(whole) + tokensOfBytes(Buffer.byteLength(record)),
    surplusTokens: Math.max(0, tokensOf(newest) - 1.5 * tokensOfBytes(NEWEST_WORK_BYTES * scale)),
  };
}
