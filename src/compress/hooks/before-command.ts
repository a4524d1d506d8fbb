// Before a shell command: have its output compressed, where that takes no permission that the user has not given.

import { offerSpool } from "../../core/originals/spool-folder.ts";
import type { CommandLine } from "../../core/shell/command-line.ts";
import { asksForRawOutput, wantsRawOutput } from "../../core/shell/raw.ts";
import { parseScript } from "../../core/shell/scripts.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { HandlerResult, HookEventOf, ToolUse } from "../../hosts/api/hook-event.ts";
import { capabilitiesOf } from "../../hosts/list.ts";
import { ShellHistory } from "./history.ts";
import { wrappedCommands } from "./own-commands.ts";
import { keepsItsVerdict, permissionsAt, restricts } from "./permissions.ts";
import { launcher, noisyCommandsOf, pipedLine } from "./piped-line.ts";
import { rewritesIn } from "./rewriting.ts";

type ShellUse = Extract<ToolUse, { kind: "shell" }>;
type BeforeTool = HookEventOf<"beforeTool">;

/** Buffered output is printed this long before the host's timeout. Compressing it takes some of that. */
const TIMEOUT_MARGIN_MS = 3000;

function rewriteOf(
  tool: ShellUse,
  line: CommandLine,
  { caller }: BeforeTool,
  workspace: Workspace,
): string | undefined {
  const timeoutMs = capabilitiesOf(caller.host).timeoutMs?.(tool.input, workspace.env);
  const until = timeoutMs && Math.floor(Date.now() + timeoutMs - TIMEOUT_MARGIN_MS);
  return pipedLine(tool.command, line, { home: workspace.home, host: caller.host, session: caller.sessionId, until });
}

function offerSpoolTo({ caller }: BeforeTool, workspace: Workspace): void {
  offerSpool(workspace, capabilitiesOf(caller.host).tempFolders?.(workspace.env));
}

async function hintOnce({ caller }: BeforeTool, { hookState, env, cwd }: Workspace): Promise<HandlerResult> {
  if (!hookState.claim(["run-hint", caller.sessionId ?? ""])) return undefined;
  const { findProgram } = await import("../../core/base/programs.ts");
  const ctxkit = findProgram("ctxkit", env, cwd) ? "ctxkit" : launcher();
  return { context: `ctxkit: \`${ctxkit} run -- COMMAND\` shortens a noisy command's output and keeps its failures.` };
}

export async function beforeCommand(tool: ShellUse, event: BeforeTool, workspace: Workspace): Promise<HandlerResult> {
  const { command, syntax, input } = tool;
  const line = parseScript({ line: command, syntax });
  const history = new ShellHistory(workspace.hookState, event.caller);
  if (wrappedCommands(line).length > 0) {
    offerSpoolTo(event, workspace);
    return undefined;
  }

  const wantsRaw = asksForRawOutput(command) || wantsRawOutput(workspace.env) || history.lastDigested() === command;
  const needsHelp = capabilitiesOf(event.caller.host).replaces !== "all" && noisyCommandsOf(line).length > 0;
  // The host shows a background command's output while it runs.
  if (wantsRaw || !needsHelp || input.run_in_background) return undefined;

  const permissions = await permissionsAt(event, workspace);
  const ruling = permissions.judge(command, syntax);
  if (restricts(ruling)) return undefined;
  const mayRewrite =
    ruling.verdict === "allow" &&
    syntax === "posix" &&
    event.canRewrite &&
    rewritesIn(event.caller.host, workspace.config);
  const rewrite = mayRewrite ? rewriteOf(tool, line, event, workspace) : undefined;
  if (!rewrite || !keepsItsVerdict(rewrite, ruling, permissions, event)) return hintOnce(event, workspace);
  history.noteRewritten(tool, command);
  offerSpoolTo(event, workspace);
  return { rewrite };
}
