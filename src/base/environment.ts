import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** Environment variables. They are passed around, so that one process can serve several users' settings. */
export type Environment = Readonly<Record<string, string | undefined>>;

export function userHome(env: Environment, platform: NodeJS.Platform = process.platform): string {
  return (platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

export function ctxkitHome(env: Environment): string {
  return resolve(env.CTXKIT_HOME || join(userHome(env), ".ctxkit"));
}

/** Makes a path that a user typed absolute: `~` is their home, and anything relative starts at `base`. */
export function resolveUserPath(path: string, base: string, env: Environment): string {
  return /^~(?:$|[\\/])/.test(path) ? join(userHome(env), path.slice(1)) : resolve(base, path);
}

/** `CTXKIT_DISABLE=1` makes every hook and the proxy do nothing. */
export function isDisabled(env: Environment): boolean {
  return /^(1|true|yes|on)$/i.test(env.CTXKIT_DISABLE ?? "");
}
