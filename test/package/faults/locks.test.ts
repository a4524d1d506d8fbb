import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../../src/core/store/driver.ts";
import { Workspace } from "../../../src/core/workspace/workspace.ts";
import { newUser } from "../../support/user.mjs";
import {
  everyHook,
  expectNothingLost,
  expectSoundStores,
  failuresIn,
  hookCall,
  runAside,
  userWithData,
} from "./support.ts";

function holdLocks(user) {
  const holders = ["memory.db", "content.db"].map((name) => connect(join(user.dataFolder, name)));
  for (const db of holders) db.exec("BEGIN EXCLUSIVE");
  return () => {
    for (const db of holders) db.exec("ROLLBACK");
  };
}

test("24 hooks at once on a new home are all captured", async () => {
  const user = newUser();
  const marks = Array.from({ length: 24 }, (_, n) => `crowd${n}x`);
  const prompt = (mark) => hookCall(user, "UserPromptSubmit", { session_id: mark, prompt: `Look at job ${mark}` });
  const outcomes = await Promise.all(marks.map((mark) => runAside(user, ...prompt(mark))));
  expect(outcomes).toMatchObject(marks.map(() => ({ status: 0, stderr: "" })));
  expect(new Set(user.out(["memory", "export"]).match(/crowd\d+x/g))).toEqual(new Set(marks));
  expectSoundStores(user);
});

test("while both stores are locked, hooks end and still recall, and doctor names the lock and repairs nothing", async () => {
  const user = userWithData();
  const release = holdLocks(user);
  const calls = [[["doctor", "--json"]], ...everyHook(user)];
  const [doctor, ...hooks] = await Promise.all(calls.map((call) => runAside(user, ...call)));
  release();

  expect(hooks.map(({ status }) => status)).toEqual(hooks.map(() => 0));
  expect(hooks[1].stdout).toContain("We use pnpm");
  expect(hooks[3].stdout).toBe("");
  expect(failuresIn(doctor)).toEqual([
    expect.stringMatching(/memory\.db.*holds its lock/),
    expect.stringMatching(/content\.db.*holds its lock/),
  ]);
  expect(user.run(["doctor"]).stdout).toContain("prompts that wait for the store: 1");
  const before = user.json(["memory", "sources"]).length;
  user.hook("UserPromptSubmit", { prompt: "This one is stored, after the one that waited." });
  expect(user.json(["memory", "sources"])).toHaveLength(before + 2);
  expect(user.run(["doctor"]).stdout).not.toMatch(/wait for the store|was not stored/);
  await expectNothingLost(user);
});

test("waits for locks shrink to what is left of their budget", () => {
  const user = newUser();
  const uptime = vi.spyOn(process, "uptime").mockReturnValue(0);
  onTestFinished(() => uptime.mockRestore());
  const workspace = new Workspace({ env: user.env, cwd: user.project, lockWaitMs: 2500, lockBudgetMs: 6000 });
  const waitAt = (seconds) => {
    uptime.mockReturnValue(seconds);
    return workspace.store("memory.db").prepare("PRAGMA busy_timeout").get().timeout;
  };
  expect([0, 3, 5, 7].map(waitAt)).toEqual([2500, 2500, 1000, 0]);
  workspace.close();
});
