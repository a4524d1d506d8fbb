import { realpathSync } from "node:fs";
import { isAbsolute, join, relative, resolve } from "node:path";
import { resolveUserPath, userHome } from "../../core/base/environment.ts";
import { isInside, realPathOf } from "../../core/base/files.ts";
import { asArray, asObject, isObject } from "../../core/base/json.ts";
import type { PathRule } from "../../core/path-rules.ts";
import type { CommandLine, SimpleCommand } from "../../core/shell/command-line.ts";
import { invocationOf } from "../../core/shell/invocation.ts";
import { attempt } from "../permissions/files.ts";
import { globRule, sparing } from "../permissions/globs.ts";
import { type CommandPolicy, judgeLine, restrictedCommands } from "../permissions/judge.ts";
import type { HostPermissions, PermissionQuery, PermissionsReader } from "../permissions/rules.ts";
import {
  commandRules,
  deniedDomains,
  faultsInRules,
  parseToolRules,
  restrictedPaths,
  type ToolRule,
} from "../permissions/tool-rules.ts";
import {
  isTrusted,
  mainCheckout,
  readLayers,
  type SettingsLayer,
  startFolder,
  userFolderOf,
} from "./permission-layers.ts";
import { tempFolders } from "./temp-folders.ts";

/** Claude Code checks these programs' arguments against its path rules and working folders. */
const FILE_PROGRAMS = new Set(
  "awk cat cp cut diff find grep head jq ls mkdir mv rg rm rmdir sed sort stat tail tee touch uniq wc".split(" "),
);
/** In `auto` a classifier may overrule an allow rule, and `plan` runs only what it finds harmless. */
const MODES_THAT_FOLLOW_RULES = new Set(["default", "manual", "acceptEdits", "dontAsk", "bypassPermissions"]);

function rulesOf({ values, file }: SettingsLayer, verdicts: readonly ToolRule["verdict"][]): ToolRule[] {
  return verdicts.flatMap((verdict) => parseToolRules(asArray(asObject(values.permissions)[verdict]), verdict, file));
}

function allowRules(layers: readonly SettingsLayer[], query: PermissionQuery): ToolRule[] {
  const isLockedDown = layers.some(
    ({ scope, values }) => scope === "managed" && values.allowManagedPermissionRulesOnly === true,
  );
  const inScope = (wanted: SettingsLayer["scope"]): ToolRule[] =>
    layers.filter(({ scope }) => scope === wanted).flatMap((layer) => rulesOf(layer, ["allow"]));
  if (isLockedDown) return inScope("managed");
  const ofProject = inScope("project");
  return [...inScope("managed"), ...inScope("user"), ...(ofProject.length > 0 && isTrusted(query) ? ofProject : [])];
}

function pathsOfRules(layer: SettingsLayer, tools: string[], query: PermissionQuery): PathRule[] {
  const anchors = { home: userHome(query.env), settings: layer.anchor, cwd: startFolder(query) };
  return restrictedPaths(rulesOf(layer, ["deny", "ask"]), tools, anchors).flatMap((rule) => [
    rule,
    ...inWorktree(rule, query),
  ]);
}

/** A rule on the main checkout's files also covers their copies in the worktree that the session has entered. */
function inWorktree(rule: PathRule, { projectRoot }: PermissionQuery): PathRule[] {
  const [main, base] = [attempt([], () => mainCheckout(projectRoot)) ?? projectRoot, realPathOf(rule.base)];
  if (!isInside(main, base) || isInside(projectRoot, base)) return [];
  return [{ ...rule, base: join(projectRoot, relative(main, base)) }];
}

function faultsOf({ values: { permissions = {} }, file }: SettingsLayer): string[] {
  if (!isObject(permissions)) return [`permissions in ${file} is not an object.`];
  return ["deny", "ask"].flatMap((key) => faultsInRules(permissions[key], `permissions.${key}`, file));
}

/** The folders that the user has added, this session's transcript and saved tool output, and the project's temporary files. */
function readablePaths(layers: readonly SettingsLayer[], query: PermissionQuery): string[] {
  const { env, caller } = query;
  const added = layers.flatMap(({ scope, values }) => {
    const folders = asArray(asObject(values.permissions).additionalDirectories);
    const counts = folders.length > 0 && scope !== "nearby" && (scope !== "project" || isTrusted(query));
    return counts ? folders.filter((folder) => typeof folder === "string") : [];
  });
  const projectName = startFolder(query).replace(/[^a-z0-9]/gi, "-");
  const projectFolder = join(userFolderOf(env), "projects", projectName);
  const session =
    caller.transcriptPath?.replace(/\.jsonl$/, "") ?? (caller.sessionId && join(projectFolder, caller.sessionId));
  return [
    ...added.map((folder) => resolveUserPath(folder, startFolder(query), env)),
    ...(session ? [session, `${session}.jsonl`] : []),
    ...tempFolders(env).map((folder) => join(folder, projectName)),
  ];
}

