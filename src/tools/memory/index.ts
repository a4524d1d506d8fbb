import type { Tool } from "../tool.ts";

export const memoryTools: Tool[] = [];
