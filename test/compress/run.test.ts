import { once } from "node:events";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tempFolders } from "../../src/hosts/claude-code/temp-folders.ts";
import { testRun } from "../core/originals/samples.mjs";
import { refIn } from "../support/mcp.mjs";
import { newUser } from "../support/user.mjs";
import { wire } from "./mcp-proxy/wire.mjs";

const user = newUser();
const failing = testRun({ fails: true });
const node = (code, ...args) => ["run", "--", process.execPath, "-e", code, "--", ...args];
const printsFailure = node(
  "process.stdout.write(fs.readFileSync(process.argv[1])); process.exitCode = 3",
  user.write("run.txt", failing),
);

test("a failing run is shortened, keeps its failure and exit code, and comes back", () => {
  const { status, stdout } = user.run(printsFailure, { env: { CODEX_THREAD_ID: "thread-1" } });
  expect(status).toBe(3);
  expect(stdout).toContain("assert 21.58 == 21.59");
  expect(stdout.length).toBeLessThan(failing.length / 5);
  expect(user.out(["retrieve", refIn(stdout)])).toBe(failing);
  expect(user.json(["stats"]).sessions).toMatchObject([{ name: "thread-1", calls: 1, retrievals: 1 }]);
});

test.each([{ CTXKIT_RAW: "1" }, { CTXKIT_HOME: `${user.write("a-file", "")}/home` }])("with %j it is whole", (env) => {
  expect(user.run(printsFailure, { env })).toMatchObject({ status: 3, stdout: failing });
});

test("arguments, stdin and binary output are untouched", () => {
  const args = ["a b", "$HOME", "*", "--lang", "zh", "--help", '"; exit 9', ""];
  expect(JSON.parse(user.out(node("console.log(JSON.stringify(process.argv.slice(1)))", ...args)))).toEqual(args);
  const input = Buffer.alloc(300_000, Buffer.of(0, 0, 255, 10));
  expect(user.out(node("process.stdin.pipe(process.stdout)"), { input, encoding: "buffer" }).equals(input)).toBe(true);
});

test("a reader that leaves early does not hide the exit code", async () => {
  const child = user.start(printsFailure);
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([3, null]);
});

test("a missing program is named, and exits as in a shell", () => {
  expect(user.run(["run", "--", "no-such-program"])).toMatchObject({
    status: 127,
    stderr: expect.stringContaining('"no-such-program"'),
  });
});

test("a command that goes on prints what it has so far", async () => {
  const [, ...command] = node("console.log('Continue?'); process.stdin.resume()");
  const { next, child } = wire(user.start(["run", "--hold", "0", ...command]));
  expect(await next()).toBe("Continue?");
  child.stdin.end();
  expect(await once(child, "exit")).toEqual([0, null]);
});

describe.skipIf(process.platform === "win32")("on POSIX", () => {
  const sh = (script) => ["run", "--", "sh", "-c", script];

  test("stdout and stderr keep their order, and can be opened by name", () => {
    expect(user.out(sh("echo 1; echo 2 >&2; echo 3 >/dev/stdout; echo 4 >/dev/stderr"))).toBe("1\n2\n3\n4\n");
  });

  test("a signal reaches the command, and what it had printed is shown", () => {
    const stopped = user.run(sh("echo so far; kill -TERM $PPID; exec sleep 60"));
    expect(stopped).toMatchObject({ stdout: "so far\n", signal: "SIGTERM" });
    const handled = user.run(sh("trap 'echo tidied; exit 7' TERM; kill -TERM $PPID; while :; do sleep 0.05; done"));
    expect(handled).toMatchObject({ stdout: "tidied\n", status: 7 });
  });

  test("a background job neither holds the command up nor loses its output", async () => {
    const job = "(until [ -e go ]; do sleep 0.05; done; echo later) & echo started";
    const { next, child } = wire(user.start(sh(job)));
    expect(await once(child, "exit")).toEqual([0, null]);
    user.write("go", "");
    expect([await next(), await next()]).toEqual(["started", "later"]);
  });
});

test.each([
  ["by a person", {}, false],
  ["with stderr, by a person", {}, true],
  ["in a host that collects output in a file", { CLAUDE_CODE_SESSION_ID: "a" }, false],
  ["with stderr, in that host", { CLAUDE_CODE_SESSION_ID: "a" }, true],
])("output that is sent to a file %s is whole", (_, env, withStderr) => {
  const file = user.write("out.txt", "");
  const descriptor = openSync(file, "w");
  const { status } = user.run(printsFailure, { env, stdio: ["ignore", descriptor, withStderr ? descriptor : "pipe"] });
  closeSync(descriptor);
  expect([status, readFileSync(file, "utf8")]).toEqual([3, failing]);
});

test("the file in which Claude Code collects output gets the digest", () => {
  const file = user.write(join(tempFolders({ CLAUDE_CODE_TMPDIR: user.home })[0], "app/a/tasks/b.output"), "");
  const descriptor = openSync(file, "w");
  const env = { CLAUDE_CODE_SESSION_ID: "a", CLAUDE_CODE_TMPDIR: user.home };
  user.run(printsFailure, { env, stdio: ["ignore", descriptor, descriptor] });
  closeSync(descriptor);
  expect(refIn(readFileSync(file, "utf8"))).toBeDefined();
});

test("millions of short lines fit in a small heap", () => {
  const prints = node("process.stdout.write('y\\n'.repeat(4e6)); process.exitCode = 3");
  const { status, stdout } = user.run(prints, { env: { NODE_OPTIONS: "--max-old-space-size=150" } });
  expect([status, stdout.length < 2000]).toEqual([3, true]);
});

test("lines that are all different fit in a small heap, and an error among them is kept", () => {
  const word = (number) =>
    (Math.imul(number, 2654435761) >>> 0).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
  const lines = Array.from({ length: 150_000 }, (_, at) => [1, 2, 3, 4, 5, 6].map((n) => word(at * 6 + n)).join(" "));
  lines[100_000] = "error: the linker gave up";
  const prints = node("process.stdout.write(fs.readFileSync('varied.txt')); process.exitCode = 3");
  user.write("varied.txt", lines.join("\n"));
  const { status, stdout } = user.run(prints, { env: { NODE_OPTIONS: "--max-old-space-size=48" } });
  expect(status).toBe(3);
  expect(stdout).toContain(lines[100_000]);
  expect(stdout).toContain(lines.at(-1));
});
