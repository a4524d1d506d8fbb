import type { Environment } from "../base/environment.ts";
import { HOSTS } from "./list.ts";
import type { Caller } from "./moment.ts";

/** The session whose agent ran this process, if one did. */
export function callerOfShell(env: Environment): Caller {
  for (const { id, traits } of HOSTS) {
    const sessionId = traits.sessionVariable && env[traits.sessionVariable];
    if (sessionId) return { host: id, sessionId };
  }
  return {};
}
