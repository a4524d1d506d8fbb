// Indexing against one plain FTS5 table, and search at 100,000 chunks, both through the MCP server.
import { statSync } from "node:fs";
import { join } from "node:path";
import { connectMcp } from "../test/support/mcp.mjs";
import { newUser } from "../test/support/user.mjs";
import { fillPlainTable, LANGUAGES, manualIn, section, words } from "./knowledge/corpus.mjs";
import { median, milliseconds, report } from "./support.mjs";

const ROUNDS = 3;
const SEARCHED_CHUNKS = 100_000;

async function call(mcp, tool, args) {
  const { text, failed } = await mcp.call(tool, args);
  if (failed) throw new Error(text);
  return text;
}

async function benchIndexing(name, language, { baseline = "one plain FTS5 table", rowOf = String, target } = {}) {
  const sections = manualIn(language);
  const rows = sections.map(rowOf);
  const ratios = [];
  let sizes;
  for (let round = 0; round < ROUNDS; round++) {
    const user = newUser();
    const mcp = await connectMcp(user);
    await call(mcp, "ctx_index", { path: user.write("warm-up.md", sections[0]) });
    const [path, plain] = [user.write("manual.md", sections.join("\n")), join(user.home, "plain.db")];
    const ours = await milliseconds(() => call(mcp, "ctx_index", { path }));
    ratios.push(ours / (await milliseconds(() => fillPlainTable(plain, rows))));
    await mcp.client.close();
    sizes = statSync(join(user.dataFolder, "content.db")).size / statSync(plain).size;
  }
  const figure = `${median(ratios).toFixed(1)}× the time, ${sizes.toFixed(1)}× the disk`;
  report(`Indexing 5 MB of ${name} Markdown, against ${baseline}`, figure, target);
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

const asCharactersAndPairs = (text) =>
  text.replace(/\p{Script=Han}(?=(\p{Script=Han}?))/gu, (first, next) =>
    next ? `${first} ${first}${next} ` : `${first} `,
  );

export async function run() {
  await benchIndexing("English", LANGUAGES.English, { target: "3×" });
  // The plain table takes a whole Chinese clause for one term, so it does far less work, and cannot find a word.
  await benchIndexing("Chinese", LANGUAGES.Chinese, { target: "3×" });
  await benchIndexing("Chinese", LANGUAGES.Chinese, {
    baseline: "a plain table that is handed characters and pairs, so that it finds words",
    rowOf: asCharactersAndPairs,
  });
  await benchSearch();
}
