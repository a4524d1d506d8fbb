import { join } from "node:path";
import { BASH_TOOL, type HostCapabilities } from "../api/capabilities.ts";
import type { Host } from "../api/host.ts";
import { classifier, OPTIONAL_TOOLS } from "./classify.ts";
import { BLOCKS_IN_CACHE_REACH } from "./fold/limits.ts";
import { ownWords } from "./own-words.ts";
import { tempFolders } from "./temp-folders.ts";

const DEFERRAL_FRAMING_TOKENS = 60;

const capabilities: HostCapabilities = {
  cuts: { ...BASH_TOOL.cuts, mcp: { limit: 100_000, previewBytes: 2300 } },
  replaces: "successes",
  folds: true,
  lendsModel: true,
  bareRequestTokens: 6000,
  blocksInCacheReach: BLOCKS_IN_CACHE_REACH,
  optionalTools: OPTIONAL_TOOLS,
  deletesOldSessions: true,
  rewrites: "byDefault",
  sessionVariable: "CLAUDE_CODE_SESSION_ID",
  outputFile: /[\\/]tasks[\\/][^\\/]+\.output$/,
  shellCutVariable: "BASH_MAX_OUTPUT_LENGTH",
  timeoutMs: BASH_TOOL.timeoutMs,
  tempFolders,
  deferralTokens(definedTools, namesTokens) {
    // Older versions record no definitions, so only a list without the loading tool tells against it.
    const defers = definedTools.length === 0 || definedTools.includes("ToolSearch");
    return defers ? namesTokens + DEFERRAL_FRAMING_TOKENS : undefined;
  },
};

export const claudeCode: Host = {
  id: "claude-code",
  name: "Claude Code",
  capabilities,
  classifier,
  paths: {
    private: [".claude", ".claude.json"],
    variables: ["CLAUDE_CONFIG_DIR"],
    readable: (env, home) =>
      ["skills", "plugins"].map((name) => join(env.CLAUDE_CONFIG_DIR || join(home, ".claude"), name)),
    protected: { ".claude": "reserved", ".mcp.json": "reserved" },
  },
  instructionFile: "CLAUDE.md",
  ownWords,
  sessions: async () => (await import("./sessions.ts")).reader,
  permissions: async () => (await import("./permissions.ts")).permissions,
  settings: async () => (await import("./settings.ts")).settings,
  fixedPart: async () => (await import("./fixed-part.ts")).fixedPart,
  hooks: async () => (await import("./hooks.ts")).hookAdapter,
  statusLine: async () => (await import("./status-line.ts")).statusLineAdapter,
  mcp: async () => (await import("./mcp.ts")).identifyCall,
};
