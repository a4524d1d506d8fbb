// Holds the user's command rules while code runs, however it spells a command. Each program that a rule names gets a
// stub at the front of PATH, which judges the real arguments. One that a rule bans whole is also masked where it lies.
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, delimiter, dirname, extname, join, resolve } from "node:path";
import { type Environment, resolveUserPath } from "../../core/base/environment.ts";
import { realPathOf } from "../../core/base/files.ts";
import { groupBy } from "../../core/base/group-by.ts";
import { findProgram, withCompletePath } from "../../core/base/programs.ts";
import type { FileSearch } from "../../core/file-search.ts";
import { isFile } from "../../core/path-kinds.ts";
import { quoteWord } from "../../core/shell/quote.ts";
import { POSIX_SHELLS } from "../../core/shell/scripts.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { RestrictedCommand } from "../../hosts/permissions/rules.ts";
import { isInPackage } from "./covered-paths.ts";

export interface Stub {
  /** The program as the rules spell it: a name or a path. */
  program: string;
  /** The script that stands in for it, alone in its folder. */
  file: string;
  /** The rule that covers every use of the program, if one does. */
  bannedBy: RestrictedCommand | undefined;
}

/** One file that is many programs, chosen by the name that it is called by. Masking it would ban them all. */
const MULTI_CALL = /^(busybox|toybox|coreutils|rustup|mise|volta-shim|snap|ccache)$/;
const PROJECT_PROGRAM_FOLDERS = ["node_modules/.bin", ".venv/bin"];
const EXIT_CANNOT_RUN = 126;

/** Every script starts through a shell or `env`, and they do nothing that shell code cannot. */
function programOf({ pattern }: RestrictedCommand): string | undefined {
  const program = /^([^\s*=]+)(?:\s|\*?$)/.exec(pattern)?.[1];
  const name = basename(program ?? "");
  return POSIX_SHELLS.has(name) || name === "env" || /^\.*$/.test(name) ? undefined : program;
}

const bansWholeProgram = ({ pattern }: RestrictedCommand): boolean => /^[^\s*]+ ?\*$/.test(pattern);

/** Each file that the name may run, with its symlinks resolved. */
function installedFiles(program: string, { env, cwd, project }: Workspace): string[] {
  const folders = [
    ...(withCompletePath(env).PATH ?? "").split(delimiter),
    ...PROJECT_PROGRAM_FOLDERS.map((folder) => join(project.root, folder)),
  ];
  const candidates = program.includes("/")
    ? [cwd, project.root].map((folder) => resolveUserPath(program, folder, env))
    : folders.map((folder) => resolve(cwd, folder, program));
  return [...new Set(candidates.filter((path) => findProgram(path, {})).map(realPathOf))];
}

const isShared = (file: string, program: string): boolean =>
  MULTI_CALL.test(basename(file)) && basename(file) !== program;

/** Whether confinement alone keeps this code from breaking the rule. It may name a file that no mask covers. */
export function isEnforcedByMask(rule: RestrictedCommand, code: string, workspace: Workspace): boolean {
  const program = bansWholeProgram(rule) ? programOf(rule) : undefined;
  if (!program) return false;
  const files = installedFiles(program, workspace);
  const isNamed = code.includes(files.length > 0 ? `/${basename(program)}` : program);
  return !isNamed && !files.some((file) => isShared(file, program));
}

/** Where an installation keeps a second copy of a program, as Git does, and a version manager the real ones. */
function twinsOf(file: string, search: FileSearch): string[] {
  const [name, prefix] = [basename(file), dirname(dirname(file))];
  const depths = basename(dirname(file)) === "shims" ? { versions: 3, installs: 4 } : { lib: 2, libexec: 2 };
  return Object.entries(depths).flatMap(
    ([folder, maxDepth]) =>
      search.find(join(prefix, folder), (path, each) => each === name && isFile(path), { maxDepth }).paths,
  );
}

