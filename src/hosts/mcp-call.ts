import type { Environment } from "../base/environment.ts";
import { asObject, type JsonObject, tryParseJson } from "../base/json.ts";
import type { Marks } from "../store/marks.ts";
import type { Caller } from "./moment.ts";

/** Who made an MCP call, and in which folder. */
export interface CallOrigin {
  caller: Caller;
  cwd?: string;
}

/** Reads a host's own channel for session identity. Undefined when the call is not from that host. */
export type IdentifyCall = (meta: JsonObject, server: { env: Environment; marks: Marks }) => CallOrigin | undefined;

/** A hook knows more of the caller than the MCP call that follows it, so it leaves that under the call's id. */
export function announceCall(marks: Marks, toolUseId: string, caller: Caller): void {
  marks.set(["call", toolUseId], JSON.stringify(caller));
}

export function takeAnnouncedCaller(marks: Marks, toolUseId: string): Caller {
  const announced = marks.get(["call", toolUseId]);
  if (announced === undefined) return {};
  marks.delete(["call", toolUseId]);
  return asObject(tryParseJson(announced));
}

/** For a host whose MCP calls name their session, but neither its mode nor the id that a hook saw. */
export function noteMode(marks: Marks, { sessionId, permissionMode }: Caller): void {
  if (!sessionId || !permissionMode || lastNotedMode(marks, sessionId) === permissionMode) return;
  marks.set(["mode", sessionId], permissionMode);
}

export function lastNotedMode(marks: Marks, sessionId: string): string | undefined {
  return marks.get(["mode", sessionId]);
}
