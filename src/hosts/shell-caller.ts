import type { Environment } from "../base/environment.ts";
import type { Caller } from "./moment.ts";

/** The variable in which each host tells the commands of its shell tool their session. */
const SESSION_VARIABLES = {
  "claude-code": "CLAUDE_CODE_SESSION_ID",
  codex: "CODEX_THREAD_ID",
  dsh: "DSH_SESSION_ID",
  zcode: "ZCODE_SESSION_ID",
};

/** The session whose agent ran this process, if one did. */
export function callerOfShell(env: Environment): Caller {
  const [host, variable] = Object.entries(SESSION_VARIABLES).find(([, name]) => env[name]) ?? [];
  return variable ? { host, sessionId: env[variable] } : {};
}
