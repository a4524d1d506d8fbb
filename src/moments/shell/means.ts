// By what means each host lets shell output be compressed.
import type { Environment } from "../../base/environment.ts";
import type { HostId } from "../../base/host-id.ts";
import { asNumber, type JsonObject } from "../../base/json.ts";
import type { Config } from "../../config/settings.ts";

interface Means {
  /** Whose results a hook can replace. */
  replaces: "all" | "successes" | "none";
  rewrites: "byDefault" | "onRequest" | "never";
  /** An allow rule also lifts the sandbox, and the host cannot see into a rewritten line to apply it. */
  rulesLiftSandbox?: boolean;
  /** How long the host waits for a command. Absent for one that looks in on it, and never stops it. */
  timeoutMs?(input: JsonObject, env: Environment): number;
}

const DEFAULT_TIMEOUT_MS = 120_000;
const MAX_TIMEOUT_MS = 600_000;

function bashToolTimeout({ timeout }: JsonObject, env: Environment): number {
  const asked = asNumber(Number(timeout)) || Number(env.BASH_DEFAULT_TIMEOUT_MS) || DEFAULT_TIMEOUT_MS;
  return Math.min(asked, Number(env.BASH_MAX_TIMEOUT_MS) || MAX_TIMEOUT_MS);
}

const MEANS: Record<HostId, Means> = {
  dsh: { replaces: "all", rewrites: "never" },
  "claude-code": { replaces: "successes", rewrites: "byDefault", timeoutMs: bashToolTimeout },
  codex: { replaces: "none", rewrites: "byDefault", rulesLiftSandbox: true },
  zcode: { replaces: "none", rewrites: "onRequest", timeoutMs: bashToolTimeout },
};

export function meansOf(host: HostId): Means {
  return MEANS[host] ?? { replaces: "none", rewrites: "never" };
}

export function rewritesIn(host: HostId, { shell }: Config): boolean {
  const { rewrites } = meansOf(host);
  return shell.rewrite === "auto" ? rewrites === "byDefault" : shell.rewrite && rewrites !== "never";
}
