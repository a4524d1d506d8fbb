import { filesPrintedBy } from "../../gate/file-print.ts";
import { pagePrintedBy } from "../../gate/page-fetch.ts";
import { shownCommands } from "../../gate/shown-commands.ts";
import type { MomentOf, Reaction, ToolUse } from "../../hosts/moment.ts";
import { abbreviate } from "../../text/cut.ts";
import { areToolsServed } from "../../workspace/presence.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { guideRead } from "./big-read.ts";

type ShellUse = Extract<ToolUse, { kind: "shell" }>;

/** A subagent may have been given none of our tools. */
function canFetchInstead({ caller }: MomentOf<"beforeTool">, { config, home }: Workspace): boolean {
  return config.denyCurlWget && config.tools.fetchAndIndex && !caller.isSubagent && areToolsServed(home);
}

function pageRefusal(url: string): string {
  return [
    `Nothing ran: this would print all of ${abbreviate(url, 200)} into the conversation.`,
    "Call ctx_fetch_and_index with the URL, then ctx_search; or save it to a file, or filter it.",
    "If that tool is missing or fails, run this same command again and it will go through.",
  ].join(" ");
}

export async function judgeCommand(
  { command, syntax }: ShellUse,
  moment: MomentOf<"beforeTool">,
  workspace: Workspace,
): Promise<Reaction | undefined> {
  const shown = shownCommands(command, syntax);
  const url = shown.map((invocation) => pagePrintedBy(invocation, syntax)).find(Boolean);
  if (url && canFetchInstead(moment, workspace)) {
    const isFirstTry = workspace.marks.claim(["page-held", moment.caller.sessionId ?? "", command]);
    return isFirstTry ? { deny: pageRefusal(url) } : undefined;
  }
  // After a `cd`, a relative path may name another file than the one we would look at.
  if (shown.some(({ program }) => program === "cd")) return undefined;
  for (const path of shown.flatMap(filesPrintedBy)) {
    const guidance = await guideRead(path, moment, workspace);
    if (guidance) return guidance;
  }
  return undefined;
}
