// What neither sandboxed code nor a tool that takes a path may read.

import { dirname, isAbsolute, join } from "node:path";
import { type Environment, resolveUserPath, userHome } from "../../core/base/environment.ts";
import { isInside, realPathOf } from "../../core/base/files.ts";
import { entriesOf, type PathRule } from "../../core/path-rules.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { HOSTS } from "../../hosts/list.ts";
import { ownRepository } from "./git-folders.ts";
import { hiddenSystemPaths, SYSTEM_CREDENTIALS, shownSystemPaths } from "./system-paths.ts";
import { toolchainPaths } from "./toolchains.ts";

/** The home folder is hidden whole. These stay hidden even inside a part of it that is shown. */
const CREDENTIALS_IN_HOME = [
  ...[".ssh", ".gnupg", ".password-store", ".netrc", "_netrc", ".git-credentials", ".pgpass", ".my.cnf"],
  ...[".aws", ".azure", ".aliyun", ".tccli", ".oci", ".kube", ".docker", ".terraform.d", ".vault-token"],
  ...[".npmrc", ".yarnrc.yml", ".pypirc", ".gem/credentials", ".m2/settings.xml", ".gradle/gradle.properties"],
  ...[".cargo/credentials", ".cargo/credentials.toml", ".cache/huggingface/token", ".local/share/keyrings"],
  // People export keys in these, and hiding the environment would be pointless if they could be read.
  ...[".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile"],
  ...[".bash_history", ".zsh_history", ".env"],
  ...[".gemini", ".cursor", ".qwen"],
  ...[".mozilla", "Library/Keychains", "Library/Cookies", "Library/Application Support/Google/Chrome"],
  ...["AppData/Roaming/Microsoft/Credentials", "AppData/Roaming/GitHub CLI", "AppData/Roaming/gcloud"],
];
const CREDENTIALS_IN_CONFIG = "gh glab-cli gcloud git/credentials op rclone google-chrome chromium".split(" ");
const VARIABLES_THAT_MOVE_CREDENTIALS = [
  ...["GNUPGHOME", "DOCKER_CONFIG", "KUBECONFIG"],
  ...["AWS_SHARED_CREDENTIALS_FILE", "GOOGLE_APPLICATION_CREDENTIALS", "GH_CONFIG_DIR", "NPM_CONFIG_USERCONFIG"],
];

export const OUTSIDE = "outside the project";
export const CREDENTIALS = "a credential store";
export const OWN_STORE = "ctxkit's own store";

export interface HiddenPaths {
  /** Hidden but for `shown` and `exceptions`. */
  closed: string[];
  /** A function, since finding the toolchains takes time that a search does not need to spend. */
  shown(): string[];
  /** Credentials and our store, which `exceptions` can open. */
  builtIn: PathRule[];
  exceptions: string[];
  /** The folders that the user has added to the project, here or in the host. */
  added: string[];
}

function credentialPaths(env: Environment): string[] {
  const home = userHome(env);
  return [
    ...SYSTEM_CREDENTIALS,
    ...[...CREDENTIALS_IN_HOME, ...HOSTS.flatMap(({ paths }) => paths.private)].map((path) => join(home, path)),
    ...CREDENTIALS_IN_CONFIG.map((path) => join(env.XDG_CONFIG_HOME || join(home, ".config"), path)),
    ...HOSTS.flatMap(({ paths }) => paths.moved?.(env, home) ?? []),
    ...[...HOSTS.flatMap(({ paths }) => paths.variables), ...VARIABLES_THAT_MOVE_CREDENTIALS]
      .map((name) => env[name] ?? "")
      .filter((path) => isAbsolute(path)),
  ];
}

/** Where `storageDir` is a folder with the user's work in it, only its databases count. */
function storePaths(workspace: Workspace): string[] {
  const { home, storageFolder, project, env } = workspace;
  const isShared = [project.root, userHome(env)].some((folder) => isInside(storageFolder, folder));
  const databases = [workspace.storeFile("content.db"), workspace.storeFile("memory.db")];
  return [home, ...(isShared ? databases.flatMap((file) => [file, `${file}-wal`, `${file}-shm`]) : [storageFolder])];
}

/** Code can redirect a link in the project, so one that leads out of it opens nothing. */
const isLinkOut = (path: string, root: string): boolean => isInside(root, path) && !isInside(root, realPathOf(path));

/** The paths in `sandbox.allowRead` or `sandbox.allowWrite`. */
export function allowedPaths({ config, env, project }: Workspace, key: "allowRead" | "allowWrite"): string[] {
  return config.sandbox[key]
    .map((path) => resolveUserPath(path, project.root, env))
    .filter((path) => !isLinkOut(path, project.root));
}

/** Where the home folder is the project, or the root, its settings are hidden and the rest is not. */
function homePaths({ env, project }: Workspace): string[] {
  const home = realPathOf(userHome(env));
  if (!isInside(project.root, home) && dirname(home) !== home) return [home];
  const settings = entriesOf(home).filter(({ name }) => /^\.|^(Library|AppData)$/.test(name));
  return settings.map(({ name }) => join(home, name));
}

/** `openedByHost` is what the caller's host lets this session read outside the project. */
export function hiddenPaths(workspace: Workspace, openedByHost: readonly string[] = []): HiddenPaths {
  const { config, env, cwd, project } = workspace;
  const staysPut = (path: string): boolean => !isLinkOut(path, project.root);
  const readable = [...openedByHost.filter(staysPut), ...allowedPaths(workspace, "allowRead")];
  const writable = allowedPaths(workspace, "allowWrite");
  const isOpened = (path: string): boolean => [project.root, ...readable].some((folder) => isInside(folder, path));
  return {
    closed: [...hiddenSystemPaths().filter((path) => !isOpened(path)), ...homePaths(workspace)],
    shown: () => [
      ...shownSystemPaths(config.sandbox.allowUnixSockets),
      ...toolchainPaths(workspace),
      ...writable,
      ...[cwd].filter(staysPut),
      // The link through which the user entered the project.
      ...[env.PWD ?? ""].filter((path) => isAbsolute(path) && isInside(project.root, realPathOf(path))),
    ],
    added: [...readable, ...writable],
    builtIn: [
      ...credentialPaths(env).map((base) => ({ base, source: CREDENTIALS })),
      ...storePaths(workspace).map((base) => ({ base, source: OWN_STORE })),
    ],
    exceptions: [
      project.root,
      ...HOSTS.flatMap(({ paths }) => paths.readable?.(env, userHome(env)) ?? []),
      ...[ownRepository(project)].filter(staysPut),
      ...readable,
    ],
  };
}

/** The rules in `sandbox.denyRead` or `sandbox.denyWrite`. */
export function configuredRules({ config, env, project }: Workspace, key: "denyRead" | "denyWrite"): PathRule[] {
  const source = `sandbox.${key} in ctxkit's config`;
  return config.sandbox[key].map((path) => {
    if (path.startsWith("~/")) return { base: userHome(env), pattern: path.slice(1), source };
    if (isAbsolute(path)) return { base: path, source };
    return { base: project.root, pattern: path.replace(/^\.\//, "/"), source };
  });
}
