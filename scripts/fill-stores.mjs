// `node scripts/fill-stores.mjs v2`: fills the local stores and the team server's through the built binary, and saves
// them under test/fixtures/ with what the binary then read from them. A set that exists is never changed.
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { needsPostgres, query, startPostgres } from "../test/memory/team-server/postgres.mjs";
import { newOperator, stop } from "../test/memory/team-server/support.mjs";
import { fillSessionStores, fillStores, SCOPE } from "../test/package/compatibility/fill.mjs";
import { callerOf, fillServer, fillTokens } from "../test/package/compatibility/fill-server.mjs";
import { checkout, cleanUp, newUser, onCleanUp } from "../test/support/user.mjs";

async function startEmbedder() {
  const server = createServer(async (request, response) => {
    const { input } = await json(request);
    response.end(JSON.stringify({ data: input.map((text, index) => ({ index, embedding: [text.length, 1, 0] })) }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanUp(() => server.close());
  return { baseUrl: `http://127.0.0.1:${server.address().port}/v1`, model: "scripted" };
}

/** The log is part of a store, and a later release must read that too. */
function saveDatabase(file, folder) {
  for (const part of [file, `${file}-wal`].filter(existsSync)) {
    writeFileSync(join(folder, `${basename(part)}.gz`), gzipSync(readFileSync(part)));
  }
}

async function saveLocalStores(folder) {
  const user = newUser({ config: { models: { embedding: await startEmbedder() } } });
  const { refs, memoryId } = await fillStores(user);
  user.configure({ memory: { distil: true } });
  const folded = fillSessionStores(user);
  const inScope = [
    ["memory", "export"],
    ["memory", "list", "--all", "--json"],
    ["memory", "sources", "--json"],
    ["memory", "show", memoryId, "--json"],
    ["handoff", "list", "--json"],
  ];
  const calls = [
    ...inScope.map((args) => [...args, "--scope", SCOPE]),
    ["memory", "list", "--scope", "personal", "--json"],
    ...[...refs, folded].map((ref) => ["retrieve", ref]),
  ];
  const readings = calls.map((args) => ({ args, stdout: user.out(args) }));
  const { inputTokens } = user.json(["usage"]).total;
  const saved = { project: user.project, readings, inputTokens };
  writeFileSync(join(folder, "readings.json.gz"), gzipSync(JSON.stringify(saved)));
  for (const name of ["memory.db", "content.db", "usage.db", "forgotten.jsonl"])
    saveDatabase(join(user.dataFolder, name), folder);
}

const tokensOf = (operator) => ({
  tokens: fillTokens(operator),
  listed: JSON.parse(operator.tokens("list", "--json")),
});

/** On SQLite, the server's memories are in the format of the local ones, so only its tokens are saved. */
async function saveServerStores(folder) {
  const onSqlite = newOperator();
  const sqlite = tokensOf(onSqlite);
  saveDatabase(join(onSqlite.user.dataFolder, "serve/tokens.db"), folder);

  const cluster = await startPostgres();
  const database = await cluster.newDatabase();
  const operator = newOperator({ database, config: { models: { embedding: await startEmbedder() } } });
  const postgres = { ...tokensOf(operator), readings: [] };
  const server = await operator.serve();
  for (const [who, operation, request] of await fillServer(server, postgres.tokens)) {
    const answer = await callerOf(server, postgres.tokens[who])(operation, request);
    postgres.readings.push({ who, operation, request, answer });
  }
  await stop(server);
  // No table uses pgvector's type, and the set must load where it is not installed.
  await query(database, "DROP EXTENSION IF EXISTS vector");
  writeFileSync(join(folder, "postgres.sql"), cluster.dump(database));
  writeFileSync(join(folder, "readings.json"), `${JSON.stringify({ sqlite, postgres }, null, 2)}\n`);
}

const [name] = process.argv.slice(2);
if (!/^v\d+$/.test(name ?? "")) throw new Error("Name the new set: node scripts/fill-stores.mjs v2");
if (!needsPostgres()) throw new Error("It needs the PostgreSQL that `npm test` finds or fetches.");
for (const [sets, save] of Object.entries({ stores: saveLocalStores, "server-stores": saveServerStores })) {
  const folder = join(checkout, "test/fixtures", sets, name);
  if (mkdirSync(folder, { recursive: true })) await save(folder).finally(cleanUp);
  else console.error(`${folder} exists, and was left as it is.`);
}
