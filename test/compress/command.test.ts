import { expect, test } from "vitest";
import { newUser } from "../support/user.mjs";
import { clock, times } from "./support.ts";

const user = newUser();
const log = `${times(300, (n) => `${clock(n)} ${n === 150 ? "ERROR 中文" : `INFO served ${n}`}`)}\n`;
const filter = (input, someone = user) =>
  someone.run(["compress", "--command", "cat app.log"], { input: Buffer.from(input), encoding: "buffer" }).stdout;
const inGbk = Buffer.concat(
  log.split("中文").flatMap((part, at) => [Buffer.from(at ? [0xd6, 0xd0, 0xce, 0xc4] : []), Buffer.from(part)]),
);

test.each([
  ["UTF-8 with a BOM and CRLF", Buffer.from(`\ufeff${log.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\ufeff${log}`, "utf16le")],
  ["GBK", inGbk],
])("%s gives the digest of clean text, and another process gets the same bytes back", (_, input) => {
  const digest = filter(input).toString();
  const [ref] = /ref:[0-9a-f]+/.exec(digest);
  expect(digest).toContain("ERROR 中文");
  expect(digest.replace(ref, "")).toBe(
    filter(log)
      .toString()
      .replace(/ref:[0-9a-f]+/, ""),
  );
  expect(user.run(["retrieve", ref], { encoding: "buffer" }).stdout.equals(input)).toBe(true);
});

test.each([
  ["nothing", Buffer.alloc(0)],
  ["binary data", Buffer.from(Array.from({ length: 9000 }, (_, n) => n % 7))],
  ["more than 64 MiB", Buffer.alloc(65 * 1024 * 1024, "again\n")],
])("%s passes through byte for byte", (_, input) => {
  expect(filter(input).equals(input)).toBe(true);
});

test("with compression off, the filter only copies", () => {
  expect(filter(log, newUser({ config: { features: { compress: false } } })).toString()).toBe(log);
});

test.each([
  [[], "--command, or --server and --tool"],
  [["--server", "git"], "--command, or --server and --tool"],
  [["--command", "ls", "--tool", "x"], "cannot be used with"],
  [["--command", "ls", "--exit-code", "one"], "integer"],
  [["--server", "a", "--tool", "b", "--arguments", "[1]"], "JSON object"],
])("a wrong call %j exits with 2 and says why", (args, reason) => {
  const { status, stderr } = user.run(["compress", ...args], { input: log });
  expect([status, stderr]).toEqual([2, expect.stringContaining(reason)]);
});
