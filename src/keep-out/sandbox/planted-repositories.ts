// Code may create a repository, as `cargo new` does. Linux can forbid a place but not a name, so no mount protects one
// that does not exist yet. Git run there would obey its config and hooks, so those end the run and are moved aside.
import { chmodSync, type Dirent, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isInside, realPathOf } from "../../core/base/files.ts";
import { FileSearch } from "../../core/file-search.ts";
import { isFolder, isLink } from "../../core/path-kinds.ts";
import { entriesOf } from "../../core/path-rules.ts";
import { gitFolderBehind, gitValues, isDotGit, marksRepository, textOf } from "./git-folders.ts";
import { type Zone, zoneAt } from "./zones.ts";

/** What must be known of the time before a run, to tell which repositories it may have written. */
export interface RepositoryCheck {
  projectRoot: string;
  ownRepository: string;
  zones: Zone[];
  /** In epoch milliseconds. */
  startedAt: number;
}

/** The keys that `git init` and `git clone` write, and those that tests and build tools add. */
const INERT_KEY = new RegExp(
  `^(${[
    "core.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|sparsecheckout)",
    "extensions.(objectformat|refstorage)|remote.(url|fetch|tagopt|mirror)|branch.(remote|merge|rebase)",
    "core.(eol|safecrlf|quotepath|longpaths)|init.defaultbranch|pull.(rebase|ff)|color.ui|(commit|tag).gpgsign",
    "user.(name|email)|gc.auto|advice.\\w+|submodule.(active|url)",
  ].join("|")})$`,
  "i",
);

/** Any line that is not plainly inert counts against the file. */
function isInertConfig(text: string): boolean {
  let section = "";
  return text.split(/\r?\n/).every((line) => {
    const header = /^\[(\w+)(?: "[^"\\]*")?\]$/.exec(line)?.[1];
    section = header ?? section;
    const key = /^\s*(\w+) ?= ?[^\\\r]*$/.exec(line)?.[1];
    return header !== undefined || line.trim() === "" || INERT_KEY.test(`${section}.${key}`);
  });
}

/** Git can work in a folder that may be entered and not listed, so such a one is made readable again. */
function entriesOfAny(folder: string): Dirent[] {
  try {
    const { mode } = statSync(folder);
    if ((mode & 0o500) === 0o100) chmodSync(folder, mode | 0o400);
  } catch {
    // It is gone, or is not ours, and then code did not make it.
  }
  return entriesOf(folder);
}

/** One look at the project, for all the checks that are made at one moment. */
export const searchOf = ({ projectRoot }: RepositoryCheck): FileSearch => new FileSearch(projectRoot, entriesOfAny);

function armedParts(gitFolder: string): string[] {
  const [config, hooks, commondir] = [
    join(gitFolder, "config"),
    join(gitFolder, "hooks"),
    join(gitFolder, "commondir"),
  ];
  // A link may lead to a place that code can still change once the repository is locked.
  const isArmed = {
    [config]: isLink(config) || !isInertConfig(textOf(config)),
    [hooks]: isLink(hooks) || entriesOfAny(hooks).some(({ name }) => !name.endsWith(".sample")),
    [commondir]: isLink(commondir) || textOf(commondir) !== "",
  };
  return Object.keys(isArmed).filter((path) => isArmed[path]);
}

/** Whether a `.git` file is that of a worktree or submodule which the user has added. Their data names its checkout. */
function isUsersCheckout(dotGit: string, ownRepository: string): boolean {
  const folder = gitFolderBehind(dotGit);
  const worktree = dirname(textOf(join(folder, "gitdir")).trim());
  const checkouts = [worktree, ...gitValues(textOf(join(folder, "config")), "worktree")];
  return (
    isInside(ownRepository, folder) && checkouts.some((path) => realPathOf(resolve(folder, path)) === dirname(dotGit))
  );
}

/** The files and folders by which a repository that the run could write would make Git start a program. */
export function plantedGitPaths({ projectRoot, ownRepository, zones }: RepositoryCheck, search: FileSearch): string[] {
  const isWritable = (path: string): boolean => zoneAt(zones, path)?.access === "write";
  const partsOf = (mark: string): string[] => {
    if (!isDotGit(mark)) return armedParts(dirname(mark));
    if (isFolder(mark) && !isLink(mark)) return armedParts(mark);
    return isUsersCheckout(mark, ownRepository) ? [] : [mark];
  };
  return search.find(projectRoot, marksRepository).paths.filter(isWritable).flatMap(partsOf);
}
