// What a sandboxed run costs, and what a flood of output does to the server.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { connectMcp, refIn } from "../test/support/mcp.mjs";
import { newUser } from "../test/support/user.mjs";
import { bareNode, milliseconds, ratio, report } from "./support.mjs";

const ROUNDS = 11;
const FLOOD = "yes '2026-01-05T10:00:00Z INFO request served in 12 ms' | head -c 60000000";
const ONE_LINERS = { shell: "echo 1", javascript: "console.log(1)", python: "print(1)" };

async function execute(server, language, code) {
  const reply = await server.call("ctx_execute", { language, code });
  if (reply.failed) throw new Error(reply.text);
  return reply.text;
}

async function benchOneLiners(user, server) {
  for (const [language, code] of Object.entries(ONE_LINERS)) {
    await execute(server, language, code);
    const times = await ratio(
      ROUNDS,
      () => execute(server, language, code),
      () => bareNode(user),
    );
    report(`\`ctx_execute\`, one line of ${language}`, `${times.toFixed(1)} × \`node -e 0\``);
  }
}

async function benchFlood(user, server) {
  const barePipeMs = await milliseconds(() => spawnSync("sh", ["-c", `${FLOOD} | cat > /dev/null`], { env: user.env }));
  let reply;
  let slowestEchoMs = 0;
  const flood = milliseconds(async () => {
    reply = await execute(server, "shell", FLOOD);
  });
  while (reply === undefined) {
    slowestEchoMs = Math.max(slowestEchoMs, await milliseconds(() => execute(server, "shell", "echo 1")));
  }
  const floodMs = await flood;
  if (!refIn(reply) || !reply.includes("60000000 bytes")) throw new Error(`The flood was not stored whole: ${reply}`);

  report(
    "60 MB of output, stored whole",
    `${(floodMs / barePipeMs).toFixed(0)} × a bare pipe (${(floodMs / 1000).toFixed(1)} s)`,
  );
  report("Slowest `echo` during it", `${((100 * slowestEchoMs) / floodMs).toFixed(0)}% of the flood's time`);
  if (process.platform === "linux") {
    const peakKiB = Number(readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmHWM:\s+(\d+)/)[1]);
    report("The server's peak memory, with that output", `${((peakKiB * 1024) / 1e6).toFixed(0)} MB`, "under 400 MB");
  }
}

export async function run() {
  const user = newUser();
  const server = await connectMcp(user);
  await benchOneLiners(user, server);
  await benchFlood(user, server);
}
