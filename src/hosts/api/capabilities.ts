// How a host treats tool calls and their output. A hook needs these at once, so they load with the list of hosts.
import type { Environment } from "../../core/base/environment.ts";
import { asNumber, type JsonObject } from "../../core/base/json.ts";

export type OutputKind = "shell" | "failedShell" | "mcp";

/** Output over `limit` bytes is cut to that length, or replaced by a preview and the path of a file. */
export interface Cut {
  limit: number;
  previewBytes?: number;
}

export interface HostCapabilities {
  cuts: Record<OutputKind, Cut>;
  /** Whose results a hook can replace. */
  replaces: "all" | "successes" | "none";
  /** Whether a noisy command is rewritten before it runs. */
  rewrites: "byDefault" | "onRequest" | "never";
  /** Whether ctxkit can fold its conversations. */
  folds?: boolean;
  /** It cannot fold, but a setting has it compact sooner. */
  hasCompactionLimit?: boolean;
  /** Whether ctxkit's plugin can call the host's own model. */
  lendsModel?: boolean;
  /** The host's opening message stays cached through a fold that keeps at most this many content blocks. */
  blocksInCacheReach?: number;
  /** The size of a first request with no plugin, skill, server, instruction file or optional tool, as measured. */
  bareRequestTokens?: number;
  /** Those of its own tools that ordinary work does not need, and a setting takes out. Absent if that is not known. */
  optionalTools?: readonly string[];
  /** The host deletes old sessions by itself. */
  deletesOldSessions?: boolean;
  /** An allow rule also lifts the sandbox, and the host cannot see into a rewritten line to apply it. */
  rulesLiftSandbox?: boolean;
  /** On Windows the host runs PowerShell under the name of its usual shell. */
  disguisesPowerShell?: boolean;
  /** The variable that tells the commands of its shell tool their session. */
  sessionVariable?: string;
  /** The file in `tempFolders` through which its shell tool collects a command's output, if it uses a file. */
  outputFile?: RegExp;
  /** The variable that lowers its cut of shell output. */
  shellCutVariable?: string;
  /** How long the host waits for a command. Absent for a host that polls commands, and never stops one. */
  timeoutMs?(input: JsonObject, env: Environment): number;
  /** Where the host may keep its temporary files. Its sandbox lets a command write there. */
  tempFolders?(env: Environment): string[];
  /**
   * The tokens with which the host announces a server whose tools it defers, as measured at the model server. Undefined
   * if a session that had `definedTools` loads every definition.
   */
  deferralTokens?(definedTools: readonly string[], namesTokens: number): number | undefined;
}

export function cutEverywhereAt(limit: number): HostCapabilities["cuts"] {
  return { shell: { limit }, failedShell: { limit }, mcp: { limit } };
}

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 600_000;

/** The Bash tool that Claude Code and ZCode have in common. */
export const BASH_TOOL = {
  cuts: { shell: { limit: 30_000, previewBytes: 2300 }, failedShell: { limit: 10_000 } },
  timeoutMs({ timeout }: JsonObject, env: Environment): number {
    const asked = asNumber(Number(timeout)) || Number(env.BASH_DEFAULT_TIMEOUT_MS) || DEFAULT_TIMEOUT_MS;
    return Math.min(asked, Number(env.BASH_MAX_TIMEOUT_MS) || MAX_TIMEOUT_MS);
  },
};
