import { cutEverywhereAt, type HostTraits } from "../traits.ts";

const DEFERRAL_TOKENS = { codeMode: 40, directCalls: 400 };

export const traits: HostTraits = {
  cuts: cutEverywhereAt(40_000),
  replaces: "none",
  rewrites: "byDefault",
  rulesLiftSandbox: true,
  disguisesPowerShell: true,
  sessionVariable: "CODEX_THREAD_ID",
  deferralTokens: (definedTools) => DEFERRAL_TOKENS[definedTools.includes("exec") ? "codeMode" : "directCalls"],
};
