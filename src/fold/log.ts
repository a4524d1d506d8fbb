// The record's log: the user's words, and between them what the agent did and concluded. The older a part is, the
// less of it is shown, so that the log has a bounded size however long the session runs.
import { isSevere } from "../compress/lines/severity.ts";
import { firstBytes } from "../core/text/cut.ts";
import type { Entry, EntryOf } from "../hosts/api/conversation.ts";
import { type Archive, type Location, oneLine, subjectOf } from "./archive.ts";
import { type Block, defused, defusedNotice, type Tag } from "./record-format.ts";

/** A longer prompt is mostly a paste. */
const MAX_PROMPT_BYTES = 2000;
/** The newest pastes are shown whole within this, since they are often the plan being followed. */
const WHOLE_PASTES_BYTES = 8000;
const MAX_SUBJECT_BYTES = 130;
const MAX_OUTCOME_BYTES = 110;
const MAX_REMARK_BYTES = 240;
const GAP = "\n[…]\n";

/** From the newest back, each block may take `share` of the bytes that are left, and at least `minBytes`. */
interface Allowance {
  bytes: number;
  share: number;
  minBytes: number;
}

const REPLIES: Allowance = { bytes: 6000, share: 0.25, minBytes: 300 };
const REPORTS: Allowance = { bytes: 4000, share: 0.5, minBytes: 400 };
/** About a hundred. A session that polls a background task gets one on every turn. */
const NOTICES_BYTES = 48_000;
const STEPS_BYTES = 2200;
const OLDER_EDITS_BYTES = 1500;
const OPENING_CD = /^(\$ |)cd ([^\n;&]{1,300}?) ?(?:&&|;|\n)\s*/;
const EDIT_STEP = /^\S+ (?:edited|wrote) /;

export const isPaste = (text: string): boolean => Buffer.byteLength(text) > MAX_PROMPT_BYTES;

export const aboutLocation = (location: Location | undefined): string | undefined =>
  location && `${location.ref} lines ${location.lines}`;

/** The start and the end of a text: a reply opens with its finding, and closes with what it asks or proposes. */
export function startAndEnd(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  const end = Buffer.from(text)
    .subarray(-Math.floor(maxBytes / 3))
    .toString();
  const start = firstBytes(text, maxBytes - Buffer.byteLength(end) - GAP.length);
  return `${start.replace(/\s+\S{0,30}$/, "")}${GAP}${end.replace(/^\uFFFD+/, "").replace(/^\S{0,30}\s+/, "")}`;
}

function outcomeOf({ action, result }: EntryOf<"call">): string {
  if (!result.failed && (action.kind === "read" || action.kind === "edit")) return "";
  const lines = result.text.split("\n").filter((line) => /[\p{L}\p{N}]/u.test(line));
  const telling = (result.failed && lines.find(isSevere)) || lines.at(-1) || "";
  return ` → ${result.failed ? "FAILED " : ""}${oneLine(telling, MAX_OUTCOME_BYTES) || "no output"}`;
}

/** A reply that the user, or nobody, answered: the agent's last word in its turn. */
function endsTurn(entries: readonly Entry[], at: number): boolean {
  for (let next = at + 1; next < entries.length; next++) {
    if (entries[next]?.kind === "call") return entries[next]?.message !== entries[at]?.message;
    if (entries[next]?.kind === "prompt") return true;
  }
  return true;
}

function stepBlock(line: string, location: Location | undefined): Block {
  return { tag: "steps", about: location && `${location.ref}, by lines`, text: line };
}

function blockOfCall(call: EntryOf<"call">, location: Location | undefined, projectRoot: string): Block | undefined {
  const { action, result } = call;
  const about = aboutLocation(location);
  const subject = defused(oneLine(withoutRoot(subjectOf(call), projectRoot), MAX_SUBJECT_BYTES));
  if (action.kind === "todos") return undefined;
  if (action.kind === "question")
    return { tag: "answer", about: location?.isExact ? about : undefined, text: result.text };
  if (action.kind === "subagent") return { tag: "report", about, text: `${subject}\n${defused(result.text)}` };
  return stepBlock(`${location?.lines ?? "-"} ${subject}${defused(outcomeOf(call))}`, location);
}