function isSandboxed(layers: readonly SettingsLayer[]): boolean {
  return layers.some(({ values }) => asObject(values.sandbox).enabled === true);
}

/** Then a line's spelling decides on which side of Claude Code's sandbox it runs. */
function hasUnsandboxedCommands(layers: readonly SettingsLayer[]): boolean {
  return (
    isSandboxed(layers) && layers.some(({ values }) => asArray(asObject(values.sandbox).excludedCommands).length > 0)
  );
}

/** Claude Code's own sandbox has lists of paths too. In these, unlike in a rule, one leading slash is the root. */
function pathsOfSandbox(layers: readonly SettingsLayer[], key: string, { env }: PermissionQuery): PathRule[] {
  if (!isSandboxed(layers)) return [];
  return layers.flatMap(({ values, anchor, file }) =>
    asArray(asObject(asObject(values.sandbox).filesystem)[key])
      .filter((path) => typeof path === "string")
      .map((path) => globRule(resolveUserPath(path, anchor, env), `sandbox.filesystem.${key} in ${file}`)),
  );
}

/** One `cd` inside the project needs no approval, unless Git follows: another folder can hold other hooks. */
function isHarmlessCd({ words, assignments }: SimpleCommand, line: CommandLine, query: PermissionQuery): boolean {
  const [program, folder] = words;
  if (program !== "cd" || folder === undefined || words.length + assignments.length > 2) return false;
  if (line.commands.filter((other) => /^(cd|git)$/.test(invocationOf(other.words).program)).length > 1) return false;
  const target = attempt([], () => realpathSync(resolve(query.cwd, folder)));
  return target !== undefined && isInside(startFolder(query), target);
}

function read(query: PermissionQuery): HostPermissions {
  const problems: string[] = [];
  const layers = readLayers(query, problems);
  problems.push(...layers.flatMap(faultsOf));
  const restricting = layers.flatMap((layer) => rulesOf(layer, ["deny", "ask"]));
  const shellTools = process.platform === "win32" ? ["Bash", "PowerShell"] : ["Bash"];
  const mode = query.caller.permissionMode ?? "default";
  const except = pathsOfSandbox(layers, "allowRead", query).map(({ base, pattern = "" }) => join(base, pattern));
  const unreadable = [
    ...layers.flatMap((layer) => pathsOfRules(layer, ["Read"], query)),
    ...pathsOfSandbox(layers, "denyRead", query).map((rule) => sparing(rule, except)),
  ];
  const unwritable = [
    ...layers.flatMap((layer) => pathsOfRules(layer, ["Edit", "Write"], query)),
    ...pathsOfSandbox(layers, "denyWrite", query),
  ];

  const meetsPathChecks = ({ words }: SimpleCommand): boolean => {
    const { program, args } = invocationOf(words);
    const mayLeaveProject = args.some((arg) => isAbsolute(arg) || /^~|\.\./.test(arg));
    return FILE_PROGRAMS.has(program) && (mayLeaveProject || unreadable.length + unwritable.length > 0);
  };
  const policy = (shellTool: string): CommandPolicy => ({
    rules: commandRules([...restricting, ...allowRules(layers, query)], shellTool),
    runsUnprompted: (command, line) => mode === "bypassPermissions" || isHarmlessCd(command, line, query),
    isInDoubt: ({ commands }) =>
      problems.length > 0 ||
      hasUnsandboxedCommands(layers) ||
      !MODES_THAT_FOLLOW_RULES.has(mode) ||
      commands.some(meetsPathChecks),
  });
  return {
    judge: (line, syntax = "posix") => judgeLine(line, syntax, policy(syntax === "posix" ? "Bash" : "PowerShell")),
    restrictedCommands: restrictedCommands(shellTools.flatMap((tool) => commandRules(restricting, tool))),
    readable: readablePaths(layers, query),
    unreadable,
    unwritable,
    deniedDomains: deniedDomains(restricting),
    isReadOnly: mode === "plan",
    // On Windows the setting has no effect.
    isSandboxed: process.platform !== "win32" && isSandboxed(layers),
    problems,
  };
}

export const permissions: PermissionsReader = { read };
