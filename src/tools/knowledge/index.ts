import type { Tool } from "../tool.ts";
import { fetchTool } from "./fetch-tool.ts";
import { indexTool } from "./index-tool.ts";
import { purgeTool } from "./purge-tool.ts";
import { searchTool } from "./search-tool.ts";

export const knowledgeTools: Tool[] = [indexTool, searchTool, fetchTool, purgeTool];
