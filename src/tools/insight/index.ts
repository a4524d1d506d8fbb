import type { Tool } from "../tool.ts";

export const insightTools: Tool[] = [];
