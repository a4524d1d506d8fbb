// Each folder of test/fixtures/stores holds what an earlier release wrote, and what it read back.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { eraserSince } from "../../../src/memory/continuity/forgotten.ts";
import { foldAway } from "../../fold/support.mjs";
import { checkout, newUser } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";
import { FORGOTTEN, SCOPE } from "./fill.mjs";

const SETS = join(checkout, "test/fixtures/stores");
const PROJECT_COLUMNS = { original_filings: "project_id", savings: "project_id", knowledge_sources: "project" };
const SESSION_COLUMNS = {
  knowledge_sources: "project",
  past_sessions: "project",
  past_purges: "project",
  folds: "project_id",
  distillations: "project_id",
};

/** A later release may add fields. An export's first line says when it was made. */
const recordsOf = (stdout) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line, (key, value) => (key === "exportedAt" ? undefined : value)));

function userWithStores(set) {
  const user = newUser({ config: { originals: { maxAgeDays: 36_500 } } });
  const unpack = (name) => gunzipSync(readFileSync(join(SETS, set, name)));
  for (const name of readdirSync(join(SETS, set)).filter((each) => !each.startsWith("readings"))) {
    user.write(`~/.ctxkit/${name.replace(/\.gz$/, "")}`, unpack(name));
  }
  return { user, ...JSON.parse(unpack("readings.json.gz")) };
}

test.each(readdirSync(SETS))("the stores of %s open whole, are searched, and take new data", (set) => {
  const { user, project, readings } = userWithStores(set);
  for (const { args, stdout } of readings) {
    if (args[0] === "retrieve") expect(user.out(args)).toBe(stdout);
    else expect(recordsOf(user.out(args)), args.join(" ")).toMatchObject(recordsOf(stdout));
  }

  // Content is filed under its project's path, which was another one when the set was saved.
  const workspace = workspaceOf(user);
  for (const [table, column] of Object.entries(PROJECT_COLUMNS)) {
    const move = workspace.store("content.db").prepare(`UPDATE ${table} SET ${column} = ? WHERE ${column} = ?`);
    expect(move.run(workspace.project.id, project).changes).toBeGreaterThan(0);
  }
  expect(user.out(["search", "late fees", "续借", "test_rounding"])).toMatch(/nine yuan.*续借两次.*21\.59/s);
  expect(user.out(["stats"])).toContain("pytest");

  user.out(["memory", "add", "We use pnpm.", "--scope", SCOPE]);
  const recalled = user.out(["memory", "recall", "staging port", "提交信息", "pnpm", "--scope", SCOPE]);
  expect(recalled).toMatch(/9443.*中文.*We use pnpm/s);
  expect(user.json(["doctor"]).ok).toBe(true);
});

test.each(readdirSync(SETS).slice(1))("what sessions left in the stores of %s is still there", (set) => {
  const { user, project, inputTokens } = userWithStores(set);
  const workspace = workspaceOf(user);
  for (const [table, column] of Object.entries(SESSION_COLUMNS)) {
    const move = workspace.store("content.db").prepare(`UPDATE ${table} SET ${column} = ? WHERE ${column} = ?`);
    expect(move.run(workspace.project.id, project).changes, table).toBeGreaterThan(0);
  }
  expect(user.out(["search", "overdue notices"])).toContain("two cron jobs");
  expect(user.json(["stats"]).distillation).toMatchObject({ calls: 1, inputTokens: 900 });
  expect(user.json(["usage"]).total.inputTokens).toBe(inputTokens);
  expect(eraserSince(workspace, "any", 0)(FORGOTTEN)).toBe("[forgotten].");
});

test("a content.db of version 1 is migrated by the first fold, and keeps its originals", () => {
  const { user, readings } = userWithStores("v1");
  const userVersion = () => readFileSync(join(user.dataFolder, "content.db")).readUInt32BE(60);
  expect(userVersion()).toBe(1);
  const ref = foldAway(user, "Lisbon waives fees.");
  expect(userVersion()).toBeGreaterThan(1);
  expect(user.out(["retrieve", ref, "--grep", "Lisbon"])).toContain("waives");
  const { args, stdout } = readings.find((reading) => reading.args[0] === "retrieve");
  expect(user.out(args)).toBe(stdout);
});
