import fc from "fast-check";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { shorten } from "../../../src/compress/shorten.ts";
import { outputTools } from "../../../src/compress/tools.ts";
import { saveOriginal } from "../../../src/core/originals/save.ts";
import { rawMembers } from "../../../src/core/text/json-spans.ts";
import { hostWouldShow } from "../../../src/hosts/list.ts";
import { inspectionTools } from "../../../src/inspect/tools/index.ts";
import { connectMcp } from "../../support/mcp.mjs";
import { newUser } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";
import { gitLog } from "./samples.mjs";

const user = newUser({ config: { originals: { pageBytes: 1000 } } });
const workspace = workspaceOf(user);
const [retriever] = outputTools;
const save = (content) => saveOriginal(workspace, content, { source: "test" });
const get = (content, args) => retriever.call({ ref_id: save(content), ...args }, { workspace, caller: {} });

const LINES = "one\r\n\x1b[31mtwo\x1b[0m failed\r\nthree (3)\r\n四";
const JSON_TEXT = '{"rows": [{"id": 12345678901234567890, "price": 1.50}, {"id": 2, "log": "a\\nb"}]}';

test.each([
  [LINES, {}, LINES],
  [LINES, { lines: "3-" }, "three (3)\r\n四"],
  [LINES, { lines: 1 }, "one\r\n"],
  [LINES, { grep: "^two failed$" }, "1-one\n2:two failed\n3-three (3)\n4-四\n"],
  [LINES, { grep: "(?i)E", lines: "3-4" }, "3:three (3)\n4-四\n"],
  [LINES, { grep: "五" }, "[ctxkit: nothing matches]"],
  [JSON_TEXT, { path: "$.rows[0].*" }, "12345678901234567890\n1.50\n"],
  [JSON_TEXT, { path: "rows[?@.id==2].log", lines: "2" }, "b\n"],
  ['{"a":1}\r\n\r\n{"a":2.0}\r\n', { path: ".[].a" }, "1\n2.0\n"],
])("%j with %j", async (content, args, text) => {
  expect(await get(content, args)).toEqual({ text, failed: false });
});

