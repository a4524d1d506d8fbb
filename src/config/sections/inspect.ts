import { integer, offSwitch, text } from "../setting.ts";

export const inspectSettings = {
  contextReport: offSwitch(true, "Offer the `ctx_context_report` tool."),
  compressNudgeTokens: integer(120_000, "Past this many tokens, the context report advises on shrinking."),
  dataRoot: text("", "ZCode's data folder. Empty means ZCode's own setting."),
  dbPath: text("", "ZCode's database file. Empty means the one in its data folder."),
};
