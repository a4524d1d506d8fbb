import type { Tool } from "../tool.ts";

export const executionTools: Tool[] = [];
