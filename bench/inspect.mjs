// Reading sessions: one of 200 MB, one of 1 GB, and a list of thousands.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { serviceLog } from "../scripts/example/outputs.mjs";
import { TranscriptWriter } from "../scripts/example/transcript.mjs";
import { newUser } from "../test/support/user.mjs";
import { bareNode, milliseconds, ratio, report } from "./support.mjs";

const RESULT_BYTES = 20_000;
const CALLS_PER_MEGABYTE = 47;
const LISTED_SESSIONS = 3000;
const BARE_PARSE = `require("readline").createInterface({ input: require("fs").createReadStream(process.argv[1]) }).on("line", JSON.parse)`;

const user = newUser();
const log = serviceLog(4000);

function writeSession(sessionId, calls) {
  const file = user.write(`~/.claude/projects/project/${sessionId}.jsonl`, "");
  const descriptor = openSync(file, "w");
  const write = (row) => writeSync(descriptor, `${JSON.stringify(row)}\n`);
  const session = new TranscriptWriter({ write, sessionId, cwd: user.project, count: (text) => text.length >> 2 });
  for (let call = 0; call < calls; call++) {
    if (call % 10 === 0) session.prompt(`Carry on with part ${call}.`);
    const start = (call * 17) % (log.length - RESULT_BYTES);
    session.call("Bash", { command: `tail part-${call}.log` }, log.slice(start, start + RESULT_BYTES));
    if (call % 30 === 29) session.compact(`Parts up to ${call} are read.`);
  }
  closeSync(descriptor);
  return { file, requests: calls };
}

// On Linux a child's maxRSS starts at its parent's size, and VmHWM does not.
const peakFile = user.write("~/peak", "");
const peakProbe = user.write(
  "~/peak.cjs",
  `const fs = require("node:fs");
  const kilobytes = () => process.platform === "linux"
    ? parseInt(fs.readFileSync("/proc/self/status", "utf8").split("VmHWM:")[1])
    : process.resourceUsage().maxRSS;
  process.on("exit", () => fs.writeFileSync(${JSON.stringify(peakFile)}, String(kilobytes())));`,
);
const peakMegabytes = () => `${Math.round(readFileSync(peakFile, "utf8") / 1024)} MB`;

function inspect({ file, requests }) {
  const found = user.json(["inspect", file], { env: { NODE_OPTIONS: `--require ${JSON.stringify(peakProbe)}` } });
  if (found.requests.length !== requests) throw new Error(`Found ${found.requests.length} of ${requests} requests.`);
}

export async function run() {
  const large = writeSession("large", 200 * CALLS_PER_MEGABYTE);
  const parse = () => spawnSync(process.execPath, ["-e", BARE_PARSE, large.file], { env: user.env });
  const overParse = await ratio(3, () => inspect(large), parse);
  report("`inspect --json` on 200 MB, against a bare parse of its lines", `${overParse.toFixed(2)}×`, "2×");
  report("Its peak memory", peakMegabytes(), "250 MB");

  const largeMs = await milliseconds(() => inspect(large));
  const huge = writeSession("huge", 1000 * CALLS_PER_MEGABYTE);
  const hugeMs = await milliseconds(() => inspect(huge));
  report("`inspect --json` on 1 GB, against 200 MB", `${(hugeMs / largeMs).toFixed(1)}×`, "5×");
  report("Its peak memory", peakMegabytes());
  for (const { file } of [large, huge]) rmSync(file);

  for (let session = 0; session < LISTED_SESSIONS; session++) writeSession(`session-${session}`, 1);
  // The first run keeps their usage, and the second the compiled code.
  for (let run = 0; run < 2; run++) user.out(["sessions"]);
  const overStart = await ratio(
    11,
    () => user.out(["sessions"]),
    () => bareNode(user),
  );
  report(`\`sessions\` among ${LISTED_SESSIONS}, against a bare Node start`, `${overStart.toFixed(1)}×`);
}
