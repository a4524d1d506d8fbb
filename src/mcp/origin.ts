import type { JsonObject } from "../base/json.ts";
import { HOSTS } from "../hosts/list.ts";
import type { CallOrigin } from "../hosts/mcp-call.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** Who made a call, by its `_meta`. A client that says nothing is an unknown caller, never a guess. */
export async function originOf(meta: JsonObject, server: Workspace): Promise<CallOrigin> {
  for (const host of HOSTS) {
    const origin = (await host.mcp?.())?.(meta, server);
    if (origin) return origin;
  }
  return { caller: {} };
}
