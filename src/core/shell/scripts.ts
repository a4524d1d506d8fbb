import type { CommandLine, ShellSyntax, SimpleCommand } from "./command-line.ts";
import { invocationOf } from "./invocation.ts";
import { parseCommandLine } from "./parse.ts";
import { parsePowerShell } from "./powershell.ts";

export interface Script {
  line: string;
  syntax: ShellSyntax;
}

/** How many levels of nested shells are parsed. */
export const MAX_SCRIPT_DEPTH = 4;

export const POSIX_SHELLS = new Set(["sh", "bash", "zsh", "dash", "ksh"]);
const POWERSHELLS = new Set(["powershell", "pwsh"]);

export function parseScript({ line, syntax }: Script): CommandLine {
  return syntax === "posix" ? parseCommandLine(line) : parsePowerShell(line);
}

/** PowerShell takes any abbreviation of an option, and Windows' own takes a command with no option at all. */
function powerShellScript(program: string, args: readonly string[]): string | undefined {
  const placeOf = (option: string, alias?: string): number =>
    args.findIndex((arg) => {
      const name = /^(?:--?|\/)(\w+)$/.exec(arg.toLowerCase())?.[1];
      return name !== undefined && (option.startsWith(name) || name === alias);
    });
  const [commandAt, encodedAt] = [placeOf("commandwithargs", "cwa"), placeOf("encodedcommand", "ec")];
  if (commandAt >= 0) return args.slice(commandAt + 1).join(" ");
  if (encodedAt >= 0) return Buffer.from(args[encodedAt + 1] ?? "", "base64").toString("utf16le");
  const start = args.findIndex((arg, at) => !arg.startsWith("-") && !/^-(ex|ep|w|v)/i.test(args[at - 1] ?? ""));
  return program === "powershell" && start >= 0 && placeOf("file") < 0 ? args.slice(start).join(" ") : undefined;
}

/** What `eval …`, `trap …`, `bash -c …`, `bash <<END`, `cmd /c …` or `pwsh -Command …` is given to run. */
export function innerScript({ words, stdinText }: SimpleCommand): Script | undefined {
  const { program, args } = invocationOf(words);
  if (program === "eval") return { line: args.join(" "), syntax: "posix" };
  if (program === "trap") return { line: args.find((arg) => arg !== "--") ?? "", syntax: "posix" };
  if (POSIX_SHELLS.has(program)) {
    const runsStdin = args.includes("-s") || args.every((arg) => arg.startsWith("-"));
    const flagAt = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
    const given = flagAt < 0 ? undefined : args.slice(flagAt).find((arg) => !arg.startsWith("-"));
    const line = given ?? (runsStdin ? stdinText : undefined);
    return line === undefined ? undefined : { line, syntax: "posix" };
  }
  // The simple lines that agents give cmd read the same in either syntax. Git Bash users double the slash.
  if (program === "cmd" && /^\/+c$/i.test(args[0] ?? "")) return { line: args.slice(1).join(" "), syntax: "posix" };
  const line = POWERSHELLS.has(program) ? (powerShellScript(program, args) ?? stdinText) : undefined;
  return line === undefined ? undefined : { line, syntax: "powershell" };
}

/** The commands of a line, with those that it hands to other shells. */
export function allCommands({ commands }: CommandLine, depth = 0): SimpleCommand[] {
  return commands.flatMap((command) => {
    const script = depth < MAX_SCRIPT_DEPTH ? innerScript(command) : undefined;
    return [command, ...(script ? allCommands(parseScript(script), depth + 1) : [])];
  });
}
