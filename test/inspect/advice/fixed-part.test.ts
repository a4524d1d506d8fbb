import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { surveyFixedPart } from "../../../src/inspect/advice/fixed-part/survey.ts";
import * as codex from "../../hosts/sessions/codex-fixture.ts";
import { prose, startSession } from "../../support/transcripts.ts";
import { newUser } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";
import { adviceOn, bash, carryOn, toolsOf } from "./support.ts";

const DAY_MS = 86_400_000;
const listing = (names) => names.map((name) => `- ${name}: ${prose(50)}`).join("\n");
const skill = (name) => ["Skill", { skill: name }, "Launching."];

function record(user, { skills = [], tools = [], calls = [], daysAgo = 1, ...options } = {}) {
  const session = startSession(user, { time: Date.now() - daysAgo * DAY_MS, ...options });
  session.shape(prose(1500), [{ name: "Bash", description: "Runs a command." }, ...tools]);
  session.inject("skill_listing", listing(skills));
  session.prompt("Go on.");
  for (const call of calls) session.call(...call);
  session.reply({ say: "Done." });
  return session;
}

function recordThree(user, options) {
  for (const daysAgo of [4, 3, 2]) record(user, { daysAgo, ...options });
}

function installPlugins(user, filesByName) {
  const names = Object.keys(filesByName);
  for (const name of names) {
    for (const file of [".claude-plugin/plugin.json", ...filesByName[name]]) {
      user.write(`~/.claude/plugins/cache/market/${name}/1.0.0/${file}`, {});
    }
  }
  const enabledPlugins = Object.fromEntries(names.map((name) => [`${name}@market`, true]));
  return user.write("~/.claude/settings.json", `${JSON.stringify({ enabledPlugins }, null, 4)}\n`);
}

const partOf = async (user) => (await surveyFixedPart(workspaceOf(user), {}))[0].view;
const cutsOf = async (user) => (await partOf(user)).cuts.map(({ name, scope }) => `${name} ${scope}`).sort();

test("itemises the first request by owner, and the parts add up to it", async () => {
  const user = newUser();
  const session = startSession(user);
  session.shape(prose(500), [{ name: "Bash", description: prose(100) }, ...toolsOf("design", 2)]);
  session.inject("hook_success", "SessionStart:startup hook success: Team rules follow", { hookEvent: "SessionStart" });
  session.inject("skill_listing", `${listing(["翻译", "kit:lint", "kit:ship"])}\nIts second line.\n- bare`);
  session.inject("agent_listing_delta", listing(["planner"]));
  session.inject("instructions", `Contents of C:\\shop (old)\\CLAUDE.md (project instructions):\n\n${prose(200)}`);
  session.prompt("Go.");
  const sent = session.contextTokens;
  session.call(...skill("lint"));
  session.reply({ say: "Done." });

  const { owners, firstRequestTokens } = await partOf(user);
  const named = owners.filter(({ kind }) => kind !== "host").map(({ kind, name, uses }) => `${kind} ${name} ${uses}`);
  expect(named.sort()).toEqual([
    "agent planner 0",
    "hook SessionStart: Team rules follow null",
    "instructions C:\\shop (old)\\CLAUDE.md null",
    "plugin kit 1",
    "server design 0",
    "skill bare 0",
    "skill 翻译 0",
    "tool Bash 0",
  ]);
  expect(firstRequestTokens / sent).toBeCloseTo(1, 1);
});

describe("offers to switch off", () => {
  test("what was never used, where it was never used", async () => {
    const user = newUser();
    const skills = ["idle", "here", "there", "typed", "read"];
    recordThree(user, { skills, calls: [skill("here"), bash("sh ~/.claude/skills/read/run.sh", "ok")] });
    record(user, { skills }).prompt("<command-name>/typed</command-name>");
    record(user, { skills, calls: [skill("there")], cwd: user.newProject("other") });
    expect(await cutsOf(user)).toEqual(["idle everywhere", "there project"]);
  });

  test("nothing that is new, already gone, or seen too seldom", async () => {
    const user = newUser();
    record(user, { skills: ["gone"], daysAgo: 7 });
    for (const daysAgo of [6, 5]) record(user, { skills: ["gone"], daysAgo });
    recordThree(user, { skills: ["new"] });
    record(user, { skills: ["new", "seldom"] });
    expect(await cutsOf(user)).toEqual([]);
  });

  test("what was last used over 30 days before the newest session", async () => {
    const user = newUser();
    record(user, { skills: ["old"], calls: [skill("old")], daysAgo: 40 });
    recordThree(user, { skills: ["old"] });
    expect(await cutsOf(user)).toEqual(["old everywhere"]);
  });

  test("no part of ctxkit, no essential tool, and no plugin whose hooks may be wanted", async () => {
    const user = newUser();
    installPlugins(user, { ctxkit: [], guard: ["hooks/hooks.json"], idle: [] });
    user.write("~/.claude.json", { mcpServers: { ctxkit: { command: "ctxkit" } } });
    const tools = [...toolsOf("ctxkit", 1), ...toolsOf("plugin_ctxkit_ctxkit", 1), { name: "Workflow" }];
    recordThree(user, { skills: ["ctxkit", "ctxkit:ctxkit", "guard:check", "idle:help"], tools });
    expect(await cutsOf(user)).toEqual(["Workflow everywhere", "idle everywhere"]);
    expect((await partOf(user)).unusedWithoutCut).toEqual(["guard"]);
  });
});

