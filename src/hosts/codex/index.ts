import { join } from "node:path";
import { cutEverywhereAt, type HostCapabilities } from "../api/capabilities.ts";
import type { Host } from "../api/host.ts";
import { classifier } from "./classify.ts";
import { ownWords } from "./own-words.ts";

const DEFERRAL_TOKENS = { codeMode: 40, directCalls: 400 };

const capabilities: HostCapabilities = {
  cuts: cutEverywhereAt(40_000),
  replaces: "none",
  rewrites: "byDefault",
  hasCompactionLimit: true,
  optionalTools: [],
  rulesLiftSandbox: true,
  disguisesPowerShell: true,
  sessionVariable: "CODEX_THREAD_ID",
  deferralTokens: (definedTools) => DEFERRAL_TOKENS[definedTools.includes("exec") ? "codeMode" : "directCalls"],
};

export const codex: Host = {
  id: "codex",
  name: "Codex",
  capabilities,
  classifier,
  paths: {
    private: [".codex"],
    variables: ["CODEX_HOME"],
    readable: (env, home) => [
      ...["skills", "plugins"].map((name) => join(env.CODEX_HOME || join(home, ".codex"), name)),
      join(home, ".agents", "skills"),
    ],
    protected: { ".codex": "reserved", ".agents": "reserved" },
  },
  instructionFile: "AGENTS.md",
  ownWords,
  sessions: async () => (await import("./sessions.ts")).reader,
  permissions: async () => (await import("./permissions.ts")).permissions,
  settings: async () => (await import("./settings.ts")).settings,
  fixedPart: async () => (await import("./fixed-part.ts")).fixedPart,
  hooks: async () => (await import("./hooks.ts")).hookAdapter,
  mcp: async () => (await import("./mcp.ts")).identifyCall,
};
