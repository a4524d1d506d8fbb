// A repair keeps the damaged file, which may hold rows that it could not save. SQLite cannot edit that file, so
// forgotten words are overwritten byte by byte, and everything else stays where it was.
import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { damagedCopiesOf } from "../../core/store/damaged.ts";
import type { Database, SqlValue } from "../../core/store/driver.ts";
import { searchTerms } from "../../core/text/terms.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { indexTerms } from "../recall/terms.ts";

const MIN_BYTES = 4;
/** A page may end anywhere in a text, so each stretch of this length is sought by itself. */
const STRETCH_BYTES = 12;
const WORD = /[\p{L}\p{N}]+/gu;
const BLANK = " ";
/** No tool opens a file that lacks it. */
const SIGNATURE = "SQLite format 3";

/** Byte strings, each as Latin-1, under their first four bytes. */
type Fragments = Map<number, Set<string>>;

function fragmentsOf(texts: readonly string[]): Fragments {
  const fragments: Fragments = new Map();
  const add = (text: string, shortest: number): void => {
    const bytes = Buffer.from(text);
    for (let at = 0; bytes.length - at >= Math.max(MIN_BYTES, Math.min(shortest, bytes.length)); at++) {
      const key = bytes.readInt32LE(at);
      fragments.set(key, (fragments.get(key) ?? new Set()).add(bytes.toString("latin1", at, at + STRETCH_BYTES)));
    }
  };
  for (const text of texts) {
    const terms = indexTerms(text);
    for (const form of [text, JSON.stringify(text).slice(1, -1), terms.join(" ")]) add(form, STRETCH_BYTES);
    // A search index holds single words, each without the start that it shares with the word before it.
    for (const word of new Set([...(text.match(WORD) ?? []), ...terms, ...searchTerms(text)])) add(word, MIN_BYTES);
  }
  return fragments;
}

function forEachMatch(bytes: Buffer, fragments: Fragments, visit: (fragment: string, at: number) => void): void {
  for (let at = 0; at + MIN_BYTES <= bytes.length; at++) {
    const candidates = fragments.get(bytes.readInt32LE(at));
    if (!candidates) continue;
    const here = bytes.toString("latin1", at, at + STRETCH_BYTES);
    for (const fragment of candidates) if (here.startsWith(fragment)) visit(fragment, at);
  }
}

/** What the store still holds is other rows' words too, and reveals nothing. */
function dropThoseInUse(fragments: Fragments, db: Database): void {
  const tables = db.prepare<{ name: string }>("SELECT name FROM pragma_table_list WHERE type = 'table'").all();
  for (const { name } of tables) {
    for (const row of db.prepare<Record<string, SqlValue>>(`SELECT * FROM "${name}"`).iterate()) {
      for (const value of Object.values(row)) {
        if (typeof value !== "string" && !(value instanceof Uint8Array)) continue;
        const bytes = Buffer.from(value);
        forEachMatch(bytes, fragments, (fragment, at) => fragments.get(bytes.readInt32LE(at))?.delete(fragment));
      }
    }
  }
}

function overwrite(file: string, fragments: Fragments): void {
  const bytes = readFileSync(file);
  const descriptor = openSync(file, "r+");
  try {
    forEachMatch(bytes, fragments, ({ length }, at) => {
      if (at >= SIGNATURE.length) writeSync(descriptor, BLANK.repeat(length), at);
    });
  } finally {
    closeSync(descriptor);
  }
}

/** Call it once the texts have left the stores. */
export function eraseFromDamagedCopies(workspace: Workspace, texts: readonly string[]): void {
  for (const name of ["memory.db", "content.db"] as const) {
    const copies = damagedCopiesOf(workspace.storeFile(name));
    if (copies.length === 0) continue;
    const fragments = fragmentsOf(texts);
    dropThoseInUse(fragments, workspace.store(name));
    for (const copy of copies) overwrite(copy, fragments);
  }
}
