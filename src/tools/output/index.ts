import type { Tool } from "../tool.ts";
import { retrieveOriginalTool } from "./retrieve-original.ts";
import { statsTool } from "./stats.ts";

export const outputTools: Tool[] = [retrieveOriginalTool, statsTool];
