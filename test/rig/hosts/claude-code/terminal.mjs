// Claude Code's interactive interface, in a tmux server of its own.
import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

const PATIENCE_MS = 40_000;
const POLL_MS = 100;

/** Answers what the host asks on its first interactive start. */
function skipOnboarding(user, apiKey) {
  const file = join(user.home, ".claude.json");
  user.write(file, {
    ...(existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {}),
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [apiKey], rejected: [] },
    projects: { [user.project]: { hasTrustDialogAccepted: true } },
  });
}

/** Lets `inTerminal` use the keyboard and the screen, and returns the last screen. */
export async function runInTerminal(flags, { user, env, inTerminal }) {
  skipOnboarding(user, env.ANTHROPIC_API_KEY);
  const tmux = async (...args) =>
    (await promisify(execFile)("tmux", ["-u", "-S", join(user.home, "tmux"), ...args], { cwd: user.project, env }))
      .stdout;
  const screen = () => tmux("capture-pane", "-p", "-J", "-S", "-");
  const waitFor = async (text) => {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(POLL_MS)) {
      const shown = await screen();
      if (typeof text === "string" ? shown.includes(text) : text.test(shown)) return shown;
    }
    throw new Error(`The terminal never showed ${text}:\n${await screen()}`);
  };
  const type = async (line) => {
    await tmux("send-keys", "-l", line);
    // An Enter that arrives together with the text is taken as part of a paste.
    await waitFor(new RegExp(`─\\n❯\\s${line.replace(/\W/g, "\\$&")}`));
    await tmux("send-keys", "Enter");
  };
  const size = ["-x", "160", "-y", "200"];
  const pid = Number(await tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", ...size, "claude", ...flags));
  try {
    await waitFor(/─\n❯/);
    await inTerminal({ type, waitFor, press: (key) => tmux("send-keys", key) });
    return await screen();
  } finally {
    // On a hang-up the host would go on writing to its home. The server ends with its only pane.
    process.kill(-pid, "SIGKILL");
  }
}
