import { statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { isInside, realPathOf } from "../../core/base/files.ts";
import { areToolsServed } from "../../core/workspace/tool-servers.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { HandlerResult, HookEventOf } from "../../hosts/api/hook-event.ts";

function alternatives(path: string, { config, home, project }: Workspace): string {
  const canExecute = config.tools.executeFile && areToolsServed(home) && isInside(project.root, realPathOf(path));
  return `Read only the lines you need${canExecute ? ", or analyse it with ctx_execute_file" : ", or search it"}.`;
}

/** Holds back a whole read of a big file, once, with an outline that helps the agent ask for less. */
export async function guideRead(
  givenPath: string,
  { cwd, caller, canAsk }: HookEventOf<"beforeTool">,
  workspace: Workspace,
): Promise<HandlerResult> {
  const { maxReadBytesBeforeAsk, trustedReadBasenames, bigReads } = workspace.config;
  const path = resolve(cwd, givenPath);
  const file = statSync(path, { throwIfNoEntry: false });
  if (!file?.isFile() || maxReadBytesBeforeAsk === 0 || file.size <= maxReadBytesBeforeAsk) return undefined;
  if (trustedReadBasenames.includes(basename(path))) return undefined;

  const asks = bigReads === "ask" && canAsk;
  if (!asks && !workspace.hookState.claim(["read-held", caller.sessionId ?? "", path])) return undefined;
  const { describeBigFile, mayOutline } = await import("../gate/big-file.ts");
  const described = describeBigFile(path, file.size);
  if (!described) return undefined;

  const advice = `${basename(path)} is big (${described.cost}). ${alternatives(path, workspace)}`;
  if (asks) return { ask: advice };
  const outline = (await mayOutline(path, caller, workspace)) ? described.outline : [];
  const wayOut = "To edit it, or if you need all of it, repeat this call and it will go through.";
  return { deny: [`Nothing was read: ${advice} ${wayOut}`, ...outline].join("\n") };
}