test.each([
  [{ ref_id: "ref:000000000000" }, /not in this store/],
  [{ ref_id: "nonsense" }, /not a reference/],
  [{ lines: "9-12" }, /the last is 4/],
  [{ lines: "3-1" }, /not a range/],
  [{ grep: "three (" }, /escape \(/],
  [{ path: "$.a" }, /neither JSON/],
  [{ page: 2 }, /last is page 1/],
])("%j is refused with its cause", async (args, cause) => {
  expect(await get(LINES, args)).toEqual({ text: expect.stringMatching(cause), failed: true });
});

test("pages fit, say what follows, and add up to the original", async () => {
  const content = `${gitLog(8)}${"测😀".repeat(700)}`;
  let whole = "";
  for (let page = 1; whole.length < content.length; page++) {
    const [text, footer] = (await get(content, { page })).text.split("\n[ctxkit: ");
    whole += text;
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(1000);
    expect(text).not.toMatch(/\p{Surrogate}/u);
    expect(footer).toContain(whole === content ? `page ${page} of ${page}]` : `page=${page + 1}`);
  }
  expect(whole).toBe(content);
});

test("up to three hits come with five lines on each side, and more hits come alone", async () => {
  const rows = Array.from({ length: 60 }, (_, at) => (at === 11 ? "" : `row ${at + 1};`));
  rows[12] = "宽".repeat(500);
  const numbersOf = async (grep) => (await get(rows.join("\n"), { grep })).text.match(/^\d+[-:]/gm).join(" ");
  expect(await numbersOf("row (10|14|60);")).toBe(
    "5- 6- 7- 8- 9- 10: 11- 13- 14: 15- 16- 17- 18- 19- 55- 56- 57- 58- 59- 60:",
  );
  expect(await numbersOf("row .0;")).toBe("10: 20: 30: 40: 50: 60:");
  expect((await get(rows.join("\n"), { grep: "row 14;" })).text).toContain(`13-${"宽".repeat(65)}…\n`);
});

test("a hit in one huge line comes with its surroundings only", async () => {
  const { text } = await get(`${"x".repeat(3e6)}needle${"y".repeat(3e6)}`, { grep: "needle" });
  expect(text).toBe(`1:…${"x".repeat(150)}needle${"y".repeat(150)}…\n`);
});

test("a pattern that would backtrack and JSON nested too deep both end", async () => {
  expect((await get(`${"a".repeat(5000)}!`, { grep: "^(a+)+$" })).text).toContain("nothing matches");
  const deep = await get(`${"[".repeat(50_000)}${"]".repeat(50_000)}`, { path: "$..x" });
  expect(deep).toEqual({ text: expect.stringContaining("path cannot be used"), failed: true });
});

test("the members of any JSON are found as written", () => {
  const found = fc.property(fc.dictionary(fc.string(), fc.jsonValue()), fc.constantFrom(0, 2), (value, indent) => {
    const json = JSON.stringify(value, null, indent);
    const members = [...rawMembers(json)].map(([key, raw]) => [key, JSON.parse(raw)]);
    expect(members).toEqual(Object.entries(JSON.parse(json)));
  });
  fc.assert(found, { seed: 1 });
});

test("ctxkit retrieve prints exact bytes, unpaged, and fails for an unknown reference", () => {
  const binary = Buffer.alloc(200_000, Buffer.of(0, 255, 10));
  expect(user.out(["retrieve", save(binary)], { encoding: "buffer" }).equals(binary)).toBe(true);
  expect(user.out(["retrieve", save(LINES), "--grep", "四"])).toBe("4:四\n");
  expect(user.run(["retrieve", "ref:000000000000"]).status).toBe(1);
});

test("the tools' definitions stay within their token budgets", () => {
  const statsTool = inspectionTools.find(({ name }) => name === "ctx_stats");
  const [retrieve, stats] = [retriever, statsTool].map(({ name, description, inputSchema }) =>
    countTokens(JSON.stringify({ name, description, inputSchema: inputSchema() })),
  );
  expect(retrieve).toBeLessThanOrEqual(100);
  expect(stats).toBeLessThanOrEqual(35);
});

describe("the savings ledger", () => {
  test("counts from the host's cut, and charges a retrieval to the tool that caused it", async () => {
    const user = newUser();
    const output = gitLog(200);
    const { text, ref } = await shorten(workspaceOf(user), {
      output,
      call: { kind: "shell", command: "cd app && git log" },
      sessionId: "s1",
      wouldShowBytes: hostWouldShow("codex", "shell", output.length),
    });
    const mcp = await connectMcp(user);
    const part = (await mcp.call("retrieve_original", { ref_id: ref, lines: "1-5" })).text;
    const savedBytes = 40_000 - Buffer.byteLength(text) - part.length;
    const line = { calls: 1, retrievals: 1, wouldShowBytes: 40_000, savedBytes };

    expect(user.json(["stats"])).toMatchObject({
      total: line,
      tools: [{ name: "git", ...line }],
      sessions: [{ name: "s1", ...line }],
    });
    expect((await mcp.call("ctx_stats")).text).toContain(`git: ~${Math.round(savedBytes / 4)} tokens saved in 1 call`);
    const elsewhere = { cwd: user.newProject("other") };
    expect(user.out(["stats"], elsewhere)).toContain("Nothing has been shortened");
    expect(user.out(["stats", "--all"], elsewhere)).toMatch(/git +1 +40,000/);
  });
});

test("an agent reaches what its project or its session stored, and a person every project's", async () => {
  const ref = saveOriginal(workspace, "Lisbon waives fees.", { source: "test", sessionId: "maker" });
  const cwd = user.newProject("other");
  const asAgent = (sessionId) => ({ cwd, env: { CLAUDE_CODE_SESSION_ID: sessionId } });
  const mcp = await connectMcp(user, { cwd });
  const refusals = [
    (await mcp.call("retrieve_original", { ref_id: ref })).text,
    (await mcp.call("ctx_search", { queries: ["Lisbon"], source: ref })).text,
    user.run(["retrieve", ref], asAgent("stranger")).stderr,
    user.run(["search", "Lisbon", "--source", ref], asAgent("stranger")).stderr,
  ];
  for (const text of refusals) expect(text).toContain("another project's session");
  expect(user.out(["retrieve", ref], asAgent("maker"))).toContain("waives");
  expect(user.out(["retrieve", ref], { ...asAgent("stranger"), cwd: user.project })).toContain("waives");
  expect(user.out(["retrieve", ref], { cwd })).toContain("waives");
  saveOriginal(workspaceOf(user, cwd), "The maker works here too.", { source: "test", sessionId: "maker" });
  expect(user.out(["retrieve", ref], asAgent("fork-of-maker"))).toContain("waives");
});
