import type { MomentOf, Reaction } from "../../hosts/moment.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Handler, on } from "../handler.ts";

/** No verdict comes from this. It only spares most commands the time it takes to load the parser. */
const WORTH_PARSING = /\b(curl|wget|iwr|irm|invoke-\w+|cat|type|gc|get-content)\b/i;
const MAX_PARSED_LENGTH = 100_000;

async function judge(moment: MomentOf<"beforeTool">, workspace: Workspace): Promise<Reaction | undefined> {
  const { tool } = moment;
  if (!workspace.config.routing) return undefined;
  if (tool.kind === "read" && tool.isWhole)
    return (await import("./big-read.ts")).guideRead(tool.path, moment, workspace);
  if (tool.kind !== "shell" || tool.command.length > MAX_PARSED_LENGTH || !WORTH_PARSING.test(tool.command)) {
    return undefined;
  }
  return (await import("./command.ts")).judgeCommand(tool, moment, workspace);
}

/** The command has been paid for already, so it runs. The tip is for the next one, and is given once a session. */
function tipForLongCommand(
  { tool, caller }: MomentOf<"beforeTool">,
  { config, marks }: Workspace,
): Reaction | undefined {
  const limit = config.routing && config.tools.execute ? config.bashNudgeMinCommandBytes : 0;
  if (tool.kind !== "shell" || limit === 0 || Buffer.byteLength(tool.command) < limit) return undefined;
  if (!marks.claim(["long-command", caller.sessionId ?? ""])) return undefined;
  return {
    context: "ctxkit: ctx_execute runs a long script with no shell quoting, and keeps bulky output out of the context.",
  };
}

export const gateHandlers: Handler[] = [
  on("beforeTool", "keepOut", judge),
  on("beforeTool", "keepOut", tipForLongCommand),
];
