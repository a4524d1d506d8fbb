// Starts a configured command as a host would, but with as little as a desktop app gives its children.
import type { ChildProcess } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, win32 } from "node:path";
import { createInterface } from "node:readline";
import { VERSION } from "../../core/base/build.ts";
import { type Environment, windowsFolder } from "../../core/base/environment.ts";
import { messageOf } from "../../core/base/errors.ts";
import { removeTree } from "../../core/base/file-tree.ts";
import { asArray, asObject, type JsonObject, tryParseJson } from "../../core/base/json.ts";
import { tr } from "../../core/base/language.ts";
import { endProcessTree, OWN_PROCESS_GROUP } from "../../core/base/process-tree.ts";
import { startProgram } from "../../core/base/programs.ts";
import { HookState } from "../../core/store/hook-state.ts";
import { decodeText } from "../../core/text/decode.ts";
import type { Command, Registration } from "../../hosts/settings/host-settings.ts";
import { lastHookRun } from "../hook/last-run.ts";

const TIMEOUT_MS = 20_000;
const WINDOWS_BASICS = /^(path|pathext|systemroot|comspec|userprofile|appdata|localappdata|temp|tmp)$/i;

/** Windows gives every program the user's PATH. Elsewhere, only a shell's children have it. */
export function bareEnvironment(env: Environment, platform = process.platform): Environment {
  if (platform === "win32")
    return Object.fromEntries(Object.entries(env).filter(([name]) => WINDOWS_BASICS.test(name)));
  return { HOME: env.HOME, TMPDIR: env.TMPDIR, PATH: "/usr/bin:/bin" };
}

interface Probe {
  /** The command to run. A string is run as a shell line. */
  run: Command | string;
  env: Environment;
  cwd: string;
}

function start({ run, env, cwd }: Probe): ChildProcess {
  const options = { ...OWN_PROCESS_GROUP, env, cwd };
  if (typeof run !== "string") return startProgram(run.command, run.args, options);
  const cmd = win32.join(windowsFolder(process.env), "System32", "cmd.exe");
  return startProgram(run, [], { ...options, shell: process.platform === "win32" ? cmd : "/bin/sh" });
}

/** Runs a probe to its end, with `talk` on its stdin and stdout. Returns why it failed, if it did. */
function runProbe(probe: Probe, talk: (child: ChildProcess) => void): Promise<string | undefined> {
  return new Promise((resolve) => {
    const child = start(probe);
    const errors: Buffer[] = [];
    const finish = (problem: string | undefined): void => {
      clearTimeout(timer);
      endProcessTree(child);
      resolve(problem);
    };
    const timer = setTimeout(() => finish(tr("it did not answer in 20 s", "20 秒内没有响应")), TIMEOUT_MS);
    child.stderr?.on("data", (chunk: Buffer) => errors.push(chunk));
    child.stdin?.on("error", () => child.stdin?.destroy());
    child.on("error", (error) => finish(messageOf(error)));
    child.on("close", (code, signal) => {
      // A Windows shell complains in the console's code page.
      const lines = decodeText(Buffer.concat(errors)).trim().split(/\r?\n/);
      const complaint = lines.find((line) => /^\w*Error\b/.test(line)) ?? lines[0];
      finish(code === 0 ? undefined : complaint || tr(`it ended with ${code ?? signal}`, `退出码为 ${code ?? signal}`));
    });
    talk(child);
  });
}

const FIELDS = {
  session_id: "ctxkit-doctor",
  source: "startup",
  prompt: "Does the hook run?",
  tool_name: "Bash",
  tool_input: { command: "true" },
  tool_response: { stdout: "" },
};

/**
 * Runs one hook on a made-up event, in a scratch data folder so that nothing is remembered of it.
 * A hook exits 0 whatever happens, so the note that it leaves there is the proof that it ran.
 */
export async function probeHook(
  host: string,
  { event, run }: Registration["hooks"][number],
  env: Environment,
): Promise<string | undefined> {
  const scratch = mkdtempSync(join(tmpdir(), "ctxkit-doctor-"));
  const home = join(scratch, "data");
  try {
    const problem = await runProbe({ run, env: { ...env, CTXKIT_HOME: home }, cwd: scratch }, (child) => {
      child.stdout?.resume();
      child.stdin?.end(JSON.stringify({ ...FIELDS, hook_event_name: event, cwd: scratch }));
    });
    const note = lastHookRun(HookState.in(home), host);
    const isSilent = event === "SessionStart" && !note;
    return (
      problem ??
      note?.failure ??
      (isSilent ? tr("it ran, but not as ctxkit's hook", "命令已运行，但并非 ctxkit 的钩子") : undefined)
    );
  } finally {
    removeTree(scratch);
  }
}

const CLIENT_INFO = { name: "ctxkit-doctor", version: VERSION };
const HELLO = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: CLIENT_INFO };

/** Starts the server and lists its tools. The SDK's client would add our own variables to the bare environment. */
export async function probeServer(probe: Probe): Promise<{ tools: number; problem?: string }> {
  let tools: number | undefined;
  const problem = await runProbe(probe, ({ stdin, stdout }) => {
    if (!stdin || !stdout) return;
    const send = (message: JsonObject): boolean => stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
    createInterface({ input: stdout }).on("line", (line) => {
      const { id, result } = asObject(tryParseJson(line));
      if (id === "hello") {
        send({ method: "notifications/initialized" });
        send({ id: "tools", method: "tools/list" });
      } else if (id === "tools") {
        tools = result === undefined ? undefined : asArray(asObject(result).tools).length;
        stdin.end();
      }
    });
    send({ id: "hello", method: "initialize", params: HELLO });
  });
  return tools === undefined ? { tools: 0, problem: problem ?? tr("it listed no tools", "它没有列出工具") } : { tools };
}
