import { asString } from "../../base/json.ts";
import { type IdentifyCall, takeAnnouncedCaller } from "../mcp-call.ts";

export const identifyCall: IdentifyCall = (meta, { env, marks }) => {
  const toolUseId = asString(meta["claudecode/toolUseId"]);
  if (!toolUseId) return undefined;
  // The variable goes stale at /clear, which does not restart the server. So the hook's word comes first.
  const announced = takeAnnouncedCaller(marks, toolUseId);
  return {
    caller: { host: "claude-code", sessionId: env.CLAUDE_CODE_SESSION_ID, ...announced },
    cwd: env.CLAUDE_PROJECT_DIR,
  };
};
