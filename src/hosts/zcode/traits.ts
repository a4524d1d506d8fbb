import { BASH_TOOL, type HostTraits } from "../traits.ts";

export const traits: HostTraits = {
  cuts: { ...BASH_TOOL.cuts, mcp: { limit: 50_000 } },
  replaces: "none",
  rewrites: "onRequest",
  sessionVariable: "ZCODE_SESSION_ID",
  timeoutMs: BASH_TOOL.timeoutMs,
};
