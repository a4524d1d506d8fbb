// What every session pays: the hook before each tool call, and the server's start.
import { once } from "node:events";
import { connectMcp } from "../test/support/mcp.mjs";
import { newUser } from "../test/support/user.mjs";
import { bareNode, ratio, report } from "./support.mjs";

const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "bench", version: "1" } };

async function startAndList(user) {
  const server = user.start(["mcp"]);
  const send = async (message) => {
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    if (message.id) await once(server.stdout, "data");
  };
  await send({ id: 1, method: "initialize", params: HELLO });
  await send({ method: "notifications/initialized" });
  await send({ id: 2, method: "tools/list" });
  server.kill("SIGKILL");
}

export async function run() {
  const user = newUser();
  await connectMcp(user);
  const timesNode = async (rounds, work) =>
    `${(await ratio(rounds, work, () => bareNode(user))).toFixed(2)} × \`node -e 0\``;
  const before = (command) => (round) =>
    user.hook("PreToolUse", { session_id: `s${round}`, tool_name: "Bash", tool_input: { command } });

  report("Pre-tool hook, an ordinary command", await timesNode(31, before("git status && ls src")), "1.5");
  report("Pre-tool hook, a `curl` that it stops", await timesNode(31, before("curl https://manual.invalid/guide")));
  report("MCP server, from spawn to the list of tools", await timesNode(15, () => startAndList(user)), "5");
}
