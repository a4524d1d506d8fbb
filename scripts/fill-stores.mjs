// `node scripts/fill-stores.mjs v2`: fills both stores through the built binary, and saves them under
// test/fixtures/stores/ with what the binary then read from them. A saved set is never changed.
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { fillStores, SCOPE } from "../test/compatibility/fill.mjs";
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

async function save(folder) {
  mkdirSync(folder);
  const user = newUser({ config: { models: { embedding: await startEmbedder() } } });
  const { refs, memoryId } = await fillStores(user);
  user.configure({});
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
    ...refs.map((ref) => ["retrieve", ref]),
  ];
  const readings = calls.map((args) => ({ args, stdout: user.out(args) }));
  writeFileSync(join(folder, "readings.json.gz"), gzipSync(JSON.stringify({ project: user.project, readings })));
  for (const name of ["memory.db", "content.db"]) {
    // The log is part of a store, and a later release must read that too.
    for (const file of [name, `${name}-wal`].filter((each) => existsSync(join(user.dataFolder, each)))) {
      writeFileSync(join(folder, `${file}.gz`), gzipSync(readFileSync(join(user.dataFolder, file))));
    }
  }
}

const [name] = process.argv.slice(2);
if (!/^v\d+$/.test(name ?? "")) throw new Error("Name the new set: node scripts/fill-stores.mjs v2");
await save(join(checkout, "test/fixtures/stores", name)).finally(cleanUp);
