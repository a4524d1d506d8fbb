import { defineTool, type Tool } from "../tool.ts";

export const inspectionTools: Tool[] = [
  defineTool({
    name: "ctx_context_report",
    description: "Show what fills this session's context: total, parts, largest items.",
    readOnly: true,
    isEnabled: (config) => config.features.inspect && config.contextReport,
    args: {},
    run: async (_args, { workspace, caller }) =>
      (await import("../../reports/context-report.ts")).contextReport(workspace, caller),
  }),
];
