// `usage` and the status line. ccusage is no dependency of ours: install it anywhere else, and name its program.
//   npm install --prefix /tmp/peer ccusage
//   CTXKIT_BENCH_CCUSAGE=/tmp/peer/node_modules/.bin/ccusage npm run bench -- usage
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, rmSync, statSync } from "node:fs";
import { binary, newUser } from "../test/support/user.mjs";
import { bareNode, median, ratio, report } from "./support.mjs";
import { WRITERS } from "./usage/sessions.mjs";

const SESSIONS = 86;
const ROUNDS = 7;

const user = newUser();
const usage = [process.execPath, binary, "usage", "--json"];
let requestsWritten = 0;

function writeSession(day) {
  const [id, rows] = [randomUUID(), []];
  const write = (row) => rows.push(`${JSON.stringify(row)}\n`);
  const time = Date.UTC(2026, 1, 1 + day, 9);
  const { path, requests, request } = WRITERS[day % WRITERS.length]({ write, id, cwd: user.project, time });
  const file = user.write(path, "");
  const grow = (count = 1) => {
    for (let at = 0; at < count; at++) request();
    appendFileSync(file, rows.splice(0).join(""));
    requestsWritten += count;
  };
  grow(requests);
  return { id, file, grow };
}

/** User and system time, of a program's threads and children too. */
function cpuSeconds(command) {
  const script = 'TIMEFORMAT="%U %S"; time "$@" >/dev/null';
  const { status, stderr } = spawnSync("bash", ["-c", script, "-", ...command], { env: user.env, encoding: "utf8" });
  if (status !== 0) throw new Error(stderr);
  const [userTime, systemTime] = stderr.trim().split("\n").at(-1).split(" ");
  return Number(userTime) + Number(systemTime);
}

const forget = () => rmSync(user.dataFolder, { recursive: true, force: true });

function checkCount({ total }) {
  if (total.requests !== requestsWritten) throw new Error(`Counted ${total.requests} of ${requestsWritten} requests.`);
}

/** A round starts with nothing kept, so its second run also pays for caching the compiled code. */
function timeRound(sessions, ccusage) {
  const afterGrowth = () => {
    for (const { grow } of sessions.slice(0, WRITERS.length).slice(-3)) grow();
    return cpuSeconds(usage);
  };
  forget();
  const first = cpuSeconds(usage);
  const peer = ccusage && cpuSeconds([ccusage, "daily", "--json", "--offline"]);
  return { first, peer, second: afterGrowth(), later: afterGrowth() };
}

function reportCpu(sessions) {
  const ccusage = process.env.CTXKIT_BENCH_CCUSAGE;
  const rounds = Array.from({ length: ROUNDS }, () => timeRound(sessions, ccusage));
  checkCount(user.json(["usage"]));
  const over = (measure) => median(rounds.map(measure)).toFixed(2);
  const megabytes = Math.round(sessions.reduce((bytes, { file }) => bytes + statSync(file).size, 0) / 1e6);
  const seconds = ["first", "second", "later"].map((run) => over((round) => round[run]));
  report(`\`usage\` on ${megabytes} MB: first, second and later runs, in CPU seconds`, seconds.join(", "));
  if (!ccusage) return;
  const against = (run) => `${over((round) => round[run] / round.peer)}×`;
  report(
    "ccusage, in CPU seconds",
    over(({ peer }) => peer),
  );
  report("The first run, against ccusage", against("first"), "2×");
  report("The second, after a session of each host has grown", against("second"), "0.33×");
  report("A later one, likewise", against("later"), "0.33×");
}

async function reportStatusLine({ id, file, grow }) {
  const input = JSON.stringify({ session_id: id, transcript_path: file, cwd: user.project });
  const draw = () => {
    grow();
    user.out(["statusline"], { input });
  };
  draw();
  const overStart = await ratio(21, draw, () => bareNode(user));
  report("`statusline` after each reply, against a bare Node start", `${overStart.toFixed(2)}×`, "2×");
}

function firstRunMegabytes() {
  const probe = user.write(
    "~/peak.cjs",
    `process.on("exit", () => console.error(require("fs").readFileSync("/proc/self/status", "utf8").split("VmHWM:")[1]));`,
  );
  forget();
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` };
  const { stdout, stderr } = user.run(["usage", "--json"], { env });
  checkCount(JSON.parse(stdout));
  return Math.round(Number.parseInt(stderr, 10) / 1024);
}

export async function run() {
  if (process.platform !== "linux") return report("`usage`", "not run: it needs Linux");
  const sessions = Array.from({ length: SESSIONS }, (_, day) => writeSession(day));
  reportCpu(sessions);
  await reportStatusLine(sessions[0]);

  const small = firstRunMegabytes();
  for (let day = SESSIONS; day < 10 * SESSIONS; day++) writeSession(day);
  report("Peak memory of a first run, and at ten times the size", `${small} MB, ${firstRunMegabytes()} MB`);
}
