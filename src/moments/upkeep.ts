import { codeCacheFolder } from "../base/code-cache.ts";
import { removeStaleFiles } from "../base/files.ts";
import { announceCall, noteMode } from "../hosts/mcp-call.ts";
import { type Handler, on } from "./handler.ts";

export const upkeepHandlers: Handler[] = [
  on("sessionStart", "any", (_, { marks, home }) => {
    marks.sweep();
    removeStaleFiles(codeCacheFolder(home));
    return undefined;
  }),

  on("beforeTool", "any", ({ tool, caller }, { marks }) => {
    const isOurs = tool.kind === "mcp" && (tool.server.includes("ctxkit") || tool.tool.startsWith("ctx_"));
    if (!isOurs) return undefined;
    noteMode(marks, caller);
    if (tool.id) announceCall(marks, tool.id, caller);
    return undefined;
  }),
];
