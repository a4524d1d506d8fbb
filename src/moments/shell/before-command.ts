// Before a shell command: have its output compressed, where that takes no permission that the user has not given.
import { hostById, traitsOf } from "../../hosts/list.ts";
import type { MomentOf, Reaction, ToolUse } from "../../hosts/moment.ts";
import type { HostPermissions, Ruling } from "../../hosts/permissions/rules.ts";
import { offerSpool } from "../../originals/spool-folder.ts";
import type { CommandLine } from "../../shell/command-line.ts";
import { quoteWord } from "../../shell/quote.ts";
import { asksForRawOutput, wantsRawOutput } from "../../shell/raw.ts";
import { parseScript } from "../../shell/scripts.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { ShellHistory } from "./history.ts";
import { wrappedCommands } from "./own-commands.ts";
import { launcher, noisyCommandsOf, pipedLine } from "./piped-line.ts";
import { rewritesIn } from "./rewriting.ts";

type ShellUse = Extract<ToolUse, { kind: "shell" }>;
type Before = MomentOf<"beforeTool">;

/** Held output is printed this long before the host's timeout. Compressing it takes some of that. */
const TIMEOUT_MARGIN_MS = 3000;

const restricts = ({ verdict }: Ruling): boolean => verdict === "deny" || verdict === "ask";

async function permissionsAt({ caller, cwd }: Before, { env, project }: Workspace): Promise<HostPermissions> {
  return (await hostById(caller.host).permissions()).read({ env, cwd, projectRoot: project.root, caller });
}

/** The host judges `ctxkit run -- X` by its first words. We suggest that form, so we apply the rules for X. */
function guardWrapped(commands: readonly string[][], permissions: HostPermissions, { canAsk }: Before): Reaction {
  const ruling = permissions.judge(commands.map((words) => words.map(quoteWord).join(" ")).join("; "));
  if (!restricts(ruling)) return {};
  const reason = `The command given to ctxkit run falls under ${ruling.rule ?? "a permission rule"}.`;
  if (ruling.verdict === "deny") return { deny: `${reason} Nothing was run.` };
  return canAsk
    ? { ask: reason }
    : { deny: `${reason} Nothing was run. Run it without ctxkit, so that the host can ask.` };
}

/** Whether the host will treat the rewritten line as it would have treated the original, which it allows. */
function keepsItsStanding(rewritten: string, ruling: Ruling, permissions: HostPermissions, moment: Before): boolean {
  if (restricts(permissions.judge(rewritten))) return false;
  if (!traitsOf(moment.caller.host).rulesLiftSandbox) return true;
  // Such a host judges a line with braces as one call of the shell, so no rule may apply to either form.
  const shells = ["bash", "zsh", "sh"].flatMap((shell) => [shell, `/bin/${shell}`, `/usr/bin/${shell}`]);
  const asShellCall = permissions.judge(shells.flatMap((shell) => [`${shell} -lc`, `${shell} -c`]).join("; "));
  return ruling.rule === undefined && asShellCall.verdict === "allow" && asShellCall.rule === undefined;
}

function rewriteOf(tool: ShellUse, line: CommandLine, { caller }: Before, workspace: Workspace): string | undefined {
  const timeoutMs = traitsOf(caller.host).timeoutMs?.(tool.input, workspace.env);
  return pipedLine(tool.command, line, {
    home: workspace.home,
    host: caller.host,
    session: caller.sessionId,
    until: timeoutMs && Math.floor(Date.now() + timeoutMs - TIMEOUT_MARGIN_MS),
  });
}

function offerSpoolTo({ caller }: Before, workspace: Workspace): void {
  offerSpool(workspace, traitsOf(caller.host).sandboxTempFolders?.(workspace.env));
}

async function hintOnce({ caller }: Before, { marks, env, cwd }: Workspace): Promise<Reaction | undefined> {
  if (!marks.claim(["run-hint", caller.sessionId ?? ""])) return undefined;
  const { findProgram } = await import("../../base/programs.ts");
  const ctxkit = findProgram("ctxkit", env, cwd) ? "ctxkit" : launcher();
  return { context: `ctxkit: \`${ctxkit} run -- COMMAND\` shortens a noisy command's output and keeps its failures.` };
}

export async function beforeCommand(
  tool: ShellUse,
  moment: Before,
  workspace: Workspace,
): Promise<Reaction | undefined> {
  const { command, syntax, input } = tool;
  const line = parseScript({ line: command, syntax });
  const wrapped = wrappedCommands(line);
  const history = new ShellHistory(workspace.marks, moment.caller);
  if (wrapped.length > 0) {
    const refusal = guardWrapped(wrapped, await permissionsAt(moment, workspace), moment);
    if (!refusal.deny) offerSpoolTo(moment, workspace);
    return refusal;
  }

  const wantsRaw = asksForRawOutput(command) || wantsRawOutput(workspace.env) || history.lastDigested() === command;
  const needsHelp = traitsOf(moment.caller.host).replaces !== "all" && noisyCommandsOf(line).length > 0;
  // The host shows a background command's output while it runs.
  if (wantsRaw || !needsHelp || input.run_in_background) return undefined;

  const permissions = await permissionsAt(moment, workspace);
  const ruling = permissions.judge(command, syntax);
  if (restricts(ruling)) return undefined;
  const mayRewrite =
    ruling.verdict === "allow" &&
    syntax === "posix" &&
    moment.canRewrite &&
    rewritesIn(moment.caller.host, workspace.config);
  const rewrite = mayRewrite ? rewriteOf(tool, line, moment, workspace) : undefined;
  if (!rewrite || !keepsItsStanding(rewrite, ruling, permissions, moment)) return hintOnce(moment, workspace);
  history.noteRewritten(tool, command);
  offerSpoolTo(moment, workspace);
  return { rewrite };
}
