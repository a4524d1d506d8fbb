import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { binary, onCleanUp } from "./user.mjs";

/** Connects the official client to `ctxkit mcp`, or to another of its servers. `clientOptions` are the SDK's. */
export async function connectMcp(
  user,
  { args = ["mcp"], env, cwd = user.project, name = "tests", clientOptions } = {},
) {
  const client = new Client({ name, version: "1" }, clientOptions);
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [binary, ...args],
    env: { ...user.env, ...env },
    cwd,
  });
  onCleanUp(() => client.close());
  await client.connect(transport);

  /** Calls a tool: `{ text, failed, result }`. */
  async function call(tool, toolArgs = {}, { meta, ...options } = {}) {
    const result = await client.callTool({ name: tool, arguments: toolArgs, _meta: meta }, options);
    return {
      text: result.content.map((block) => block.text ?? "").join("\n"),
      failed: result.isError === true,
      result,
    };
  }
  return { client, call, pid: transport.pid };
}

export const refIn = (text) => text.match(/ref:[0-9a-f]{12,}/)?.[0];
