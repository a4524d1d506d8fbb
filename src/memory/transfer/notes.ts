/** Markdown notes such as MEMORY.md and USER.md. */
import { Lexer, type MarkedToken, type Tokens } from "marked";
import { stripControlCodes } from "../../core/text/control-codes.ts";
import type { Memory } from "../records.ts";

const FRONT_MATTER = /^---\n(?:[\w-]+:.*\n|[ \t]+.*\n)+---\n/;
/** The sign with which Hermes separates its entries. */
const SEPARATOR = /^ *§ *$/gm;
/** Bullets that people type and Markdown does not know. */
const TYPED_BULLET = /^ ?(?:• +|\d{1,3}、)/gm;
const BULLET = /^\s*(?:[-*+]|\d+[.)])\s*(?:\[[ xX]\] +)?/;
const COMMENT = /<!--[\s\S]*?-->/g;
/** What `blocksOf` and `renderNotes` have escaped. */
const ESCAPED_TAG = /^( *)\\<|\\<(?=!--)/gm;
/** Such a word turns what stands under it into its opposite. */
const FORBIDS = new RegExp(
  [
    /\b(?:not?|never|none|nothing|cannot|donts?|avoid\w*|refrain|forbid\w*|prohibit\w*|disallow\w*|banned)\b|n['’]ts?\b/,
    /\b(?:deprecated|obsolete|anti-?patterns?|mistakes|pitfalls|bad|wrong|off.limits|away from|stop)\b/,
    /[不禁勿]|别[用做]|避免|杜绝|[废弃][弃用]|反模式|反例|错误做法/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);
const POINTS_AHEAD = /\b(?:following|follows|below)\b|以下|下列|如下|下面|下述|[:：][*_]*$/i;
const ENDS_CLAUSE = /[.!?:。！？：][*_]*$/;
const ENDS_SENTENCE = /[.!?。！？][*_]*$/;
const ENDS_WITH_COLON = /[:：][*_]*$/;
const BETWEEN_SENTENCES = /(?<=[.!?])\s+|(?<=[。！？])/;
const MAX_LEAD_CHARACTERS = 200;

function blocksOf(markdown: string): MarkedToken[] {
  return (new Lexer().blockTokens(markdown) as MarkedToken[]).flatMap((block) => {
    if (block.type === "space") return [];
    if (block.type !== "html") return [block];
    // A block of HTML takes in the lines after it, and a comment that is never closed all the rest. Notes may be there.
    const rest = block.raw.replace(COMMENT, "").replace(/^\s*<\/?[a-z][^<>]*>$/gim, "");
    return blocksOf(rest.replace(/^( *)</gm, "$1\\<"));
  });
}

/** Changes each comment of a text. What looks like one inside code is none. */
function mapComments(text: string, change: (comment: string) => string): string {
  if (!text.includes("<!--")) return text;
  const pieces = Lexer.lexInline(text).map(({ type, raw }) =>
    type === "html" && raw.startsWith("<!--") ? change(raw) : raw,
  );
  return pieces.join("");
}

const plain = (text: string): string =>
  mapComments(text, () => "")
    .replace(ESCAPED_TAG, "$1<")
    .trim();
const labelOf = (text: string): string =>
  plain(text)
    .replace(/^(\*\*|__)(.*)\1([:：]?)$/s, "$2$3")
    .replace(/[:：]$/, "");

/** The item as written, less its bullet and the indent under it. */
function itemText({ raw }: Tokens.ListItem): string {
  const indent = /^\s*\S+ */.exec(raw)?.[0].length ?? 0;
  return plain(raw.replace(BULLET, "").replace(new RegExp(`\n {1,${indent}}`, "g"), "\n"));
}

const forbidsWhatFollows = (text: string): boolean => FORBIDS.test(text) && POINTS_AHEAD.test(text);

/** Items may be typed without bullets, a paragraph each. A whole sentence or a label is then the next note. */
function continuesItems(block: MarkedToken, next: MarkedToken | undefined): boolean {
  if (block.type === "list") return next?.type === "list";
  return block.type === "paragraph" && next?.type === "paragraph" && !ENDS_CLAUSE.test(next.text);
}

/** The text of a paragraph or quotation that stands above items. */
function leadingProse(block: MarkedToken, next: MarkedToken | undefined): string | undefined {
  if (block.type !== "paragraph" && block.type !== "blockquote") return undefined;
  const isAboveItems = next?.type === "list" || (next?.type === "paragraph" && forbidsWhatFollows(block.text));
  return isAboveItems ? block.text : undefined;
}

/**
 * Of a long paragraph, only the sentences that may change what the items mean. A whole sentence may be a note of its
 * own, so it stays above its item as written: with a colon, "Never force-push." would forbid the items.
 */
function leadOf(text: string): string {
  const sentences = text.split(BETWEEN_SENTENCES).filter(Boolean);
  const key = sentences.filter((sentence, at) => at === sentences.length - 1 || FORBIDS.test(sentence));
  const lead = labelOf(text.length > MAX_LEAD_CHARACTERS ? key.join(" ") : text);
  return ENDS_SENTENCE.test(lead) && !POINTS_AHEAD.test(lead) ? `${lead}\n- ` : `${lead.replace(/[.。]$/, "")}: `;
}

function normalised(markdown: string): string {
  return stripControlCodes(markdown.replace(/\r\n?/g, "\n"))
    .replace(/[\u00a0\u3000]/g, " ")
    .replace(FRONT_MATTER, "")
    .replace(SEPARATOR, "\n***\n")
    .replace(TYPED_BULLET, "- ");
}

/** Dashes under a line make it a heading, but unless a list follows they are meant as a rule between notes. */
function isHeading(block: MarkedToken, next: MarkedToken | undefined): block is Tokens.Heading {
  return block.type === "heading" && (!/\n *-+\s*$/.test(block.raw) || next?.type === "list");
}

/** The document's own title, which says nothing about a note. */
function titleOf(blocks: readonly MarkedToken[]): MarkedToken | undefined {
  const [first, second] = blocks.filter(
    (block): block is Tokens.Heading => block.type === "heading" && block.depth === 1,
  );
  return first && !second && !FORBIDS.test(first.text) && !ENDS_WITH_COLON.test(first.text) ? first : undefined;
}

function textsOf(block: MarkedToken): string[] {
  if (block.type === "list") return block.items.map(itemText);
  return block.type === "hr" ? [] : [plain(block.type === "heading" ? block.text : block.raw)];
}

/**
 * One note for each top-level list item or paragraph, with what is indented or fenced below it, under its headings.
 * The paragraph above a list leads each of its items, since no list of words could tell every way of saying "do not".
 */
export function splitNotes(markdown: string): string[] {
  const blocks = blocksOf(normalised(markdown));
  const title = titleOf(blocks);
  const notes: string[] = [];
  const headings: string[] = [];
  let leads: string[] = [];
  let followsNote = false;
  const add = (text: string): number => notes.push([...headings.filter(Boolean), leads.join("") + text].join(": "));
  for (const [at, block] of blocks.entries()) {
    const next = blocks[at + 1];
    const prose = leadingProse(block, next);
    if (isHeading(block, next)) {
      headings.length = block.depth - 1;
      headings.push(block === title ? "" : labelOf(block.text));
      [leads, followsNote] = [[], false];
    } else if (prose) {
      if (prose.length > MAX_LEAD_CHARACTERS) add(plain(block.raw));
      leads.push(leadOf(prose));
    } else if (block.type === "code" && followsNote) {
      notes.push(`${notes.pop()}\n${block.raw.trim()}`);
    } else {
      const texts = textsOf(block).filter(Boolean);
      texts.forEach(add);
      followsNote = texts.length > 0;
      if (!continuesItems(block, next)) leads = [];
    }
  }
  return notes;
}

/** Written so that `splitNotes` gives the same texts back. */
export function renderNotes(title: string, memories: Memory[]): string {
  const items = memories.map(
    ({ text }) => `- ${mapComments(text, (comment) => `\\${comment}`).replaceAll("\n", "\n  ")}`,
  );
  // A title that forbids something would be read as part of every note.
  return [`# ${FORBIDS.test(title) ? "Memories" : title}`, "", ...items].join("\n");
}
