// `node compare.mjs PEER_FOLDER`: the same work, given to each product in turn. bench/peer.mjs runs it in a sandbox.
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { encode } from "gpt-tokenizer/encoding/o200k_base";
import { binary, cleanUp, newUser, onCleanUp } from "../../test/support/user.mjs";
import { fillPlainTable, LANGUAGES, manualIn } from "../knowledge/corpus.mjs";
import { bareNode, median, milliseconds, report } from "../support.mjs";

const peerFolder = process.argv[2];
const { version } = JSON.parse(readFileSync(join(peerFolder, "package.json"), "utf8"));

/** Each run of its hook would try to install a native module that it does not use here. A stub spares it that. */
function peerHook() {
  const user = newUser();
  cpSync(peerFolder, join(user.home, "peer"), { recursive: true });
  for (const name of ["better_sqlite3.node", `better_sqlite3.abi${process.versions.modules}.node`]) {
    user.write(`~/peer/node_modules/better-sqlite3/build/Release/${name}`, "");
  }
  return join(user.home, "peer/hooks/pretooluse.mjs");
}

const PRODUCTS = [
  { name: "ctxkit", server: [binary, "mcp"], hook: [binary, "hook", "claude-code"] },
  { name: `context-mode ${version}`, server: [join(peerFolder, "server.bundle.mjs")], hook: [peerHook()] },
].map((product) => ({ ...product, user: newUser() }));

async function connect({ server, user }) {
  const client = new Client({ name: "bench", version: "1" });
  onCleanUp(() => client.close());
  const where = { env: user.env, cwd: user.project };
  await client.connect(new StdioClientTransport({ command: process.execPath, args: server, ...where }));
  return client;
}

/** Reports each product's median. They take turns, so both meet the same noise. */
async function compare(what, rounds, measure, format) {
  const figures = PRODUCTS.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [at, product] of PRODUCTS.entries()) figures[at].push(await measure(product));
  }
  report(what, PRODUCTS.map(({ name }, at) => `${name}: ${format(median(figures[at]))}`).join("; "));
}

async function startTime(product) {
  const start = performance.now();
  const client = await connect(product);
  await client.listTools();
  const elapsedMs = performance.now() - start;
  await client.close();
  return elapsedMs / (await milliseconds(() => bareNode(product.user)));
}

async function hookTime({ hook, user }) {
  const event = user.hookEvent("PreToolUse", { tool_name: "Bash", tool_input: { command: "git status && ls src" } });
  const options = { env: user.env, cwd: user.project, input: JSON.stringify(event) };
  const elapsedMs = await milliseconds(() => execFileSync(process.execPath, hook, options));
  return elapsedMs / (await milliseconds(() => bareNode(user)));
}

async function definitionTokens(product) {
  const { tools } = await (await connect(product)).listTools();
  const forModel = tools.filter(({ _meta }) => _meta?.ui?.visibility?.includes("model") ?? true);
  const definitions = forModel.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return encode(JSON.stringify(definitions)).length;
}

async function indexingTime(product, sections) {
  const user = newUser();
  const client = await connect({ ...product, user });
  async function index(path) {
    const { isError, content } = await client.callTool({ name: "ctx_index", arguments: { path } });
    if (isError) throw new Error(`${product.name}: ${content[0].text}`);
  }
  await index(user.write("warm-up.md", sections[0]));
  const path = user.write("manual.md", sections.join("\n"));
  const elapsedMs = await milliseconds(() => index(path));
  await client.close();
  return elapsedMs / (await milliseconds(() => fillPlainTable(join(user.home, "plain.db"), sections)));
}

const timesNode = (figure) => `${figure.toFixed(1)} × \`node -e 0\``;
try {
  // These servers stay up, since either gate may stand down without its own.
  await compare("Definitions of all tools, in o200k tokens", 1, definitionTokens, String);
  await compare("Pre-tool hook, an ordinary command", 21, hookTime, timesNode);
  await compare("MCP server, from spawn to the list of tools", 9, startTime, timesNode);
  for (const [name, language] of Object.entries(LANGUAGES)) {
    const sections = manualIn(language);
    await compare(
      `Indexing 5 MB of ${name} Markdown, against one plain FTS5 table`,
      3,
      (product) => indexingTime(product, sections),
      (figure) => `${figure.toFixed(1)}×`,
    );
  }
} finally {
  await cleanUp();
}
