// Our tools must not be a way around the host's own rules, nor a way to the user's keys.
import { parse } from "node:path";
import { resolveUserPath } from "../../core/base/environment.ts";
import { CtxkitError } from "../../core/base/errors.ts";
import { isInside, realPathOf } from "../../core/base/files.ts";
import { matcherOf, type PathRule } from "../../core/path-rules.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { Caller } from "../../hosts/api/hook-event.ts";
import { HOSTS } from "../../hosts/list.ts";
import type { HostPermissions } from "../../hosts/permissions/rules.ts";
import { sandboxFolders } from "../sandbox/folders.ts";
import { CREDENTIALS, configuredRules, hiddenPaths, OUTSIDE, OWN_STORE } from "../sandbox/hidden-paths.ts";

export interface ReadAccess {
  /** Whether an absolute path may be read, wherever its symlinks lead. Cheap enough for each file of a folder. */
  allows(path: string): boolean;
  /** The same for a file that is already indexed, which the user may have chosen anywhere. */
  allowsIndexed(path: string): boolean;
  /** Makes a path that the model gave absolute. Throws, naming the rule, if it may not be read. */
  resolve(path: string): string;
}

/** The rules of the caller's host. Throws if some cannot be read. A caller that does not say who it is gets the restrictions of them all. */
export async function callerPermissions(workspace: Workspace, caller: Caller): Promise<HostPermissions> {
  const query = { env: workspace.env, cwd: workspace.cwd, projectRoot: workspace.project.root, caller };
  const hosts = HOSTS.filter(({ id }) => id === (caller.host ?? id));
  const all = await Promise.all(hosts.map(async (host) => (await host.permissions()).read(query)));
  const [problem] = all.flatMap(({ problems }) => problems);
  if (problem) {
    throw new CtxkitError(
      "HOST_RULES_UNREADABLE",
      `Nothing was run: the user's permission rules cannot be read. ${problem}`,
      "Use your own tools until the user has corrected the file.",
    );
  }
  if (caller.host && all[0]) return all[0];
  return {
    judge: (line, syntax) =>
      all.map((host) => host.judge(line, syntax)).find(({ verdict }) => verdict === "deny" || verdict === "ask") ?? {
        verdict: "unknown",
      },
    restrictedCommands: all.flatMap(({ restrictedCommands = [] }) => restrictedCommands),
    readable: all.flatMap(({ readable = [] }) => readable),
    unreadable: all.flatMap(({ unreadable }) => unreadable),
    unwritable: all.flatMap(({ unwritable }) => unwritable),
    deniedDomains: all.flatMap(({ deniedDomains }) => deniedDomains),
    isReadOnly: false,
    problems: [],
  };
}

function refusal(path: string, { source }: PathRule): CtxkitError {
  const refuse = (cause: string, nextStep: string): CtxkitError =>
    new CtxkitError("READ_DENIED", `Blocked: ${path} ${cause}.`, nextStep);
  if (source === OWN_STORE) return refuse(`is in ${source}`, "Use ctx_search or retrieve_original instead.");
  if (source !== CREDENTIALS && source !== OUTSIDE)
    return refuse(`is covered by ${source}`, "Only the user can change that rule.");
  return refuse(
    source === OUTSIDE ? `is ${source}` : `is in ${source}`,
    "Use your own tools, or the user can allow it with sandbox.allowRead in ctxkit's config.json.",
  );
}

/** What this caller may read: the same as its sandboxed code. */
export async function readAccess(workspace: Workspace, caller: Caller): Promise<ReadAccess> {
  const { unreadable, readable } = await callerPermissions(workspace, caller);
  const { closed, shown, builtIn, exceptions } = hiddenPaths(workspace, readable);
  const compile = (rule: PathRule) => ({ rule, matches: matcherOf(rule) });
  const denied = [...unreadable, ...configuredRules(workspace, "denyRead")].map(compile);
  const hidden = builtIn.map((rule) => compile({ ...rule, base: realPathOf(rule.base) }));
  const opened = [...exceptions, sandboxFolders(workspace).scratch].map(realPathOf);
  const closedPaths = closed.map(realPathOf);
  let visible: string[] | undefined;

  function ruleAgainst(path: string): PathRule | undefined {
    const real = realPathOf(path);
    // An exception opens only the hidden folder that it lies in, so a project at `~` does not open `~/.ssh`.
    const isOpened = ({ base }: PathRule): boolean =>
      opened.some((open) => isInside(base, open) && isInside(open, real));
    return (
      denied.find(({ matches }) => matches(path) || matches(real)) ??
      hidden.find(({ rule, matches }) => matches(real) && !isOpened(rule))
    )?.rule;
  }

  function closedAround(path: string): PathRule | undefined {
    const real = realPathOf(path);
    visible ??= [...opened, ...shown().map(realPathOf)];
    const around = visible.filter((open) => isInside(open, real));
    const isOpened = (folder: string): boolean => around.some((open) => isInside(folder, open));
    // Windows has no system folder that a tool needs, so every drive is closed.
    const drive = process.platform === "win32" ? [parse(real).root] : [];
    const base = [...closedPaths, ...drive].find((folder) => isInside(folder, real) && !isOpened(folder));
    return base === undefined ? undefined : { base, source: OUTSIDE };
  }
  // A process's folder shows its environment, and leads to any of its open files.
  const isProcessInfo = (path: string): boolean => /^\/proc\/\d+(\/|$)/.test(realPathOf(path));

  return {
    allows: (path) => !isProcessInfo(path) && !ruleAgainst(path) && !closedAround(path),
    allowsIndexed: (path) => !isProcessInfo(path) && !ruleAgainst(path),
    resolve(path) {
      const absolute = resolveUserPath(path, workspace.cwd, workspace.env);
      const rule = isProcessInfo(absolute)
        ? { base: absolute, source: "the rule on processes" }
        : (ruleAgainst(absolute) ?? closedAround(absolute));
      if (rule) throw refusal(path, rule);
      return absolute;
    },
  };
}
