import type { Tool } from "../tool.ts";

export const inspectionTools: Tool[] = [];
