// The files that a host, Git, an editor or ctxkit runs or takes settings from. Code that could change one would have
// its own program run outside the sandbox.

import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { builtFile } from "../../core/base/build.ts";
import { type Environment, resolveUserPath, userHome } from "../../core/base/environment.ts";
import { isInside, realPathOf } from "../../core/base/files.ts";
import type { FileSearch } from "../../core/file-search.ts";
import { isFile, isLink } from "../../core/path-kinds.ts";
import { entriesOf } from "../../core/path-rules.ts";
import { foldersUpFrom } from "../../core/workspace/project.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { HOSTS } from "../../hosts/list.ts";
import { isInPackage } from "./covered-paths.ts";
import { gitFolderBehind, gitValues, isDotGit, marksRepository, ownRepository, textOf } from "./git-folders.ts";
import { submodulesOf } from "./submodules.ts";

export interface Repository {
  /** Where Git is run to look at it. */
  checkout: string;
  gitFolder: string;
}

export interface ProtectedPaths {
  /** May not be changed, if they exist. */
  existing: string[];
  /** May not be created either. */
  reserved: string[];
  /** The same, but a placeholder would mislead Git or match `*.json`. Changing one ends the run, and is undone. */
  watched: string[];
  /** The project's repository and those nested in it. All of their data is read-only. */
  repositories: Repository[];
}

/** Reserved at the top alone: it marks a project, so a placeholder would make one of any other folder. */
const OUR_FOLDER = ".ctxkit";
const OTHER_NAMES = [".vscode", ".idea", ".husky", ".githooks", ".gitmodules", ".envrc"];
const HOOK_MANAGER_FILES = [".pre-commit-config.yaml", "lefthook.yml"];
const NAMES = [OUR_FOLDER, ...OTHER_NAMES, ...HOOK_MANAGER_FILES];
/** These matter only when `sandbox.allowWrite` opens the home folder. */
const IN_HOME = [".gitconfig", ".config", ".local/bin", ".bash_login", ".zlogin", "Library/LaunchAgents"];
/** A home folder that is the project is read-only, so only its nearest repositories are looked for. */
const DEPTH_IN_HOME = 4;
const KEYS_THAT_NAME_PROGRAMS = "clean|smudge|process|fsmonitor|textconv|command|external|driver|pager|editor";

/** What a repository's config and hooks lead to. That may well lie in the checkout. */
function protectReferred({ checkout, gitFolder }: Repository, env: Environment, paths: ProtectedPaths): void {
  const files = [join(gitFolder, "config"), join(userHome(env), ".gitconfig")];
  const included = files.flatMap((file) =>
    gitValues(textOf(file), "path").map((path) => resolveUserPath(path, dirname(file), env)),
  );
  const config = [...files, ...included].map(textOf).join("\n");
  const scripts = gitValues(config, KEYS_THAT_NAME_PROGRAMS).flatMap((command) => command.split(/[\s']+/));
  const hooks = entriesOf(join(gitFolder, "hooks")).map(({ name }) => join(gitFolder, "hooks", name));
  paths.existing.push(...hooks.filter(isLink), ...scripts.map((word) => resolve(checkout, word)).filter(isFile));
  for (const path of included) (existsSync(path) ? paths.existing : paths.watched).push(path);
  paths.reserved.push(...gitValues(config, "hooksPath").map((path) => resolveUserPath(path, checkout, env)));
}

/** `git status` enters a submodule as soon as its folder has a `.git`, so one that is not checked out stays so. */
async function protectSubmodules(workspace: Workspace, { checkout }: Repository, paths: ProtectedPaths): Promise<void> {
  for (const folder of await submodulesOf(workspace, checkout)) {
    if (existsSync(join(folder, ".git"))) continue;
    paths.reserved.push(foldersUpFrom(folder).findLast((above) => !existsSync(above)) ?? folder);
  }
}

export async function protectedPaths(workspace: Workspace, search: FileSearch): Promise<ProtectedPaths> {
  const { cwd, env, project } = workspace;
  const between = foldersUpFrom(cwd).filter((folder) => isInside(project.root, folder));
  const startFolders = [...new Set([project.root, ...between, cwd])];
  const hostNames = HOSTS.flatMap(({ paths }) => Object.entries(paths.protected));
  const names = new Set([...NAMES, ...hostNames.map(([name]) => name)]);
  const hostPaths = (wanted: keyof ProtectedPaths): string[] =>
    startFolders.flatMap((folder) => hostNames.flatMap(([name, kind]) => (kind === wanted ? join(folder, name) : [])));
  // Nothing obeys the settings that a package was published with, and an installer must be able to remove them.
  const isWanted = (path: string, name: string): boolean =>
    names.has(name) ? !isInPackage(project.root, path) : marksRepository(path, name);
  const maxDepth = isInside(project.root, realPathOf(userHome(env))) ? DEPTH_IN_HOME : Infinity;
  const found = search.find(project.root, isWanted, { maxDepth });
  const marks = found.paths.filter((path) => !names.has(basename(path)));
  const dotGit = join(project.root, ".git");
  const repositoryAt = (mark: string): Repository => {
    const checkout = dirname(mark);
    if (!isDotGit(mark)) return { checkout, gitFolder: checkout };
    return { checkout, gitFolder: mark === dotGit && isFile(mark) ? ownRepository(project) : gitFolderBehind(mark) };
  };
  const paths: ProtectedPaths = {
    existing: [builtFile(), process.execPath, ...IN_HOME.map((path) => join(userHome(env), path)), ...found.paths],
    reserved: [join(project.root, OUR_FOLDER), dotGit, ...hostPaths("reserved")],
    watched: hostPaths("watched"),
    repositories: marks.map(repositoryAt),
  };
  paths.existing.push(...marks.filter(isDotGit).map(gitFolderBehind));
  for (const repository of paths.repositories) {
    protectReferred(repository, env, paths);
    await protectSubmodules(workspace, repository, paths);
  }
  // A mount protects what a link points to, but cannot stop the link from being replaced.
  paths.watched.push(...[...found.paths, ...paths.reserved].filter(isLink));
  return paths;
}
