// Some code cannot be judged against a rule: it computes its commands, or starts them from another language. The host's
// own shell tool can then decide.
import { existsSync } from "node:fs";
import { join } from "node:path";
import ignore from "ignore";
import { type Environment, resolveUserPath } from "../../core/base/environment.ts";
import { realPathOf } from "../../core/base/files.ts";
import { entriesOf, matcherOf, type PathRule } from "../../core/path-rules.ts";
import type { CommandLine, SimpleCommand } from "../../core/shell/command-line.ts";
import { invocationOf } from "../../core/shell/invocation.ts";
import { allCommands, innerScript, POSIX_SHELLS } from "../../core/shell/scripts.ts";
import type { RestrictedCommand } from "./rules.ts";

/** Programs that take code or a command from their arguments or input. */
const RUNS_TEXT =
  /^(python[\d.]*|py|node|deno|bun|perl|ruby|php|g?awk|find|parallel|watch|flock|su|env|source|\.|eval|npx|pwsh|powershell|cmd|iex|invoke-expression|start-process)$/;

/** How Python, JavaScript, Perl, Ruby and awk start a program. `platform.system()` and `pattern.exec()` do not. */
const STARTS_PROGRAMS =
  /subprocess|child_process|(?<!platform\.)\bsystem\s*\(|\bpopen\b|\bos\.(?:exec|spawn|posix_spawn|startfile)|from os import.*(?:system|exec|spawn)|import (?:pty|sh)\b|["'](?:execa|shelljs|zx|cross-spawn)["']/;
const SEARCHES = /^(?:[ef]?grep|rg|ag)$/;
/** A variable, a substitution, a glob or braces. */
const EXPANSION = /[$`*?]|\[.+\]|\{.*\}/;
/** Ways to start a program without looking it up in the PATH that the shell was given. */
const AVOIDS_PATH = /\bPATH\b|\benv\s+-|\b(?:command|hash)\s+-p/;

const wordsIn = (text: string): string[] =>
  text.toLowerCase().match(/[\p{L}\p{N}_][\p{L}\p{N}_-]*|--?[\p{L}\p{N}][\p{L}\p{N}_-]*/gu) ?? [];

/** Whether a command takes a program's very name from a variable or another command, or is a shell that is fed code. */
function computesProgram(command: SimpleCommand): boolean {
  const { program, args } = invocationOf(command.words);
  const readsPipe = POSIX_SHELLS.has(program) && !innerScript(command) && args.every((arg) => /^-[a-z]*$/.test(arg));
  const runsFound = program === "find" && /-(?:exec|ok)\w* \{\}/.test(args.join(" "));
  return readsPipe || runsFound || EXPANSION.test(program);
}

/** Whether a line may run a command with `ruleWords` that its own words do not show. */
function mayHide(line: CommandLine, ruleWords: readonly string[]): boolean {
  const runsUnseen = ({ words, isLiteral }: SimpleCommand): boolean => {
    const { program } = invocationOf(words);
    if (words.includes("xargs")) return true;
    return POSIX_SHELLS.has(program) || RUNS_TEXT.test(program) || (!isLiteral && ruleWords.includes(program));
  };
  return !line.isWellFormed || allCommands(line).some(runsUnseen);
}

/** Whether a command runs the rule's program with arguments that are not known yet, and could be the rule's. */
function computesArguments({ words }: SimpleCommand, pattern: string): boolean {
  const [ruleProgram = "", firstOfRule = "*"] = pattern.split(" ");
  const { program, args } = invocationOf(words);
  const [first = "$"] = args;
  const mayAgree = first === firstOfRule || EXPANSION.test(first) || firstOfRule.includes("*");
  const isComputed = words.includes("xargs") || args.some((arg) => EXPANSION.test(arg));
  return program === invocationOf([ruleProgram]).program && isComputed && mayAgree;
}

/** Whether a command is given the file of the rule's program, which it may link, copy or start. */
function handlesProgram({ words }: SimpleCommand, pattern: string): boolean {
  const [program = ""] = pattern.split(" ");
  return invocationOf(words).args.some((arg) => arg.endsWith(`bin/${program}`));
}

/** Looking for the word `subprocess` starts no program, so each argument of a search is left out once. */
function withoutSearchTerms(text: string, commands: readonly SimpleCommand[]): string {
  return commands
    .map(({ words }) => invocationOf(words))
    .flatMap(({ program, args }) => (SEARCHES.test(program) ? args.filter((arg) => STARTS_PROGRAMS.test(arg)) : []))
    .reduce((rest, term) => rest.replace(term, ""), text);
}

export interface UnjudgedCode {
  text: string;
  /** Its shell syntax. Absent for another language. */
  lines: readonly CommandLine[] | undefined;
  /** Whether the real arguments will be judged whenever a program is started through PATH. */
  isPathGuarded?: boolean;
}

/** The first rule that the code may break, in a way that its syntax does not show. */
export function suspectedRule(
  { text, lines, isPathGuarded }: UnjudgedCode,
  rules: readonly RestrictedCommand[],
): RestrictedCommand | undefined {
  const commands = lines?.flatMap((line) => allCommands(line)) ?? [];
  const named = new Set([...wordsIn(text), ...wordsIn(text.replace(/["'\\]/g, ""))]);
  const isNamed = ({ pattern }: RestrictedCommand): boolean => {
    const words = wordsIn(pattern);
    if (words.length === 0 || !words.every((word) => named.has(word))) return false;
    return lines ? lines.some((line) => mayHide(line, words)) : STARTS_PROGRAMS.test(text);
  };
  const skipsGuard = ({ words }: SimpleCommand): boolean =>
    !isPathGuarded || AVOIDS_PATH.test(text) || words.at(-invocationOf(words).args.length - 1)?.includes("/") === true;
  const isCalledBlindly = ({ pattern }: RestrictedCommand): boolean =>
    commands.some((each) => handlesProgram(each, pattern) || (computesArguments(each, pattern) && skipsGuard(each)));
  const hasOtherLanguage = !lines || commands.some(({ words }) => RUNS_TEXT.test(invocationOf(words).program));
  const mayRunAnything =
    commands.some(computesProgram) || (hasOtherLanguage && STARTS_PROGRAMS.test(withoutSearchTerms(text, commands)));
  return rules.find((rule) => isNamed(rule) || isCalledBlindly(rule)) ?? (mayRunAnything ? rules[0] : undefined);
}

const WILDCARD = /[*?]|\[.+\]/;

/** The existing paths that a shell would put in the place of `segments`, read from `folder`. */
function expandGlob(folder: string, [segment, ...rest]: readonly string[]): string[] {
  if (segment === undefined) return existsSync(folder) ? [folder] : [];
  if (!WILDCARD.test(segment)) return expandGlob(join(folder, segment), rest);
  const pattern = ignore({ allowRelativePaths: true }).add(`/${segment.replaceAll("[!", "[^")}`);
  return entriesOf(folder)
    .filter(({ name }) => (segment.startsWith(".") || !name.startsWith(".")) && pattern.ignores(name))
    .flatMap(({ name }) => expandGlob(join(folder, name), rest));
}

/** A name with a wildcard stands for what it matches, and for the folder before the wildcard. */
function pathsNamed(name: string, folder: string, env: Environment): string[] {
  const segments = name.split(/(?<=[/\\])/);
  const wildAt = segments.findIndex((segment) => WILDCARD.test(segment));
  if (wildAt < 0) return [resolveUserPath(name, folder, env)];
  const start = resolveUserPath(segments.slice(0, wildAt).join("") || ".", folder, env);
  const matches = expandGlob(start, segments.slice(wildAt).join("").split(/[/\\]/));
  // Brackets may be part of a file's name, as in `app/[id]/page.tsx`.
  const literal = /[*?]/.test(name) ? [] : [resolveUserPath(name, folder, env)];
  return [...(wildAt > 0 ? [start] : []), ...matches, ...literal];
}

const BRACED_WORD = /(?<!\S)(?=\S{0,200}\{)\S{1,200}/g;
const MAX_BRACE_DEPTH = 2;

/** `.{env,x}` is `.env` and `.x`. */
function expandBraces(word: string, depth = 0): string[] {
  const [, start, list, end] = /^([^{]*)\{([^{}]*,[^{}]*)\}(.*)$/.exec(word) ?? [];
  if (list === undefined || depth >= MAX_BRACE_DEPTH) return [word];
  return list.split(",").flatMap((item) => expandBraces(`${start}${item}${end}`, depth + 1));
}

/** The first rule that covers a path which one of `texts` is, or holds: `.env`, `--file=.env`, `HEAD:.env`. */
export function ruleOnNamedPath(
  texts: readonly string[],
  rules: readonly PathRule[],
  { folders, env, mustExist }: { folders: readonly string[]; env: Environment; mustExist?: boolean },
): PathRule | undefined {
  if (rules.length === 0) return undefined;
  const names = texts
    .map((text) =>
      text.replace(/\$HOME\b|\$\{HOME\}|\$env:(?:USERPROFILE|HOME)\b/gi, "~").replace(/\$PWD\b|\$\{PWD\}/gi, "."),
    )
    .flatMap((text) => [text, ...(text.match(BRACED_WORD) ?? []).flatMap((word) => expandBraces(word))])
    // PowerShell takes a backslash on every system.
    .flatMap((text) => [text, text.replaceAll("\\", "/")])
    .flatMap((text) =>
      [/[\s"'`=,;|&<>(){}]+/, /[\s"'`=:@,;|&<>()[\]{}]+/, /["'`\n]/].flatMap((gap) => text.split(gap)),
    );
  const paths = [...new Set(names)]
    // In code, a lone star is a product or a column list far more often than files.
    .filter((name) => name !== "" && !(mustExist && /^[*?]+$/.test(name)))
    .flatMap((name) => folders.flatMap((folder) => pathsNamed(name, folder, env)))
    .filter((path) => !mustExist || existsSync(path))
    .flatMap((path) => [path, realPathOf(path)]);
  return rules.find((rule) => paths.some(matcherOf(rule)));
}
