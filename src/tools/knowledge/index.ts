import type { Tool } from "../tool.ts";

export const knowledgeTools: Tool[] = [];
