// Decides what one run may do with each part of the file system. The result suits any kind of confinement.
import { existsSync, readlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { builtFile } from "../../core/base/build.ts";
import { userHome } from "../../core/base/environment.ts";
import { isInside, realPathOf } from "../../core/base/files.ts";
import { FileSearch } from "../../core/file-search.ts";
import { isLink } from "../../core/path-kinds.ts";
import type { PathRule } from "../../core/path-rules.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { HostPermissions } from "../../hosts/permissions/rules.ts";
import { coveredPaths } from "./covered-paths.ts";
import type { SandboxFolders } from "./folders.ts";
import { ownRepository } from "./git-folders.ts";
import { hiddenHistory } from "./git-history.ts";
import { allowedPaths, configuredRules, type HiddenPaths, hiddenPaths, OUTSIDE } from "./hidden-paths.ts";
import type { RepositoryCheck } from "./planted-repositories.ts";
import { type ProtectedPaths, protectedPaths } from "./protected-paths.ts";
import { filesToMask, type Stub } from "./restricted-programs.ts";
import { type Link, type Zone, ZoneMap } from "./zones.ts";

/** What the caller's host forbids or opens, on top of ctxkit's own settings. */
export type HostLimits = Pick<
  HostPermissions,
  "unreadable" | "unwritable" | "readable" | "restrictedCommands" | "isReadOnly" | "isSandboxed"
>;

export interface Boundary {
  /** Outer before inner. A `read` zone may not exist yet, and then must not be created. */
  zones: Zone[];
  links: Link[];
  /** Paths that no zone can protect. */
  watched: string[];
  /** Absent when the run cannot write in the project. */
  repositoryCheck: RepositoryCheck | undefined;
  /** Why the project cannot be written, if it cannot. */
  projectLock: string | undefined;
  /** The rule for whose sake Git's objects are hidden, if they are. */
  historyHiddenBy: string | undefined;
}

export interface BoundaryRequest {
  workspace: Workspace;
  host: HostLimits;
  folders: SandboxFolders;
  codeFolder: string;
  stubs: readonly Stub[];
}

export const SETTINGS_AND_HOOKS = "the rule on the settings and hooks of agents, editors, Git and ctxkit";
export const GIT_DATA = "the rule on Git's data";

const MAX_LINK_DEPTH = 16;

const present = (paths: readonly string[]): string[] => paths.filter((path) => existsSync(path));
const creatable = (paths: readonly string[]): string[] => paths.filter((path) => existsSync(dirname(realPathOf(path))));

function lockOn({ project, env }: Workspace, host: HostLimits, hidden: readonly PathRule[]): string | undefined {
  if (host.isReadOnly) return "the host is in a read-only mode";
  const holdsHome = isInside(project.root, realPathOf(userHome(env)));
  const isSensitive = holdsHome || hidden.some(({ base }) => realPathOf(base) === project.root);
  return isSensitive ? "the project is the user's home or a folder of settings" : undefined;
}

/** Every symlink that is followed on the way to a path. */
function linksTo(path: string, depth = 0): Link[] {
  if (dirname(path) === path || depth > MAX_LINK_DEPTH) return [];
  const above = linksTo(dirname(path), depth);
  if (!isLink(path)) return above;
  const [folder, target] = [realPathOf(dirname(path)), readlinkSync(path)];
  return [...above, { path: join(folder, basename(path)), target }, ...linksTo(resolve(folder, target), depth + 1)];
}

/** Hides all but the system, and shows parts of it again. Credentials are then hidden even there, but for the exceptions. */
function drawVisibility(map: ZoneMap, { closed, shown, builtIn, exceptions }: HiddenPaths): Link[] {
  // Outer first, or a toolchain in the project would become a read-only island in it.
  const open = (paths: string[]): void => {
    for (const path of paths.map(realPathOf).sort()) map.change(["none"], "read", path);
  };
  const opened = present([...shown(), ...exceptions]);
  for (const path of present(closed)) map.change(["read", "none"], "none", path, OUTSIDE);
  open(opened);
  for (const { base, source } of builtIn) if (existsSync(base)) map.change(["read", "none"], "none", base, source);
  open(present(exceptions));
  const links = opened.filter((path) => realPathOf(path) !== path).flatMap((path) => linksTo(path));
  return [...new Map(links.map((link) => [link.path, link])).values()];
}

function drawProtection(map: ZoneMap, guarded: ProtectedPaths, writable: string[]): void {
  const gitFolders = [
    ...guarded.repositories.map(({ gitFolder }) => gitFolder),
    ...writable.map((path) => join(path, ".git")),
  ];
  for (const path of present(gitFolders)) map.change(["write", "read"], "read", path, GIT_DATA);
  for (const path of [...present([...guarded.existing, ...guarded.watched]), ...creatable(guarded.reserved)]) {
    map.change(["write"], "read", path, basename(path) === ".git" ? GIT_DATA : SETTINGS_AND_HOOKS);
  }
}

export async function drawBoundary({
  workspace,
  host,
  folders,
  codeFolder,
  stubs,
}: BoundaryRequest): Promise<Boundary> {
  const { project } = workspace;
  const hidden = hiddenPaths(workspace, host.readable);
  const projectLock = lockOn(workspace, host, hidden.builtIn);
  const map = new ZoneMap();
  const search = new FileSearch(project.root);
  const visible = [project.root, ...hidden.added];
  const expand = (rule: PathRule): string[] => coveredPaths(rule, visible, search);

  const links = drawVisibility(map, hidden);
  const allowed = host.isReadOnly ? [] : allowedPaths(workspace, "allowWrite");
  const writable = present([...(projectLock ? [] : [project.root]), ...allowed]);
  for (const path of writable) map.change(["read"], "write", path);
  const guarded = await protectedPaths(workspace, search);
  drawProtection(map, guarded, writable);

  for (const rule of [...host.unwritable, ...configuredRules(workspace, "denyWrite")]) {
    for (const path of creatable(expand(rule))) map.restrict(["write"], "read", path, rule);
  }
  const unreadable = [...host.unreadable, ...configuredRules(workspace, "denyRead")];
  const masks = stubs.flatMap((stub) =>
    filesToMask(stub, workspace, search).map((base) => ({ base, source: stub.bannedBy?.source ?? "", stub })),
  );
  const maskedInProject = masks.flatMap(({ base, source }) => (isInside(project.root, base) ? { base, source } : []));
  const history = await hiddenHistory(workspace, guarded.repositories, [...unreadable, ...maskedInProject]);
  for (const rule of [...unreadable, ...history]) {
    for (const path of present(expand(rule))) map.restrict(["write", "read"], "none", path, rule);
  }

  for (const path of [builtFile(), process.execPath, codeFolder]) map.change(["none"], "read", path);
  for (const path of [folders.scratch, folders.caches]) map.change(["none", "read"], "write", path);
  for (const { base, source, stub } of masks) map.change(["write", "read"], "none", base, source, stub.file);

  const zones = map.list();
  const repositoryCheck = {
    projectRoot: project.root,
    ownRepository: ownRepository(project),
    zones,
    startedAt: Date.now(),
  };
  return {
    zones,
    links: links.filter(({ path }) => map.accessAt(path) === "none"),
    watched: guarded.watched.filter((path) => map.accessAt(realPathOf(dirname(path))) === "write"),
    repositoryCheck: projectLock ? undefined : repositoryCheck,
    projectLock,
    historyHiddenBy: history[0]?.source,
  };
}
