import type { Environment } from "../../core/base/environment.ts";
import { messageOf } from "../../core/base/errors.ts";
import { asksForRawOutput, wantsRawOutput } from "../../core/shell/raw.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type Handler, on } from "../../hosts/api/handler.ts";
import type { HandlerResult, HookEvent, HookEventOf } from "../../hosts/api/hook-event.ts";
import { ShellHistory } from "./history.ts";

const MAX_PARSED_LENGTH = 10_000;
/** For a shorter result, the compressor takes longer to load than the model takes to read what it could save. */
const MIN_REPLACED_BYTES = 2000;

/** Holds the user's rules against a command that is handed to ctxkit. No config switches it off, and it fails closed. */
export async function guardRun(event: HookEvent, env: Environment): Promise<HandlerResult> {
  if (event.kind !== "beforeTool" || event.tool.kind !== "shell") return undefined;
  const unquoted = event.tool.command.replace(/\\\n|["'`\\]/g, "");
  if (!/ctxkit/i.test(unquoted) || !/run|proxy/.test(unquoted)) return undefined;
  try {
    return await (await import("./run-guard.ts")).guardWrapped(event.tool, event, env);
  } catch (error) {
    return {
      deny: `Nothing was run: ctxkit could not apply the user's rules. ${messageOf(error)} Run it without ctxkit.`,
    };
  }
}

async function beforeTool(event: HookEventOf<"beforeTool">, workspace: Workspace): Promise<HandlerResult> {
  const { tool } = event;
  if (tool.kind !== "shell" || tool.command.length > MAX_PARSED_LENGTH) return undefined;
  if (!(await import("./worth-parsing.ts")).isWorthParsing(tool.command)) return undefined;
  return (await import("./before-command.ts")).beforeCommand(tool, event, workspace);
}

async function afterTool(event: HookEventOf<"afterTool">, workspace: Workspace): Promise<HandlerResult> {
  const { tool, result, caller } = event;
  const history = new ShellHistory(workspace.hookState, caller);
  const lastDigested = history.takeLastDigested();
  const written = tool.kind === "shell" ? history.takeWritten(tool) : undefined;

  // A call is known by its command, or else by all that was passed to it.
  const command = tool.kind === "shell" ? (written ?? tool.command) : undefined;
  const call = command ?? `${tool.name} ${JSON.stringify(tool.input)}`;
  if (result.text.includes("[ctxkit: ")) {
    if (command === undefined) return undefined;
    history.noteDigested(command);
    await (await import("./spooled.ts")).collectSpooled(workspace);
    return undefined;
  }
  const wantsRaw = call === lastDigested || asksForRawOutput(command ?? "") || wantsRawOutput(workspace.env);
  const isShort = Buffer.byteLength(result.text) < MIN_REPLACED_BYTES && !result.fullOutputPath;
  if (wantsRaw || isShort || !result.isReplaceable || !workspace.config.shell.replace) return undefined;

  const output = await (await import("./replace.ts")).replacementFor(event, command, workspace);
  if (output !== undefined) history.noteDigested(call);
  return { output };
}

export const shellHandlers: Handler[] = [
  on("beforeTool", "compress", beforeTool),
  on("afterTool", "compress", afterTool),
  // The user may have changed anything since, so the next command is no repeat.
  on("prompt", "compress", ({ caller }, { hookState }) => void new ShellHistory(hookState, caller).takeLastDigested()),
];
