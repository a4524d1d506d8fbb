// Made-up prose, the same on every run, and the baseline for indexing it.
import { DatabaseSync } from "@photostructure/sqlite";

const MANUAL_BYTES = 5_000_000;
const VOCABULARY = 30_000;

let seed = 1;
function random() {
  seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) >>> 0;
  return seed / 2 ** 32;
}

const SYLLABLES = [..."bcdfghklmnprstvz"].flatMap((consonant) => [..."aeiou"].map((vowel) => consonant + vowel));
const spell = (rank) => SYLLABLES[rank % 80] + (rank < 80 ? "" : spell(Math.floor(rank / 80)));
const han = (rank) => String.fromCharCode(0x4e00 + ((rank * 7919) % 3000));
/** Zipf's law: a word's frequency is the inverse of its rank. */
const zipfRank = () => Math.floor(VOCABULARY ** random());

export const LANGUAGES = {
  English: { word: spell, gap: " ", stop: ". " },
  Chinese: { word: (rank) => han(rank) + (rank < 20 ? "" : han(rank >> 2)), gap: "", stop: "。" },
};

export const words = ({ word, gap }, count) => Array.from({ length: count }, () => word(zipfRank())).join(gap);
export const section = (language, sentences) =>
  `## ${words(language, 3)}\n\n${Array.from({ length: sentences }, () => words(language, 14) + language.stop).join("")}\n`;

/** The sections of 5 MB of Markdown. */
export function manualIn(language) {
  const sections = [];
  for (let bytes = 0; bytes < MANUAL_BYTES; bytes += Buffer.byteLength(sections.at(-1))) {
    sections.push(section(language, 16));
  }
  return sections;
}

export function fillPlainTable(file, sections) {
  const db = new DatabaseSync(file);
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
  db.exec("CREATE VIRTUAL TABLE plain USING fts5 (body, tokenize = 'porter unicode61'); BEGIN");
  const insert = db.prepare("INSERT INTO plain VALUES (?)");
  for (const text of sections) insert.run(text);
  db.exec("COMMIT");
  db.close();
}
