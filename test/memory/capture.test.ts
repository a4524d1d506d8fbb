import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readTrace } from "../../src/memory/trace.ts";
import { newUser } from "../support/user.mjs";
import { filesHolding, rememberingUser } from "./support.ts";

test("a convention stated in one host reaches a new session in another", () => {
  const user = newUser();
  user.hook("UserPromptSubmit", { session_id: "a", prompt: "这个项目以后一律用 pnpm 装依赖。" }, { host: "zcode" });
  user.hook("Stop", { session_id: "a" }, { host: "zcode" });
  const [memory] = user.json(["memory", "list"]);
  expect(memory).toMatchObject({ origin: "rule", sources: ["s1"] });

  const question = "Which package manager should I use?";
  const told = user.hook(
    "UserPromptSubmit",
    { session_id: "b", prompt: question },
    { host: "codex" },
  ).additionalContext;
  expect(told).toContain(`[${memory.id} ${memory.time.slice(0, 10)} auto] "这个项目以后一律用 pnpm 装依赖。"`);
  expect(user.json(["memory", "recall", question])[0].context).toBe(told);
  expect(user.out(["memory", "trace"])).toMatch(
    new RegExp(`captured s1.*captured s2\\s+injected ${memory.id}, \\d+ B: matches`, "s"),
  );
});

test("each prompt is stored in order, with its host, session, branch and time", async () => {
  const user = rememberingUser();
  await user.say("a", "first", { host: "codex" });
  await user.say("b", "second");
  expect(await user.sources()).toMatchObject([
    { id: "s1", text: "first", host: "codex", session: "a", branch: "main", time: expect.stringMatching(/^20.*Z$/) },
    { id: "s2", text: "second", host: "claude-code", session: "b" },
  ]);
});

test("a prompt that is delivered twice is stored once, and one that is said again later is stored again", async () => {
  const user = rememberingUser();
  for (const prompt of ["go left", "go left", "go right", "go left"]) await user.say("a", prompt);
  for (const turnId of ["1", "1", "2"]) await user.say("b", "again", { turnId });
  expect((await user.sources()).map(({ text }) => text)).toEqual(["go left", "go right", "go left", "again", "again"]);
});

test("secrets and private spans reach no file", async () => {
  const user = rememberingUser();
  await user.say(
    "a",
    `From now on deploy with ${"sk"}-${"Zq81Lm4Xr7".repeat(3)}. <private>My salary is quokka.</private>`,
  );
  await user.say("a", `<private>${"x ".repeat(150_000)} wombat</private> and the rest`);
  await user.endTurn("a");
  expect(["Zq81Lm4Xr7", "quokka", "wombat"].flatMap((word) => filesHolding(user, word))).toEqual([]);
  expect((await user.sources()).map(({ text }) => text)).toEqual(["From now on deploy with [secret].", "and the rest"]);
  expect(await user.texts()).toEqual([]);
});

test("a huge prompt keeps both its ends", async () => {
  const user = rememberingUser();
  await user.say("a", `start ${"filler ".repeat(100_000)}finish`);
  const [{ text }] = await user.sources();
  expect(text).toMatch(/^start [^…]*\[…\][^…]*finish$/);
  expect(text.length).toBeLessThanOrEqual(200_000);
});

test("memory does not remember itself", async () => {
  const user = rememberingUser();
  await user.say("first", "We always use pnpm in this repo.");
  for (const session of "abcde") await user.say(session, `${await user.begin(session)}\nCarry on.`);
  await user.endTurn("e");
  expect(await user.memory.listMemories({ place: user.place })).toMatchObject([{ version: 1, sources: ["s1"] }]);
  expect((await user.sources()).filter(({ text }) => text.includes("pnpm"))).toHaveLength(1);
});

test("a project can switch capture off, and recall goes on", async () => {
  const user = rememberingUser();
  await user.add("Billing listens on port 7411.");
  user.write(".ctxkit/config.json", { memory: { capture: false, scope: "personal" } });
  expect(await user.say("a", "Which port does billing use?", { cwd: user.project })).toContain("7411");
  expect(await user.sources()).toEqual([]);
});

test("with the feature off, nothing is stored and the commands say why", () => {
  const user = newUser({ config: { features: { memory: false } } });
  user.hook("UserPromptSubmit", { prompt: "We always use quokka." });
  expect(user.run(["memory", "list"])).toMatchObject({ status: 1, stderr: expect.stringContaining("features.memory") });
  expect(existsSync(join(user.dataFolder, "memory.db"))).toBe(false);
});

test("recall and capture fail separately", async () => {
  const user = rememberingUser();
  await user.add("Billing listens on port 7411.");
  const db = user.workspace.store("memory.db");
  db.exec("CREATE TRIGGER refuse BEFORE INSERT ON sources BEGIN SELECT RAISE(FAIL, 'full'); END");
  expect(await user.say("a", "Which port does billing use?")).toContain("7411");
  db.exec("DROP TRIGGER refuse; DROP TABLE memory_index");
  expect(await user.say("b", "Which port does billing use?")).toBe("");
  expect(await user.sources()).toHaveLength(1);
  expect(readTrace(user.workspace).map(({ failures }) => failures.map(({ stage }) => stage))).toEqual([
    ["capture"],
    ["recall"],
  ]);
});

test("a damaged store blocks no prompt, and the trace names it", () => {
  const user = newUser();
  user.write("~/.ctxkit/memory.db", Buffer.alloc(8192, "not a database "));
  expect(user.hook("UserPromptSubmit", { prompt: "Which port?" })).toEqual({});
  expect(user.out(["memory", "trace"])).toMatch(/waits for the store\s+recall failed: .*memory\.db/);
});
