// What code needs in order to build and test, in the home folder or wherever else it is installed.
import { existsSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import { type Environment, resolveUserPath, userHome } from "../../core/base/environment.ts";
import { isInside, realPathOf } from "../../core/base/files.ts";
import { withCompletePath } from "../../core/base/programs.ts";
import { isFile, isLink } from "../../core/path-kinds.ts";
import { entriesOf } from "../../core/path-rules.ts";
import { foldersUpFrom } from "../../core/workspace/project.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { holdsSecret } from "./environment.ts";
import { gitValues, textOf } from "./git-folders.ts";

export const words = (...lines: string[]): string[] => lines.join(" ").split(" ");

const IN_HOME = [
  ...words(
    ".nvm .fnm .volta .nodenv .bun .deno/bin .node-gyp .yarn/berry/cache .npm-global .pnpm-store",
    ".pyenv .virtualenvs .conda/envs .conda/pkgs miniconda3 anaconda3 miniforge3 mambaforge micromamba .pixi .rye",
    ".rustup .rbenv .rvm .rubies .gem/ruby .asdf .proto .sdkman .jdks .m2/repository .m2/wrapper .ivy2/cache",
    ".dotnet/sdk .dotnet/shared .dotnet/host .dotnet/packs .dotnet/tools .nuget/packages .pub-cache/hosted",
    ".ghcup .cabal/store .opam .elan .juliaup .julia/packages .julia/artifacts .linuxbrew .nix-profile sdk Android/Sdk",
    ".local/lib .local/pipx .local/state/fnm_multishells",
    "Library/pnpm Library/Python Library/Android/sdk Library/Java Library/Developer/Toolchains",
    "Library/Caches/ms-playwright Library/Caches/Cypress Library/Caches/pypoetry/virtualenvs",
  ),
  "Library/Application Support/fnm",
];
const IN_DATA = words("uv/python uv/tools pipx pnpm fnm mise virtualenvs pdm/venvs hatch/env pypoetry/venv gem mamba");
const IN_CACHE = words("ms-playwright Cypress puppeteer node/corepack node-gyp pypoetry/virtualenvs huggingface/hub");
const FOLDER_VARIABLES = words(
  "NVM_DIR FNM_DIR VOLTA_HOME PNPM_HOME COREPACK_HOME PYENV_ROOT VIRTUAL_ENV CONDA_PREFIX UV_PYTHON_INSTALL_DIR",
  "RUSTUP_HOME GOROOT GOMODCACHE JAVA_HOME ANDROID_HOME ANDROID_SDK_ROOT RBENV_ROOT GEM_HOME ASDF_DIR ASDF_DATA_DIR",
  "MISE_DATA_DIR PLAYWRIGHT_BROWSERS_PATH CYPRESS_CACHE_FOLDER NODE_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH",
  "DEVELOPER_DIR DOTNET_ROOT MAVEN_HOME M2_HOME GRADLE_HOME CUDA_HOME CUDA_PATH VCPKG_ROOT CMAKE_PREFIX_PATH CPATH LIBRARY_PATH",
  "NODE_EXTRA_CA_CERTS SSL_CERT_FILE SSL_CERT_DIR REQUESTS_CA_BUNDLE CURL_CA_BUNDLE",
);
const IN_VERSION_MANAGER = words("bin libexec versions version installs plugins pyenv.d rbenv.d");
/** The system's own folders have thousands of links, all into the system. WSL adds those of Windows, which cannot run. */
const NOT_FOLLOWED = /^(?:\/usr)?\/s?bin\/?$|^\/mnt\/[a-z]\/(?:Windows|Program|Users)/i;
const SETTINGS_IN_HOME = words(".gitconfig .tool-versions .python-version .nvmrc .condarc .pip/pip.conf");
const SETTINGS_IN_CONFIG = words(
  "git/config git/ignore git/attributes pip/pip.conf uv/uv.toml go/env mise/config.toml",
);

export const below = (folder: string, names: string[]): string[] => names.map((name) => join(folder, name));
const listed = (value = ""): string[] => value.split(delimiter).filter((path) => isAbsolute(path));

/** Toolchains' settings, such as a mirror or a default version. A file that also holds a secret stays hidden. */
function settingsFiles(env: Environment, home: string, cargoHome: string): string[] {
  const config = env.XDG_CONFIG_HOME || join(home, ".config");
  const referred = [join(home, ".gitconfig"), join(config, "git/config")].flatMap((file) =>
    gitValues(textOf(file), "path|excludesFile|attributesFile").map((path) =>
      resolveUserPath(path, dirname(file), env),
    ),
  );
  return [
    ...below(home, SETTINGS_IN_HOME),
    ...below(config, SETTINGS_IN_CONFIG),
    ...below(cargoHome, ["config.toml", "config", "env"]),
    ...referred,
  ].filter((file) => isFile(file) && !holdsSecret(textOf(file)));
}

export const holds = (folder: string, ...names: string[]): boolean =>
  below(folder, names).some((path) => existsSync(path));

export const isCheckout = (folder: string): boolean => holds(folder, ".git", ".env", "package.json", "Gemfile");

/** A folder of programs, and the installation around it. Of a checkout or a shared folder, only the libraries. */
function installationOf(programFolder: string, { env, project }: Workspace): string[] {
  const prefix = dirname(programFolder);
  if (basename(programFolder) === "shims") return [programFolder, ...below(prefix, IN_VERSION_MANAGER)];
  if (!["bin", "condabin"].includes(basename(programFolder))) return [programFolder];
  const isHome = prefix === realPathOf(userHome(env)) || basename(prefix) === ".local" || holds(prefix, ".profile");
  const isShared = isHome || dirname(prefix) === "/" || isInside(prefix, project.root) || isCheckout(prefix);
  const isWhole = !isShared && holds(prefix, "lib", "libexec", "pkg/tool");
  return [programFolder, ...(isWhole ? [prefix] : below(prefix, ["lib", "libexec"]))];
}

/** The installations on PATH, and those that its links lead to. */
function installationsOnPath(workspace: Workspace): string[] {
  const { env, project } = workspace;
  const folders = listed(withCompletePath(env).PATH).filter(
    (folder) => !isInside(project.root, folder) && !NOT_FOLLOWED.test(folder),
  );
  const links = folders
    .filter((folder) => !isInside(project.root, realPathOf(folder)))
    .flatMap((folder) => entriesOf(folder).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : [])))
    .filter((link) => isFile(link) && dirname(realPathOf(link)) !== realPathOf(dirname(link)));
  const targets = links.map((link) => dirname(realPathOf(link))).filter((folder) => basename(folder) === "bin");
  const programFolders = new Set([...folders.map(realPathOf), ...targets]);
  return [...folders, ...links, ...[...programFolders].flatMap((folder) => installationOf(folder, workspace))];
}

