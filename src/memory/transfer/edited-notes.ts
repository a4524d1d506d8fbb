// A file of notes that is imported again after an edit must not leave "port 8443" in force beside "port 9443".
import { changesValue, wordingOf } from "../facts/compare.ts";
import type { MemoryService, PortableRecord, ScopeSelector } from "../service.ts";

/** With more new and missing notes than this makes pairs, it is another file and no edit. */
const MAX_PAIRS = 40_000;

/**
 * Makes each note that gives another value the next version of the note that it displaced from a file of that name.
 * Returns the ids of those memories.
 */
export async function reviseEditedNotes(
  memory: MemoryService,
  place: ScopeSelector,
  records: readonly PortableRecord[],
  fileName: string,
): Promise<string[]> {
  const notes = records.flatMap((record) => (record.type === "memory" && !record.id ? record.versions : []));
  if (notes.length === 0) return [];
  const { id: scopeId } = await memory.resolveScope({ place });
  const stored = await memory.listMemories({ place: { scopeId } });
  const [inFile, inStore] = [notes, stored].map((all) => new Set(all.map(({ text }) => wordingOf(text))));
  const added = notes.filter(({ text }) => !inStore?.has(wordingOf(text)));
  const missing = new Set(stored.filter(({ text }) => !inFile?.has(wordingOf(text))));
  if (added.length * missing.size > MAX_PAIRS) return [];

  const revised: string[] = [];
  for (const { text } of added) {
    const [old, ...others] = [...missing].filter((each) => changesValue(text, each.text));
    if (!old || others.length > 0) continue;
    const { sources, history } = await memory.show({ place, id: old.id });
    // An earlier version's words mean that the file is out of date, and the memory was corrected since.
    const isBehind = history.some((version) => wordingOf(version.text) === wordingOf(text));
    if (isBehind || !sources.some(({ speaker }) => speaker === fileName)) continue;
    await memory.remember({ place, text, origin: "user", replaces: old.id });
    missing.delete(old);
    revised.push(old.id);
  }
  return revised;
}
