// Advice and replay on a long session, against reading it.
import { closeSync, openSync, writeSync } from "node:fs";
import { carrierSource, numbered, serviceLog, testRun } from "../scripts/example/outputs.mjs";
import { TranscriptWriter } from "../scripts/example/transcript.mjs";
import { cleanUp, newUser } from "../test/support/user.mjs";
import { milliseconds, report } from "./support.mjs";

const CALLS_PER_CONTEXT = 60;

function writeSession(user, calls) {
  const file = user.write(`~/.claude/projects/project/${calls}.jsonl`, "");
  const descriptor = openSync(file, "w");
  const write = (row) => writeSync(descriptor, `${JSON.stringify(row)}\n`);
  const session = new TranscriptWriter({
    write,
    sessionId: "long",
    cwd: user.project,
    count: (text) => text.length >> 2,
  });
  const kinds = [
    (call) => ["Bash", { command: `tail -n 100 part-${call}.log` }, serviceLog(100)],
    () => ["Bash", { command: "npx vitest run" }, testRun(0)],
    (call) => ["Read", { file_path: `src/carrier-${call % 7}.ts` }, numbered(carrierSource("kestrel"))],
    (call) => ["Edit", { file_path: `src/carrier-${call % 7}.ts`, old_string: "a", new_string: "b" }, "Done."],
  ];
  for (let call = 0; call < calls; call++) {
    if (call % 10 === 0) session.prompt(`Carry on with part ${call}.`);
    session.call(...kinds[call % kinds.length](call));
    if ((call + 1) % CALLS_PER_CONTEXT === 0) session.compact(`Parts up to ${call} are done.`);
  }
  closeSync(descriptor);
  return file;
}

export async function run() {
  const user = newUser();
  try {
    const [long, longer] = [writeSession(user, 500), writeSession(user, 2000)];
    const inspectMs = await milliseconds(() => user.json(["inspect", longer]));
    for (const command of ["advise", "replay"]) {
      const longMs = await milliseconds(() => user.json([command, long]));
      const longerMs = await milliseconds(() => user.json([command, longer]));
      report(`\`${command}\` on 2,000 requests, against \`inspect\``, `${(longerMs / inspectMs).toFixed(1)}×`);
      report(`\`${command}\` on 2,000 requests, against 500`, `${(longerMs / longMs).toFixed(1)}×`, "4×");
    }
  } finally {
    await cleanUp();
  }
}