function haveSameBytes(one: string, other: string): boolean {
  try {
    return (
      statSync(one).size === statSync(other).size && isFile(other) && readFileSync(one).equals(readFileSync(other))
    );
  } catch {
    return false; // What we cannot read, code cannot copy.
  }
}

/** The files of a program that is banned whole. Code can neither run nor read them, so it can make no copy. */
export function filesToMask({ program, bannedBy }: Stub, workspace: Workspace, search: FileSearch): string[] {
  if (!bannedBy) return [];
  const { root } = workspace.project;
  const installed = installedFiles(program, workspace).filter((file) => !isShared(file, program));
  const known = [...installed, ...installed.flatMap((file) => twinsOf(file, search))];
  const isCopy = (path: string, name: string): boolean =>
    installed.length > 0 &&
    ["", extname(program)].includes(extname(name)) &&
    !isInPackage(root, path) &&
    installed.some((file) => haveSameBytes(file, path));
  const isWanted = (path: string, name: string): boolean =>
    name === program ? findProgram(path, {}) !== undefined : isCopy(path, name);
  const files = [...known, ...search.find(root, isWanted).paths];
  // Behind the proxy, a helper of ours needs Node inside the sandbox.
  const needed = workspace.config.sandbox.allowDomains.length > 0 ? realPathOf(process.execPath) : undefined;
  return files.map(realPathOf).filter((file) => file !== needed && !isShared(file, program));
}

function refusal(program: string, { verdict, source }: RestrictedCommand): string {
  const why =
    verdict === "deny"
      ? "denies it. Only the user can change that rule."
      : "needs the user's approval. Run it with your own shell tool, which can ask.";
  return `printf '%s\\n' ${quoteWord(`[sandbox] Blocked ${program}: ${source} ${why}`)} >&2; exit ${EXIT_CANNOT_RUN}`;
}

function casePattern(pattern: string): string {
  const spellings = pattern.endsWith(" *") ? [pattern, pattern.slice(0, -2)] : [pattern];
  const literal = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;
  return spellings.map((spelling) => spelling.split("*").map(literal).join("*")).join("|");
}

/** The stub leaves PATH before it hands over, since a version manager's shim would find it again. */
function judgingScript(program: string, rules: RestrictedCommand[], folder: string): string[] {
  return [
    `case ${quoteWord(program)}"\${1+ $*}" in`,
    ...rules.map((rule) => `${casePattern(rule.pattern)}) ${refusal(program, rule)} ;;`),
    "esac",
    `own=:${quoteWord(folder)}: rest=:$PATH:`,
    'while [ "${rest#*"$own"}" != "$rest" ]; do rest=${rest%%"$own"*}:${rest#*"$own"}; done',
    "rest=${rest#:}",
    "PATH=${rest%:}",
    `exec ${quoteWord(program)} "$@"`,
  ];
}

/** Writes the stubs below `codeFolder`. Windows has no way to run one. */
export function writeStubs(rules: readonly RestrictedCommand[], codeFolder: string): Stub[] {
  if (process.platform === "win32") return [];
  return [...groupBy(rules, (rule) => programOf(rule) ?? "")].flatMap(([program, ofProgram], index) => {
    if (!program) return [];
    const folder = join(codeFolder, "stubs", String(index));
    const file = join(folder, basename(program));
    const bannedBy = ofProgram.find(bansWholeProgram);
    const lines = bannedBy ? [refusal(program, bannedBy)] : judgingScript(program, ofProgram, folder);
    mkdirSync(folder, { recursive: true });
    writeFileSync(file, ["#!/bin/sh", ...lines, ""].join("\n"), { mode: 0o700 });
    return [{ program, file, bannedBy }];
  });
}

/** A program that is not installed gets no stub, or scripts that look for it would find one. */
export function withStubsOnPath(env: Environment, stubs: readonly Stub[]): Environment {
  const onPath = stubs.filter(({ program }) => !program.includes("/") && findProgram(program, env));
  return onPath.length === 0
    ? env
    : { ...env, PATH: [...onPath.map(({ file }) => dirname(file)), env.PATH].join(delimiter) };
}
