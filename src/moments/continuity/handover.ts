import { tr } from "../../base/language.ts";
import { keepCurrent, takeOver } from "../../continuity/fresh-start.ts";
import type { Caller, Reaction } from "../../hosts/moment.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { withCallingSession } from "./calling-session.ts";

export async function onWaitingHandoff(id: string, caller: Caller, workspace: Workspace): Promise<Reaction> {
  const context = await takeOver(workspace, caller, id);
  const notice = tr(`ctxkit: this session carries on from handoff ${id}.`, `ctxkit：本会话从交接 ${id} 继续。`);
  return context ? { context, notice } : {};
}

export async function onTurnAfterLeaving(id: string, caller: Caller, workspace: Workspace): Promise<undefined> {
  await withCallingSession(workspace, caller, (session) => keepCurrent(workspace, session, id));
}