test("what has been taken out since is no longer advised on, nor counted in the first request", async () => {
  const user = newUser();
  const skills = Array.from({ length: 60 }, (_, n) => `skill${n}`);
  const calls = [bash("ls", "a"), bash("pwd", "b"), bash("id", "c")];
  recordThree(user, { skills, tools: toolsOf("design", 5), calls });
  const kindsOf = ({ findings }) => findings.map(({ kind }) => kind).sort();
  expect(kindsOf(user.json(["advise"]))).toEqual(["idleServer", "standingText"]);
  record(user, { skills: ["skill0"] });
  const advice = user.json(["advise"]);
  expect(kindsOf(advice)).toEqual([]);
  expect(advice.fixedPart[0].owners.find(({ name }) => name === "design").tokens).toBe(0);
});

test("a host that was left over a month ago is not itemised, unless it is asked for", async () => {
  const user = newUser();
  record(user, { time: Date.parse("2026-05-02") });
  const rows = [codex.header(codex.idAt(1), { cwd: user.newProject("other") }), ...codex.turn(1, "Go.", 9000)];
  codex.writeRollout(user, codex.idAt(1), rows);
  const hostsOf = async (scope) => (await surveyFixedPart(workspaceOf(user), scope)).map(({ view }) => view.host);
  expect([await hostsOf({}), await hostsOf({ host: "codex" })]).toEqual([["claude-code"], ["codex"]]);
});

describe("offers to defer", () => {
  const kindsOf = async (user) => (await partOf(user)).cuts.map(({ kind, name }) => `${kind} ${name}`).sort();
  const search = { name: "ToolSearch", description: "Loads tools." };

  test("a server that is sent whole and seldom called, and only later to switch it off", async () => {
    const user = newUser();
    const entry = { command: "server", alwaysLoad: true };
    user.write("~/.claude.json", { mcpServers: { idle: entry, busy: entry } });
    user.write(".mcp.json", { mcpServers: { team: entry } });
    const [idle, busy, team] = ["idle", "busy", "team"].map((name) => toolsOf(name, 3));
    recordThree(user, { tools: [search, ...idle, ...busy, ...team], calls: [[busy[0].name, {}, "Found."]] });
    expect(await kindsOf(user)).toEqual(["deferral idle", "server team"]);

    const deferral = (await partOf(user)).cuts.find(({ name }) => name === "idle");
    user.out(["advise", "--apply", deferral.id]);
    const session = startSession(user, { time: Date.now() });
    session.shape(prose(1500), [search]);
    session.inject("deferred_tools_delta", idle.map(({ name }) => name).join("\n"));
    session.reply({ say: "Done." });
    const { cuts } = await partOf(user);
    expect(cuts).toMatchObject([{ kind: "server", name: "idle" }]);
    expect(cuts[0].savedUsd).toBeLessThan(deferral.savedUsd / 4);
  });

  test.each([
    [{ ENABLE_TOOL_SEARCH: "false" }, ["toolSearch on"]],
    [{ ENABLE_TOOL_SEARCH: "false", ANTHROPIC_BASE_URL: "https://gateway.example" }, []],
    [{}, []],
  ])("every tool, with %j: %j", async (env, expected) => {
    const user = newUser();
    user.write("~/.claude/settings.json", { env });
    recordThree(user, { tools: [{ name: "Monitor", description: prose(1800) }] });
    expect(await kindsOf(user)).toEqual(expected);
  });
});

