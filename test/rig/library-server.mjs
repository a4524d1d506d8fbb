// A small MCP server for the hosts to call: the catalogue of a made-up library.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

const BRANCHES = ["城东分馆", "Harbour Road", "大学城分馆"];

function findLoans({ status, limit }) {
  const loans = Array.from({ length: limit }, (_, index) => ({
    loan: `L-${7300 + index * 3}`,
    status,
    branch: BRANCHES[index % BRANCHES.length],
    daysLate: (index * 5) % 17,
  }));
  return { content: [{ type: "text", text: JSON.stringify(loans, null, 2) }] };
}

const server = new McpServer({ name: "library", version: "1.0.0" });
server.registerTool(
  "find_loans",
  { description: "List loans by status.", inputSchema: z.object({ status: z.string(), limit: z.number() }) },
  findLoans,
);
await server.connect(new StdioServerTransport());
