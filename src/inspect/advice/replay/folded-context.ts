// A conversation's history as it would have been with folds, and what the agent would have had to look up.

import { callsIn, spelledOut, textOf, tokensOfBytes } from "../../../fold/entries.ts";
import type { Fold } from "../../../fold/fold.ts";
import { OTHER } from "../../../hosts/api/actions.ts";
import type { Entry, EntryOf } from "../../../hosts/api/conversation.ts";
import type { Item } from "../../../hosts/api/timeline.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";

const WORD = /\w[\w.-]{6,}\w/g;
/** An underscore, a dot, a digit or an inner capital tells an identifier or a file's name from prose. */
const CODE_LIKE = /[_.\d]|[a-z-][A-Z]/;
const MIN_QUOTED_LINE_CHARS = 20;
/** What a look-up shows on each side: a search hit for a name, and most of a file for text to be edited. */
const MARGIN_CHARS = { name: 220, quote: 12_000 };

export interface SizedEntry {
  entry: Entry;
  /** The recorded items behind the entry. A record and a look-up have none. */
  items: readonly Item[];
  tokens: number;
}

const namesIn = (text: string): string[] => (text.match(WORD) ?? []).filter((word) => CODE_LIKE.test(word));

function linesQuotedBy({ action }: EntryOf<"call">): string[] {
  if (action.kind !== "edit") return [];
  return (action.oldTexts[0] ?? "")
    .split("\n")
    .map((line) => line.trim())
    .filter(({ length }) => length >= MIN_QUOTED_LINE_CHARS);
}

export class FoldedContext {
  #sized: (SizedEntry & { text: string })[] = [];
  readonly #foldedTexts: string[] = [];
  readonly #foldedNames = new Map<string, string>();
  readonly #foldedItems = new Set<number>();

  get entries(): Entry[] {
    return this.#sized.map(({ entry }) => entry);
  }

  get tokens(): number {
    return sumOf(this.#sized, ({ tokens }) => tokens);
  }

  /** A host may be unable to keep a result's image through a fold. */
  hasResultImage(entries: readonly Entry[]): boolean {
    return this.#sized.some(
      ({ entry, items }) => entry.kind === "call" && items.some(({ images }) => images) && entries.includes(entry),
    );
  }

  add(sized: SizedEntry): void {
    this.#sized.push({ ...sized, text: textOf(sized.entry) });
  }

  remove(hasLeft: (item: Item) => boolean): void {
    this.#sized = this.#sized.filter(({ items }) => !items.some(hasLeft));
  }

  wasFolded(itemId: number): boolean {
    return this.#foldedItems.has(itemId);
  }

  tokensAfter(fold: Fold): number {
    return sumOf(this.#entriesAfter(fold), ({ tokens }) => tokens);
  }

  apply(fold: Fold): void {
    const after = this.#entriesAfter(fold);
    const staying = new Set(after);
    for (const { text, items } of this.#sized.filter((sized) => !staying.has(sized))) {
      this.#foldedTexts.push(text);
      for (const name of namesIn(text)) this.#foldedNames.set(name, text);
      for (const { id } of items) this.#foldedItems.add(id);
    }
    this.#sized = after;
  }

  /** Fetches the names and quoted lines that a reply uses and only folded text holds. Returns the calls that took. */
  lookUpFor(reply: readonly Entry[], message: number): number {
    if (this.#foldedTexts.length === 0) return 0;
    const before = this.#sized.length;
    for (const call of callsIn(reply)) {
      for (const line of linesQuotedBy(call)) {
        if (this.#shows(line)) break;
        const source = this.#foldedTexts.findLast((text) => text.includes(line));
        if (source === undefined) continue;
        this.#fetch(source, line, MARGIN_CHARS.quote, message);
        break;
      }
      for (const name of namesIn(spelledOut(Object.values(call.input)))) {
        const source = this.#foldedNames.get(name);
        if (source !== undefined && !this.#shows(name)) this.#fetch(source, name, MARGIN_CHARS.name, message);
      }
    }
    return this.#sized.length - before;
  }

  /** A record and a look-up are made of calls' text, so they are sized at the rate that the provider counted for that. */
  #tokensIn(text: string): number {
    const bytes = Buffer.byteLength(text);
    const calls = this.#sized.filter(
      ({ entry, items }) => entry.kind === "call" && items.length > 0 && !items.some(({ images }) => images),
    );
    const callBytes = sumOf(calls, (call) => Buffer.byteLength(call.text));
    if (callBytes < bytes) return tokensOfBytes(bytes);
    return Math.round((bytes * sumOf(calls, ({ tokens }) => tokens)) / callBytes);
  }

  #shows(wanted: string): boolean {
    return this.#sized.some(({ text }) => text.includes(wanted));
  }

  #fetch(source: string, wanted: string, marginChars: number, message: number): void {
    const at = source.indexOf(wanted);
    const text = source.slice(Math.max(0, at - marginChars), at + wanted.length + marginChars);
    const result = { text, failed: false, media: [] };
    const input = { query: wanted };
    const entry: Entry = { kind: "call", message, id: "", name: "ctx_search", input, action: OTHER, result };
    this.add({ entry, items: [], tokens: this.#tokensIn(text) });
  }

  #entriesAfter({ pinned, record, kept, newest }: Fold): (SizedEntry & { text: string })[] {
    const byEntry = new Map(this.#sized.map((sized) => [sized.entry, sized]));
    const withSize = (entry: Entry): SizedEntry & { text: string } => {
      const text = byEntry.get(entry)?.text ?? textOf(entry);
      return byEntry.get(entry) ?? { entry, text, items: [], tokens: this.#tokensIn(text) };
    };
    return [...pinned, { kind: "record", message: -1, text: record } as const, ...kept, ...newest].map(withSize);
  }
}
