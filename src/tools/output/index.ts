import type { Tool } from "../tool.ts";

export const outputTools: Tool[] = [];
