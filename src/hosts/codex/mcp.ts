import { fileURLToPath } from "node:url";
import { asArray, asObject, asString, type JsonObject } from "../../base/json.ts";
import type { IdentifyCall } from "../mcp-call.ts";

/** Codex does not confine MCP servers, so its read-only mode holds for our tools only if we learn of it here. */
function isReadOnly(profile: JsonObject): boolean {
  const fileSystem = asObject(profile.file_system);
  return fileSystem.type === "restricted" && !asArray(fileSystem.entries).some((e) => asObject(e).access === "write");
}

export const identifyCall: IdentifyCall = (meta) => {
  const threadId = asString(meta.threadId);
  if (!threadId) return undefined;
  // A plugin's server starts in the plugin's folder: only the sandbox state names the project.
  const sandbox = asObject(meta["codex/sandbox-state-meta"]);
  const cwd = asString(sandbox.sandboxCwd);
  return {
    caller: {
      host: "codex",
      sessionId: threadId,
      isSubagent: (asString(meta.sessionId) ?? threadId) !== threadId,
      permissionMode: isReadOnly(asObject(sandbox.permissionProfile)) ? "read-only" : undefined,
    },
    cwd: cwd?.startsWith("file:") ? fileURLToPath(cwd) : cwd,
  };
};
