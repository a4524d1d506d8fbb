import { readFileSync } from "node:fs";
import type { Footprint } from "../../advice/replay/overhead.ts";
import { builtFile } from "../../base/build.ts";
import type { Config } from "../../config/settings.ts";
import { skillFile } from "../../hosts/settings/shared.ts";
import { sumOf } from "../../inspect/apportion.ts";
import { instructionsFor } from "../../mcp/instructions.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { enabledTools } from "../../tools/list.ts";
import type { Tool } from "../../tools/tool.ts";

const fullName = ({ name }: Tool): string => `mcp__ctxkit__${name}`;

function definitionTokens(tool: Tool): number {
  return estimateTokens(
    JSON.stringify({ name: tool.name, description: tool.description, parameters: tool.inputSchema() }),
  );
}

/** What this very build would show a model, with this config. */
export function footprintOf(config: Config): Footprint {
  const tools = enabledTools(config);
  const skillHeader = readFileSync(skillFile(builtFile()), "utf8").split("---")[1] ?? "";
  return {
    definitions: sumOf(tools, definitionTokens),
    names: sumOf(tools, (tool) => estimateTokens(`${fullName(tool)}\n`)),
    guidance: estimateTokens(`${instructionsFor(tools) ?? ""}${skillHeader}`),
    retriever: sumOf(tools, (tool) => (tool.name === "retrieve_original" ? definitionTokens(tool) : 0)),
  };
}
