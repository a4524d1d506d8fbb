// Finding and starting other programs, also from the bare environment that a desktop app gives its children.
import { type ChildProcess, execFileSync, type SpawnOptions } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { dirname, join, posix, resolve, win32 } from "node:path";
import crossSpawn from "cross-spawn";
import { type Environment, userHome } from "./environment.ts";
import { CtxkitError } from "./errors.ts";
import { tr } from "./language.ts";

const SYSTEM_FOLDERS = ["/opt/homebrew/bin", "/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin", "/snap/bin"];
const HOME_FOLDERS = [".local/bin", ".cargo/bin", "go/bin", ".bun/bin", ".deno/bin", ".volta/bin"];
const REGISTRY_KEYS = ["HKLM\\SYSTEM\\CurrentControlSet\\Control\\Session Manager\\Environment", "HKCU\\Environment"];
const REGISTRY_TIMEOUT_MS = 3000;

/** Windows ignores the case of a variable's name, and a copy of its environment does not. */
function nameIn(env: Environment, name: string, platform: NodeJS.Platform): string {
  if (platform !== "win32") return name;
  return Object.keys(env).find((key) => key.toUpperCase() === name.toUpperCase()) ?? name;
}

function pathFolders(env: Environment, platform: NodeJS.Platform): string[] {
  const path = env[nameIn(env, "PATH", platform)] ?? "";
  return path.split(platform === "win32" ? ";" : ":").filter(Boolean);
}

const windowsFolder = (env: Environment): string => env[nameIn(env, "SystemRoot", "win32")] ?? "C:\\Windows";

/** What `reg query` prints for a key's `Path`, or nothing. */
function queryRegistry(key: string, env: Environment): string {
  const system = win32.join(windowsFolder(env), "System32");
  try {
    // reg.exe writes in the console's code page, so that is made UTF-8 first: a folder may have a Chinese name.
    const line = `${system}\\chcp.com 65001 >nul & ${system}\\reg.exe query "${key}" /v Path`;
    const options = { timeout: REGISTRY_TIMEOUT_MS, windowsHide: true, windowsVerbatimArguments: true };
    return execFileSync(win32.join(system, "cmd.exe"), ["/d", "/s", "/c", `"${line}"`], {
      ...options,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "ignore"],
    });
  } catch {
    return ""; // A user with no Path of their own has no such value.
  }
}

function registryFolders(env: Environment, query: typeof queryRegistry): string[] {
  const known = { SystemRoot: windowsFolder(env), USERPROFILE: userHome(env, "win32"), ...env };
  const expand = (written: string, name: string): string =>
    (known as Environment)[nameIn(known, name, "win32")] ?? written;
  return REGISTRY_KEYS.flatMap((key) => {
    const value = /^\s*Path\s+REG_(?:EXPAND_)?SZ\s+(.*)$/im.exec(query(key, env))?.[1] ?? "";
    return value
      .trim()
      .replace(/%([^%;]+)%/g, expand)
      .split(";");
  });
}

/**
 * `env` with the usual places of programs added to the end of PATH, so that whatever it found before still wins.
 * On Windows they come from the registry, which costs two short processes: call it once.
 */
export function withCompletePath(
  env: Environment,
  platform: NodeJS.Platform = process.platform,
  query: typeof queryRegistry = queryRegistry,
): Environment {
  const usual =
    platform === "win32"
      ? registryFolders(env, query)
      : [...HOME_FOLDERS.map((folder) => posix.join(userHome(env, platform), folder)), ...SYSTEM_FOLDERS];
  const folders = new Set([...pathFolders(env, platform), dirname(process.execPath), ...usual.filter(Boolean)]);
  return { ...env, [nameIn(env, "PATH", platform)]: [...folders].join(platform === "win32" ? ";" : ":") };
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false; // Absent and forbidden come to the same here.
  }
}

/** The file that `name` would run. On Windows `npx` is `npx.cmd`, not the shell script beside it. */
export function findProgram(
  name: string,
  env: Environment,
  cwd: string = process.cwd(),
  platform: NodeJS.Platform = process.platform,
): string | undefined {
  const isWindows = platform === "win32";
  const extensions = (env[nameIn(env, "PATHEXT", platform)] ?? ".COM;.EXE;.BAT;.CMD").toLowerCase().split(";");
  const isComplete = !isWindows || extensions.includes(win32.extname(name).toLowerCase() || "none");
  const names = isComplete ? [name] : extensions.filter(Boolean).map((extension) => name + extension);
  const hasFolder = name.includes("/") || (isWindows && name.includes("\\"));
  const folders = hasFolder ? [""] : pathFolders(env, platform).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  return folders.flatMap((folder) => names.map((file) => resolve(cwd, join(folder, file)))).find(isProgram);
}

export function programNotFound(name: string): CtxkitError {
  return new CtxkitError(
    "PROGRAM_NOT_FOUND",
    tr(`Cannot start "${name}": no such program.`, `无法启动“${name}”：找不到该程序。`),
    tr("Install it, or give its full path.", "请先安装，或写出它的完整路径。"),
  );
}

/** Like `spawn` with no shell, except that it also runs `.cmd` shims, with their arguments kept as text. */
export function startProgram(name: string, args: readonly string[], options: SpawnOptions): ChildProcess {
  return crossSpawn(name, args, { windowsHide: true, ...options });
}