/** The Python that a virtual environment was made from. Code can edit that setting, so it opens nothing but a Python. */
function basePythonOf(environment: string): string[] {
  const [folder] = gitValues(textOf(join(environment, "pyvenv.cfg")), "home");
  const prefix = folder ? dirname(realPathOf(folder)) : undefined;
  const isPython =
    prefix && entriesOf(join(prefix, "lib")).some(({ name }) => isFile(join(prefix, "lib", name, "os.py")));
  return isPython ? below(prefix, ["bin", "lib", "include"]).filter((path) => !isLink(path)) : [];
}

/** Packages that the project finds above itself, or through a link. Code can redirect a link, so its target must fit. */
function packagesOf(workspace: Workspace): string[] {
  const { root } = workspace.project;
  const modules = foldersUpFrom(root).map((folder) => join(folder, "node_modules"));
  const parts = entriesOf(root).flatMap((entry) => (entry.isDirectory() ? join(root, entry.name) : []));
  const environments = [root, workspace.cwd, ...parts].flatMap((folder) => below(folder, [".venv", "venv"]));
  return [
    ...modules.filter((path) => basename(realPathOf(path)) === "node_modules"),
    ...environments.filter((path) => isFile(join(path, "pyvenv.cfg"))),
    ...[...environments, ...listed(workspace.env.VIRTUAL_ENV)].flatMap(basePythonOf),
  ];
}

export function toolchainPaths(workspace: Workspace): string[] {
  const { env, project } = workspace;
  const home = realPathOf(userHome(env));
  const cargoHome = env.CARGO_HOME || join(home, ".cargo");
  const paths = [
    ...below(home, IN_HOME),
    ...below(env.XDG_DATA_HOME || join(home, ".local/share"), IN_DATA),
    ...below(env.XDG_CACHE_HOME || join(home, ".cache"), IN_CACHE),
    ...below(cargoHome, ["bin", "registry", "git"]),
    ...listed(env.GOPATH || join(home, "go")).flatMap((folder) => below(folder, ["bin", "pkg"])),
    ...FOLDER_VARIABLES.flatMap((name) => listed(env[name])),
    ...settingsFiles(env, home, cargoHome),
    ...installationsOnPath(workspace),
  ].filter((path) => !isInside(project.root, path) || isInside(project.root, home));
  return [...paths, ...packagesOf(workspace)].filter((path) => existsSync(path) && !isInside(realPathOf(path), home));
}
