// Indexing against one plain FTS5 table, and search at 100,000 chunks, both through the MCP server.
import { statSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { connectMcp } from "../test/support/mcp.mjs";
import { cleanUp, newUser } from "../test/support/user.mjs";
import { median, milliseconds, report } from "./support.mjs";

const ROUNDS = 3;
const INDEXED_BYTES = 5_000_000;
const SEARCHED_CHUNKS = 100_000;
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

const LANGUAGES = {
  English: { word: spell, gap: " ", stop: ". " },
  Chinese: { word: (rank) => han(rank) + (rank < 20 ? "" : han(rank >> 2)), gap: "", stop: "。" },
};

const words = ({ word, gap }, count) => Array.from({ length: count }, () => word(zipfRank())).join(gap);
const section = (language, sentences) =>
  `## ${words(language, 3)}\n\n${Array.from({ length: sentences }, () => words(language, 14) + language.stop).join("")}\n`;

async function call(mcp, tool, args) {
  const { text, failed } = await mcp.call(tool, args);
  if (failed) throw new Error(text);
  return text;
}

function fillPlainTable(file, sections) {
  const db = new DatabaseSync(file);
  db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
  db.exec("CREATE VIRTUAL TABLE plain USING fts5 (body, tokenize = 'porter unicode61'); BEGIN");
  const insert = db.prepare("INSERT INTO plain VALUES (?)");
  for (const text of sections) insert.run(text);
  db.exec("COMMIT");
  db.close();
}

async function benchIndexing(name, language, target) {
  const sections = [];
  for (let bytes = 0; bytes < INDEXED_BYTES; bytes += Buffer.byteLength(sections.at(-1))) {
    sections.push(section(language, 16));
  }
  const ratios = [];
  let sizes;
  for (let round = 0; round < ROUNDS; round++) {
    const user = newUser();
    const mcp = await connectMcp(user);
    await call(mcp, "ctx_index", { path: user.write("warm-up.md", sections[0]) });
    const [path, plain] = [user.write("manual.md", sections.join("\n")), join(user.home, "plain.db")];
    const ours = await milliseconds(() => call(mcp, "ctx_index", { path }));
    ratios.push(ours / (await milliseconds(() => fillPlainTable(plain, sections))));
    await mcp.client.close();
    sizes = statSync(join(user.dataFolder, "content.db")).size / statSync(plain).size;
  }
  const figure = `${median(ratios).toFixed(1)}× the time, ${sizes.toFixed(1)}× the disk`;
  report(`Indexing 5 MB of ${name} Markdown, against one plain FTS5 table`, figure, target);
}

async function benchSearch() {
  const user = newUser();
  const languages = Object.values(LANGUAGES);
  for (let file = 0; file < SEARCHED_CHUNKS / 50; file++) {
    user.write(`docs/${file}.md`, Array.from({ length: 50 }, () => section(languages[file % 2], 4)).join("\n"));
  }
  const [{ chunks }] = user.json(["index", "docs"]);
  const mcp = await connectMcp(user);
  await call(mcp, "ctx_search", { queries: ["warm up"] });
  for (const [name, language] of Object.entries(LANGUAGES)) {
    const times = [];
    for (let round = 0; round < 45; round++) {
      const queries = [words(language, 2 + (round % 9))];
      times.push(await milliseconds(() => call(mcp, "ctx_search", { queries })));
    }
    const slow = times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95)];
    const figure = `${median(times).toFixed(0)} ms (95th percentile ${slow.toFixed(0)} ms)`;
    report(`One search in ${name} among ${chunks.toLocaleString("en")} chunks`, figure, "50 ms");
  }
}

await benchIndexing("English", LANGUAGES.English, "3×");
// The plain table takes a whole Chinese clause for one term, so it does far less work, and cannot find a word.
await benchIndexing("Chinese", LANGUAGES.Chinese);
await benchSearch();
await cleanUp();
