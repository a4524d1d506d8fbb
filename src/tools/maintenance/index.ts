import type { Tool } from "../tool.ts";

export const maintenanceTools: Tool[] = [];
