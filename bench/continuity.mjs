import { appendFileSync } from "node:fs";
import { TranscriptWriter } from "../scripts/example/transcript.mjs";
import { newUser } from "../test/support/user.mjs";
import { bareNode, milliseconds, ratio, report } from "./support.mjs";

const CALLS = 10_000;
const CALLS_BETWEEN_COMPACTIONS = 200;
const ROUNDS = 15;

function writeLongSession(user) {
  const file = user.write("~/long.jsonl", "");
  const write = (row) => appendFileSync(file, `${JSON.stringify(row)}\n`);
  const count = (text) => Math.ceil(text.length / 4);
  const session = new TranscriptWriter({ write, sessionId: "long", cwd: user.project, count });
  session.prompt("Port every report to the new ledger.");
  for (let n = 1; n <= CALLS; n++) {
    session.call("Bash", { command: `./report ${n}` }, `report ${n} has a row for each loan\n`.repeat(100));
    if (n % CALLS_BETWEEN_COMPACTIONS === 0) session.compact("Reports are being ported.");
  }
  return { session_id: "long", transcript_path: file };
}

export async function run() {
  const user = newUser();
  const session = writeLongSession(user);
  const stop = () => user.hook("Stop", session);
  const inspect = () => user.out(["inspect", session.transcript_path, "--json"]);
  const compacted = () => user.hook("SessionStart", { ...session, source: "compact" });
  const inspectMs = await milliseconds(inspect);
  const times = (value) => `${value.toFixed(2)}×`;
  report("Stop hook that reads 10,000 calls, against `inspect`", times((await milliseconds(stop)) / inspectMs));
  report("Stop hook on the turns between, against bare Node", times(await ratio(ROUNDS, stop, () => bareNode(user))));
  report("First compaction of that session, against `inspect`", times((await milliseconds(compacted)) / inspectMs));
}