function blockOf(
  entry: Entry,
  isConclusion: boolean,
  location: Location | undefined,
  projectRoot: string,
): Block | undefined {
  const about = aboutLocation(location);
  if (entry.kind === "call") return blockOfCall(entry, location, projectRoot);
  if (entry.kind === "prompt") {
    const needsRef = isPaste(entry.text) ? location?.isExact : entry.media.length > 0;
    return { tag: "user", about: needsRef ? about : undefined, text: entry.text || "[an image]" };
  }
  if (entry.kind === "reply") {
    const text = defused(entry.text);
    if (isConclusion) return { tag: "agent", about, text };
    // A long remark within a turn is mostly musing, and must not use up the room of the conclusions before it.
    if (Buffer.byteLength(text) > 2 * MAX_REMARK_BYTES)
      return { tag: "agent", about, text: startAndEnd(text, 2 * MAX_REMARK_BYTES) };
    return stepBlock(`said: ${oneLine(text, MAX_REMARK_BYTES)}`, location);
  }
  if (entry.kind !== "attachment") return undefined;
  // A short notice that opened a turn stays as a prompt does, or the turn would have no cause.
  if (entry.opensTurn && !isPaste(entry.text)) return { tag: "notice", text: defusedNotice(entry.text) };
  return entry.role === "report" ? { tag: "report", about, text: defused(entry.text) } : undefined;
}

export function logOf(entries: readonly Entry[], { locations }: Archive, projectRoot: string): Block[] {
  const blocks: Block[] = [];
  entries.forEach((entry, at) => {
    const block = blockOf(entry, entry.kind === "reply" && endsTurn(entries, at), locations.get(entry), projectRoot);
    if (!block) return;
    const previous = blocks.at(-1);
    if (block.tag === "steps") block.text = withoutRoot(block.text, projectRoot);
    if (block.tag === "steps" && previous?.tag === "steps" && previous.about === block.about) {
      previous.text += `\n${block.text}`;
    } else blocks.push(block);
  });
  return blocks;
}

/** Agents spell out the project's folder in every path and open commands with a `cd` to it, which fills a short line. */
export function withoutRoot(text: string, projectRoot: string): string {
  if (projectRoot.length <= 1) return text;
  return text
    .replace(OPENING_CD, (cd, start, folder) => (folder.replace(/["']/g, "") === projectRoot ? start : cd))
    .replaceAll(`${projectRoot}/`, "")
    .replaceAll(`${projectRoot}\\`, "");
}

type Fit = (block: Block) => string;

function shortening({ bytes, share, minBytes }: Allowance, scale: number): Fit {
  let bytesLeft = bytes * scale;
  return ({ text, about = "" }) => {
    if (bytesLeft < minBytes) return "";
    const shown = startAndEnd(text, Math.max(minBytes, Math.floor(bytesLeft * share)));
    bytesLeft -= Buffer.byteLength(shown) + about.length;
    return shown;
  };
}

function newestWhole(maxBytes: number): Fit {
  let bytesLeft = maxBytes;
  return ({ text }) => {
    bytesLeft -= Buffer.byteLength(text);
    return bytesLeft >= 0 ? text : "";
  };
}

/** The newest steps, and before them only the edits, each with the remark that gave its reason. */
function newestSteps(scale: number): Fit {
  const bytesLeft = { all: STEPS_BYTES * scale, edits: OLDER_EDITS_BYTES * scale };
  const fits = (allowance: keyof typeof bytesLeft, line: string): boolean => {
    bytesLeft[allowance] -= Buffer.byteLength(line) + 1;
    return bytesLeft[allowance] >= 0;
  };
  return ({ text }) => {
    const lines = text.split("\n").reverse();
    const isReason = (at: number): boolean =>
      lines[at]?.startsWith("said: ") === true && EDIT_STEP.test(lines[at - 1] ?? "");
    const isKept = (line: string, at: number): boolean =>
      fits("all", line) || ((isReason(at) || isReason(at + 1)) && fits("edits", line));
    return lines.filter(isKept).reverse().join("\n");
  };
}

/** A paste is cut only if all of it is stored, which `about` shows. A prompt is never dropped. */
function cuttingPastes(): Fit {
  let bytesLeft = WHOLE_PASTES_BYTES;
  return ({ text, about }) => {
    const bytes = Buffer.byteLength(text);
    if (bytes <= MAX_PROMPT_BYTES || !about) return text;
    if (bytes > bytesLeft) return startAndEnd(text, MAX_PROMPT_BYTES);
    bytesLeft -= bytes;
    return text;
  };
}

/** Fits the log, older folds' blocks included, into its allowances. `scale` widens them. */
export function fitLog(blocks: readonly Block[], scale: number): Block[] {
  const pastes = cuttingPastes();
  const fits: Partial<Record<Tag, Fit>> = {
    user: pastes,
    notice: newestWhole(NOTICES_BYTES),
    answer: pastes,
    agent: shortening(REPLIES, scale),
    report: shortening(REPORTS, scale),
    steps: newestSteps(scale),
  };
  const newestFirst = blocks.toReversed().map((block) => ({ ...block, text: fits[block.tag]?.(block) ?? "" }));
  return newestFirst.filter(({ text }) => text !== "").reverse();
}
