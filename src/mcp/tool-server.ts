import { ProtocolError, ProtocolErrorCode, Server, type ServerContext } from "@modelcontextprotocol/server";
import { VERSION } from "../base/build.ts";
import { describeError } from "../base/errors.ts";
import type { Tool, ToolCall, ToolReply } from "../tools/tool.ts";

export interface ToolServerOptions {
  tools: readonly Tool[];
  instructions?: string;
  /** Works out who is calling, and where. */
  prepareCall(request: ServerContext["mcpReq"]): Promise<ToolCall>;
}

/**
 * An MCP server for `tools`, on any transport and in either protocol era. It is the SDK's low-level server,
 * because the high-level one would reject a sloppy argument before the tool could forgive it.
 */
export function createToolServer({ tools, instructions, prepareCall }: ToolServerOptions): Server {
  const server = new Server(
    { name: "ctxkit", version: VERSION },
    // Codex tells the project and its sandbox mode only to a server that asks.
    { instructions, capabilities: { tools: {}, experimental: { "codex/sandbox-state-meta": {} } } },
  );

  server.setRequestHandler("tools/list", () => ({
    tools: tools.map(({ name, description, inputSchema, readOnly }) => ({
      name,
      description,
      inputSchema: { type: "object" as const, ...inputSchema() },
      ...(readOnly && { annotations: { readOnlyHint: true } }),
    })),
  }));

  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool named ${params.name}.`);
    const reply = await prepareCall(mcpReq).then(
      (call) => tool.call(params.arguments, call),
      (error): ToolReply => ({ text: describeError(error), failed: true }),
    );
    return { content: [{ type: "text", text: reply.text }], ...(reply.failed && { isError: true }) };
  });

  return server;
}
