// Plain JavaScript with no test framework, so that the benchmarks can use it too.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("../..", import.meta.url));
export const binary = join(checkout, "dist/bin/ctxkit.cjs");

const scratch = realpathSync.native(tmpdir());
const INHERITED = ["PATH", "PATHEXT", "SystemRoot", "ComSpec"];
const cleanups = [];

/** Has `cleanup` run when the test file ends. */
export function onCleanUp(cleanup) {
  cleanups.push(cleanup);
}

export async function cleanUp() {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

function newEnvironment(home) {
  const temp = join(home, "tmp");
  mkdirSync(temp);
  const inherited = INHERITED.filter((name) => process.env[name]).map((name) => [name, process.env[name]]);
  return { ...Object.fromEntries(inherited), HOME: home, USERPROFILE: home, TMPDIR: temp, TEMP: temp, LANG: "C.UTF-8" };
}

function removeHome(home) {
  try {
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  } catch (error) {
    // Windows removes no store that a test has opened in its own process.
    if (process.platform !== "win32") throw error;
  }
}

/** Someone who has never run ctxkit: an empty home, a Git project in it, and the built binary. */
export function newUser({ config } = {}) {
  const home = mkdtempSync(join(scratch, "ctxkit-"));
  onCleanUp(() => removeHome(home));
  const env = newEnvironment(home);

  const user = {
    home,
    env,
    dataFolder: join(home, ".ctxkit"),

    newProject(name) {
      execFileSync("git", ["init", "-q", "-b", "main", join(home, name)], { env });
      return join(home, name);
    },

    /** Writes a file and returns its path. `path` starts at the project, or with `~/`. An object becomes JSON. */
    write(path, content) {
      const file = path.startsWith("~/") ? join(home, path.slice(2)) : resolve(user.project, path);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(
        file,
        typeof content === "string" || content instanceof Uint8Array ? content : JSON.stringify(content),
      );
      return file;
    },

    configure: (values) => user.write("~/.ctxkit/config.json", values),

    /** Runs ctxkit to its end: `{ status, stdout, stderr }`. `options.env` adds to the environment. */
    run: (args, options) =>
      spawnSync(process.execPath, [binary, ...args], {
        encoding: "utf8",
        maxBuffer: 1 << 30,
        timeout: 100_000,
        ...where(options),
      }),

    /** The stdout of a run that must succeed. */
    out(args, options) {
      const { status, signal, stdout, stderr } = user.run(args, options);
      if (status !== 0) throw new Error(`ctxkit ${args.join(" ")} ended with ${status ?? signal}: ${stderr}`);
      return stdout;
    },

    json: (args, options) => JSON.parse(user.out([...args, "--json"], options)),

    /** Starts ctxkit, and ends it with the test file at the latest. */
    start(args, options) {
      const child = spawn(process.execPath, [binary, ...args], where(options));
      child.stdin?.on("error", () => child.stdin.destroy());
      onCleanUp(() => child.kill());
      return child;
    },

    hookEvent: (event, fields) => ({ hook_event_name: event, session_id: "session-1", cwd: user.project, ...fields }),

    /** Runs a host's hook, and returns its reply with the fields of `hookSpecificOutput` lifted to the top. */
    hook(event, fields = {}, { host = "claude-code", ...options } = {}) {
      const stdout = user.out(["hook", host], { input: JSON.stringify(user.hookEvent(event, fields)), ...options });
      const { hookSpecificOutput, ...reply } = JSON.parse(stdout || "{}");
      return { ...reply, ...hookSpecificOutput };
    },
  };

  const where = (options = {}) => ({ cwd: user.project, ...options, env: { ...env, ...options.env } });
  user.project = user.newProject("project");
  if (config) user.configure(config);
  return user;
}
