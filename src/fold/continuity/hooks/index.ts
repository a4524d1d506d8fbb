import type { Workspace } from "../../../core/workspace/workspace.ts";
import { type Handler, on } from "../../../hosts/api/handler.ts";
import type { HandlerResult, HookEventOf } from "../../../hosts/api/hook-event.ts";
import { hasFoldedSinceLastTurn } from "../../../sessions/fold-status.ts";
import { waitingHandoff } from "../state-keys.ts";

async function afterCompaction(event: HookEventOf<"sessionStart">, workspace: Workspace): Promise<HandlerResult> {
  const { keepOut, memory } = workspace.config.features;
  if (event.source !== "compact" || event.caller.isSubagent || !(keepOut || memory)) return undefined;
  return (await import("./compaction.ts")).afterCompaction(event.caller, workspace);
}

async function onResume({ source, caller }: HookEventOf<"sessionStart">, workspace: Workspace): Promise<HandlerResult> {
  if (source !== "resume" || caller.isSubagent || !hasFoldedSinceLastTurn(workspace.hookState, caller))
    return undefined;
  return (await import("./cut-fold.ts")).afterCutFold(caller, workspace);
}

async function inNewSession(event: HookEventOf<"sessionStart">, workspace: Workspace): Promise<HandlerResult> {
  const { source, caller } = event;
  if ((source !== "startup" && source !== "clear") || caller.isSubagent) return undefined;
  const id = workspace.hookState.get(waitingHandoff(workspace));
  if (id) return (await import("./fresh-start.ts")).onWaitingHandoff(id, caller, workspace);
  return source === "clear" ? (await import("./last-session.ts")).pointerAfterClear(caller, workspace) : undefined;
}

export const continuityHandlers: Handler[] = [
  on("beforeCompaction", "keepOut", async ({ caller }, workspace) =>
    caller.isSubagent ? undefined : (await import("./compaction.ts")).beforeCompaction(caller, workspace),
  ),
  on("sessionStart", "any", afterCompaction),
  on("sessionStart", "fold", onResume),
  on("sessionStart", "memory", inNewSession),
  on("stop", "memory", async ({ caller }, workspace) => (await import("./stop.ts")).onStop(caller, workspace)),
];
