// The host judges `ctxkit run -- X` by its first words. We suggest that form, so we apply the user's rules to X.
import { resolve } from "node:path";
import type { Environment } from "../../core/base/environment.ts";
import type { CommandLine, SimpleCommand } from "../../core/shell/command-line.ts";
import { invocationOf } from "../../core/shell/invocation.ts";
import { parseCommandLine } from "../../core/shell/parse.ts";
import { quoteWord } from "../../core/shell/quote.ts";
import { allCommands, MAX_SCRIPT_DEPTH, parseScript } from "../../core/shell/scripts.ts";
import { findProject } from "../../core/workspace/project.ts";
import type { HandlerResult, HookEventOf, ToolUse } from "../../hosts/api/hook-event.ts";
import type { HostPermissions, Ruling } from "../../hosts/permissions/rules.ts";
import { ruleOnNamedPath, suspectedRule } from "../../hosts/permissions/suspicion.ts";
import { ctxkitCalls, wrappedCommands } from "./own-commands.ts";
import { permissionsAt, restricts } from "./permissions.ts";

type ShellUse = Extract<ToolUse, { kind: "shell" }>;

const FILE_CHANGERS = new Set(
  [
    "rm rmdir mv cp tee sed touch truncate dd ln chmod install",
    "set-content add-content clear-content out-file tee-object new-item remove-item move-item copy-item rename-item",
    "export-csv ac clc sc ni ri mi cpi rni del erase rd move copy ren",
  ].flatMap((names) => names.split(" ")),
);
const FOLDER_CHANGERS = new Set("cd pushd chdir sl set-location push-location".split(" "));
const RUN_IT_BARE = "Run it without ctxkit, so that the host can judge it.";

/** The wrapped commands as one line, with those that they wrap in turn. */
function unwrap(line: CommandLine, depth = 0): string[] {
  const lines = wrappedCommands(line).map((words) => words.map(quoteWord).join(" "));
  const inner = depth < MAX_SCRIPT_DEPTH ? lines.flatMap((text) => unwrap(parseCommandLine(text), depth + 1)) : [];
  return [...lines, ...inner];
}

function writesFile({ operator, target }: SimpleCommand["redirects"][number]): boolean {
  const isDescriptor = operator === ">&" && /^(?:\d+|-)$/.test(target);
  return operator.includes(">") && !isDescriptor && !/^(?:\/dev\/|\$)null$/i.test(target);
}

function judgePaths(
  commands: SimpleCommand[],
  sources: string[],
  host: HostPermissions,
  folders: string[],
  env: Environment,
): Ruling | undefined {
  const calls = commands.map(({ words }) => invocationOf(words));
  const redirects = commands.flatMap((command) => command.redirects);
  const read = [
    ...sources,
    ...calls.flatMap(({ args }) => args),
    ...redirects.filter(({ operator }) => /^<>?$/.test(operator)).map(({ target }) => target),
  ];
  const written = [
    ...calls.filter(({ program }) => FILE_CHANGERS.has(program)).flatMap(({ args }) => args),
    ...redirects.filter(writesFile).map(({ target }) => target),
  ];
  const where = { folders, env };
  const rule = ruleOnNamedPath(read, host.unreadable, where) ?? ruleOnNamedPath(written, host.unwritable, where);
  return rule && { verdict: "deny", rule: rule.source };
}

/** The working folder, and those that the line may have changed to. */
function foldersOf(lines: CommandLine[], cwd: string): string[] {
  const targets = lines
    .flatMap((line) => allCommands(line))
    .map(({ words }) => invocationOf(words))
    .flatMap(({ program, args }) => (FOLDER_CHANGERS.has(program) && args.find((arg) => !arg.startsWith("-"))) || []);
  return [cwd, ...targets.flatMap((folder, at) => [resolve(cwd, folder), resolve(cwd, ...targets.slice(0, at + 1))])];
}

export async function guardWrapped(
  { command, syntax }: ShellUse,
  event: HookEventOf<"beforeTool">,
  env: Environment,
): Promise<HandlerResult> {
  const line = parseScript({ line: command, syntax });
  const texts = unwrap(line);
  if (texts.length === 0) return undefined;
  const host = await permissionsAt(event, { env, project: findProject(event.cwd) });
  if (host.problems.length > 0) {
    return { deny: `Nothing was run: the user's rules cannot be read. ${host.problems[0]} ${RUN_IT_BARE}` };
  }

  const text = texts.filter(Boolean).join("; ");
  const wrapped = parseCommandLine(text);
  // What the shell opens for ctxkit counts too: the host may not look at a line that a rule allows.
  const redirecting = allCommands(line).filter((each) => ctxkitCalls({ commands: [each] }).length > 0);
  const commands = [...allCommands(wrapped), ...redirecting.map((each) => ({ ...each, words: [] }))];
  // A variable or `xargs` may take a path from anywhere in the line.
  const sources = /[$`]/.test(text) || /\bxargs\b/.test(command) ? [command] : [];
  const suspected = suspectedRule({ text: command, lines: [line, wrapped] }, host.restrictedCommands ?? []);
  const rulings: (Ruling | undefined)[] = [
    ...[host.judge(text), host.judge(text, syntax)].filter(restricts),
    judgePaths(commands, sources, host, foldersOf([line, wrapped], event.cwd), env),
    suspected && { verdict: "ask", rule: suspected.source },
  ];
  const ruling = rulings.find((each) => each?.verdict === "deny") ?? rulings.find(Boolean);
  if (!ruling) return undefined;
  const reason = `The command given to ctxkit may fall under ${ruling.rule ?? "a permission rule"}.`;
  return ruling.verdict === "ask" && event.canAsk
    ? { ask: reason }
    : { deny: `${reason} Nothing was run. ${RUN_IT_BARE}` };
}
