// `node scripts/try-limits.mjs`: gives the built binary input just past each size limit, with its memory capped.
// It needs Linux, for `ulimit -d`, and 250 MB of temporary space.
import { spawnSync } from "node:child_process";
import { truncateSync } from "node:fs";
import { binary, cleanUp, newUser } from "../test/support/user.mjs";

const MIB = 1024 * 1024;
const CAP_MIB = 768;
const user = newUser();

const textOf = (bytes) => Buffer.alloc(bytes, "ok 1 - the cart keeps its items when the page is loaded again\n");
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

function sparseFile(name, bytes) {
  const file = user.write(name, textOf(MIB));
  truncateSync(file, bytes);
  return file;
}

function capped(args, input) {
  const script = `ulimit -d ${CAP_MIB * 1024} && exec "$@"`;
  const options = { input, env: user.env, cwd: user.project, maxBuffer: 1 << 30 };
  return spawnSync("sh", ["-c", script, "sh", process.execPath, binary, ...args], options);
}

const says = (words, status, outcome) =>
  (outcome.status === status && words.test(`${outcome.stderr}${outcome.stdout.subarray(0, 20_000)}`)) ||
  `ended with ${outcome.status ?? outcome.signal}: ${outcome.stderr.subarray(0, 300)}${outcome.stdout.subarray(0, 300)}`;

const TRIALS = {
  "65 MiB to a hook is ignored": () => says(/input is over/, 0, capped(["hook", "claude-code"], textOf(65 * MIB))),
  "65 MiB to compress passes whole": () =>
    capped(["compress", "--command", "npm test"], textOf(65 * MIB)).stdout.equals(textOf(65 * MIB)),
  "63 MiB to compress is shortened": () =>
    says(/ref:/, 0, capped(["compress", "--command", "npm test"], textOf(63 * MIB))),
  "JSON nested 100,000 deep is treated as text": () =>
    says(/\[\[\[/, 0, capped(["compress", "--server", "a", "--tool", "list"], nested(100_000))),
  "a file of 33 MiB is not indexed": () =>
    says(/32 MiB/, 1, capped(["index", user.write("big.txt", textOf(33 * MIB))])),
  "an import of 257 MiB is refused": () =>
    says(/256/, 1, capped(["memory", "import", sparseFile("big.jsonl", 257 * MIB)])),
  "a memory of over 2,000 bytes is refused": () => says(/2000/, 1, capped(["memory", "add", "word ".repeat(401)])),
  "a session's line of 129 MiB is passed over": () => {
    const request = { type: "assistant", sessionId: "s", uuid: "a", parentUuid: null };
    const message = { id: "m", role: "assistant", content: [], usage: { input_tokens: 10, output_tokens: 1 } };
    const start = Buffer.from(`${JSON.stringify({ ...request, message })}\n`);
    const file = user.write("s.jsonl", Buffer.concat([start, Buffer.alloc(129 * MIB, "x"), Buffer.from("\n")]));
    return says(/could not be read|unreadable/i, 0, capped(["inspect", file, "--json"]));
  },
  "a config nested 100,000 deep is refused": () => {
    user.configure(`{"a":${nested(100_000)}}`);
    const outcome = capped(["config", "validate"]);
    user.configure({});
    return says(/config\.json/, 1, outcome);
  },
  "a profile of 1 GiB is refused": () => {
    sparseFile("~/.ctxkit/profiles/big.yaml", 1024 * MIB);
    return says(/big\.yaml/, 1, capped(["config", "validate"]));
  },
};

for (const [title, trial] of Object.entries(TRIALS)) {
  const verdict = trial();
  console.log(verdict === true ? `ok    ${title}` : `FAIL  ${title}: ${verdict}`);
  if (verdict !== true) process.exitCode = 1;
}
await cleanUp();