test("applies everything in one step, and undoes any one, or all byte for byte", async () => {
  const user = newUser();
  const file = installPlugins(user, { idle: [] });
  const original = readFileSync(file, "utf8");
  recordThree(user, { skills: ["one", "two", "three", "idle:help"] });
  const ids = Object.fromEntries((await partOf(user)).cuts.map(({ name, id }) => [name, id]));

  expect(user.run(["advise", "--apply", "all", "--except", "tow"]).stderr).toContain('"tow"');
  expect(user.out(["advise", "--apply", "all", "--except", ids.three])).toContain(ids.one);
  const { firstRequestTokens, tokensBeforeCuts } = await partOf(user);
  expect(tokensBeforeCuts).toBeNull();
  record(user, { skills: ["three"], daysAgo: -0.01 });
  expect((await partOf(user)).tokensBeforeCuts).toBe(firstRequestTokens);

  user.out(["advise", "--undo", ids.one]);
  expect(JSON.parse(readFileSync(file, "utf8"))).toEqual({
    enabledPlugins: { "idle@market": false },
    skillOverrides: { two: "user-invocable-only" },
  });
  user.out(["advise", "--undo", "all"]);
  expect(readFileSync(file, "utf8")).toBe(original);
  expect(existsSync(join(user.project, ".claude"))).toBe(false);
});

test.each([
  [600, ["long everywhere"]],
  [30, []],
  [7200, []],
])("with pauses of %i seconds, the cache's lifetime should be %j", async (seconds, expected) => {
  const user = newUser();
  for (const daysAgo of [4, 3, 2]) {
    const session = record(user, { daysAgo });
    for (let turn = 0; turn < 3; turn++) {
      session.pause(seconds);
      session.prompt("And then?");
      session.reply({ say: "Done." });
    }
  }
  expect(await cutsOf(user)).toEqual(expected);
});

test("Codex gets a compaction limit and loses a skill, beside the user's own list of tables", () => {
  const user = newUser();
  const original =
    '# Mine.\r\nmodel = "gpt-5"\r\n\r\n[[skills.config]]\r\nname = "mine"\r\nenabled = false\r\n\r\n[tui]\r\ntheme = "dark"\r\n';
  const file = user.write("~/.codex/config.toml", original);
  const skills =
    "<skills_instructions>\n- a: (file: r0/a/SKILL.md)\n- b: (file: r0/b/SKILL.md)\n</skills_instructions>";
  for (const n of [1, 2, 3]) {
    const turns = Array.from({ length: 12 }, (_, at) => codex.turn(100 * n + at, "Go.", 9000 + n + at * 30_000));
    const rows = [codex.header(codex.idAt(n)), codex.item(codex.message("developer", skills)), ...turns.flat()];
    codex.writeRollout(user, codex.idAt(n), rows, { minute: n });
  }
  const { savedUsd } = user.json(["advise"]).fixedPart[0].cuts.find(({ kind }) => kind === "compactionLimit");
  const [, shown] = /history again.*would save ≈\$([\d.]+) +ctxkit advise/.exec(user.out(["usage"]));
  expect(shown / savedUsd).toBeCloseTo(1, 1);
  user.out(["advise", "--apply", "all"]);
  const changed = readFileSync(file, "utf8");
  expect(changed).toContain('model = "gpt-5"\r\nmodel_auto_compact_token_limit = 150000\r\n');
  expect(changed.match(/(?<=\[\[skills\.config\]\]\r\nname = ")\w+/g)).toEqual(["mine", "a", "b"]);
  user.out(["advise", "--undo", "all"]);
  expect(readFileSync(file, "utf8")).toBe(original);
});

describe("every remedy is possible", () => {
  test("a host's own tool is not run as a command, and a write is not asked for less", async () => {
    const user = newUser();
    const paths = Array.from({ length: 900 }, (_, n) => `src/generated/module${n}/index.ts`).join("\n");
    const calls = [
      ["Glob", { pattern: "**/*.ts" }, paths],
      ["Write", { file_path: "a.md", content: "a" }, prose(4000)],
    ];
    const session = record(user, { calls });
    carryOn(session, 5);
    const { findings } = await adviceOn(user, session);
    expect(findings.map(({ remedy }) => remedy)).toEqual(["Have the agent search a narrower path or pattern."]);
  });

  test("tools are not called clean where they were not checked", async () => {
    const user = newUser();
    const session = record(user);
    session.inject("deferred_tools_delta", "mcp__design__list", { addedNames: ["mcp__design__list"] });
    carryOn(session, 12);
    const { checks } = await adviceOn(user, session);
    expect(checks.filter(({ kind }) => kind.startsWith("idle")).map(({ status }) => status)).toEqual([
      "noData",
      "noData",
    ]);
  });
});
