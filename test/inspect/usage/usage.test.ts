import { existsSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import { periodOf } from "../../../src/inspect/usage/period.ts";
import { usageFor } from "../../../src/inspect/usage/usage.ts";
import { foldedSession, longSession } from "../../fold/sessions.ts";
import { open, prose, startSession, sum } from "../../support/transcripts.ts";
import { checkout, newUser } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";

const usageOf = (user, query) => usageFor(workspaceOf(user), query);
const inputOf = (...sessions) => sum(sessions.flatMap(({ sent }) => sent.map(({ inputTokens }) => inputTokens)));
const keysOf = (user, ...args) =>
  user.json(["usage", ...args], { env: { TZ: "Asia/Kolkata" } }).groups.map(({ key }) => key);

function chat(user, { replies = 2, ...options } = {}) {
  const session = startSession(user, options);
  for (let reply = 0; reply < replies; reply++) {
    session.prompt(`A private question, number ${reply}.`);
    session.reply({ say: prose(500) });
  }
  return session;
}

test.each(["claude-code", "codex", "dsh"])("a recording of %s has the bill that inspect gives", async (host) => {
  const user = newUser();
  const root = join(checkout, "test/fixtures/recordings", host, "late-fees");
  const { total, causes, listing } = await usageOf(user, { host, root });
  const expected = (await open(user, listing.sessions[0].ref.path)).summary.usage.total;
  expect(total).toMatchObject({ inputTokens: expected.inputTokens, outputTokens: expected.outputTokens });
  expect(total.costUsd).toBeCloseTo(expected.costUsd, 6);
  expect(sum(Object.values(causes))).toBeCloseTo(total.costUsd, 6);
  expect(existsSync(user.dataFolder), "a folder named with --root is not kept").toBe(false);
});

test("each cause is priced from what the request carried", async () => {
  const user = newUser();
  const session = startSession(user);
  const reply = (id, read, written) =>
    session.row("assistant", {
      message: {
        id,
        model: "claude-sonnet-4-5",
        usage: { cache_read_input_tokens: read, cache_creation_input_tokens: written, output_tokens: 100 },
      },
    });
  reply("first", 0, 20_000);
  reply("grown", 20_000, 10_000);
  reply("warm", 30_000, 1000);
  reply("after a pause", 0, 32_000);
  const [read, write] = [0.3e-6, 3.75e-6];
  expect((await usageOf(user)).causes).toEqual({
    fixed: expect.closeTo(20_000 * write + 40_000 * read, 8),
    history: expect.closeTo(10_000 * read, 8),
    rewrites: expect.closeTo(31_000 * write, 8),
    newContent: expect.closeTo(12_000 * write, 8),
    output: expect.closeTo(400 * 15e-6, 8),
  });
});

describe("periods", () => {
  const user = newUser();
  // In Kolkata, Sunday 1 March ends at 18:30 UTC.
  for (const time of ["03-01T18:20", "03-01T18:40", "03-01T23:05"]) {
    chat(user, { replies: 1, time: Date.parse(`2026-${time}Z`) });
  }

  test("are in the user's time zone, and weeks begin on Monday", () => {
    expect(keysOf(user)).toEqual(["2026-03-01", "2026-03-02"]);
    expect(keysOf(user, "--by", "week")).toEqual(["2026-02-23", "2026-03-02"]);
    expect(keysOf(user, "--until", "2026-03-01")).toEqual(["2026-03-01"]);
  });

  test("a block lasts five hours from its first request's hour, whatever period is shown", () => {
    expect(keysOf(user, "--by", "block", "--since", "20260302")).toEqual([
      "2026-03-01 23:30 claude-code",
      "2026-03-02 04:30 claude-code",
    ]);
  });

  test("words name days, and anything else is refused", () => {
    const now = new Date(2026, 2, 4, 15).getTime();
    const day = (date) => new Date(2026, 2, date).getTime();
    expect(periodOf({ since: "week", until: "yesterday" }, now)).toEqual({ since: day(2), until: day(4) });
    expect(periodOf({ since: "3d", until: "2026-03" }, now)).toEqual({ since: day(2), until: day(32) });
    expect(() => periodOf({ since: "2026-02-30" })).toThrow("not a date");
    expect(() => periodOf({ since: "today", until: "yesterday" })).toThrow("after --until");
  });
});

describe("a request counts once", () => {
  function forkOf(user, parent, cwd) {
    const fork = startSession(user, { cwd, time: parent.time });
    for (const row of parent.rows) fork.write({ ...row, cwd, sessionId: fork.sessionId });
    fork.prompt("Try another way.");
    fork.reply({ say: "Tried." });
    return fork;
  }

  test("in a fork into a worktree, before and after its parent is deleted", async () => {
    const user = newUser();
    const parent = chat(user);
    const fork = forkOf(user, parent, join(user.project, ".claude/worktrees/try"));
    expect((await open(user, fork.file)).summary.usage.total.inputTokens).toBe(inputOf(fork));
    expect((await usageOf(user)).groups("project")).toMatchObject([{ inputTokens: inputOf(parent, fork) }]);
    rmSync(parent.file);
    fork.reply({ say: "More." });
    const bySession = (await usageOf(user)).groups("session").map(({ key, inputTokens }) => [key, inputTokens]);
    expect(Object.fromEntries(bySession)).toEqual({
      [parent.sessionId]: inputOf(parent),
      [fork.sessionId]: inputOf(fork),
    });
  });

  test.each([
    ["before", false],
    ["after", true],
  ])("in a subagent whose parent was deleted %s it was first counted", async (_, wasCounted) => {
    const user = newUser();
    const parent = chat(user);
    const { sessionId } = parent;
    const agent = chat(user, { sessionId, agentId: "a1", path: `${sessionId}/subagents/agent-a1.jsonl` });
    if (wasCounted) await usageOf(user);
    rmSync(parent.file);
    expect((await usageOf(user)).total.inputTokens).toBe(wasCounted ? inputOf(parent, agent) : inputOf(agent));
  });

  test("in a reply that was half written, and in a file that was saved again in another encoding", async () => {
    const user = newUser();
    const session = chat(user);
    session.reply({ think: "Hm.", say: "Yes." });
    const whole = readFileSync(session.file, "utf8");
    for (const content of [whole.slice(0, -20), whole, Buffer.from(`\ufeff${whole}`, "utf16le")]) {
      writeFileSync(session.file, content);
      expect((await usageOf(user)).total).toMatchObject({ requests: 3, inputTokens: inputOf(session) });
    }
  });
});

describe("the kept figures", () => {
  test("hold no text, and take a new price after the record is gone", async () => {
    const user = newUser();
    const session = chat(user, { model: "our-own-model" });
    expect(user.json(["usage"])).toMatchObject({ total: { costUsd: null }, unpricedModels: ["our-own-model"] });
    rmSync(session.file);
    user.configure({ prices: { "our-own-model": { input: 2, output: 0 } } });
    expect(user.json(["usage"]).total.costUsd).toBeCloseTo(2e-6 * inputOf(session), 8);
    const files = ["usage.db", "usage.db-wal"].map((name) => join(user.dataFolder, name)).filter(existsSync);
    expect(Buffer.concat(files.map((file) => readFileSync(file))).toString("latin1")).not.toMatch(
      /private|quick brown/,
    );
  });

  test("are made by a hook, for a user who runs no report before the host cleans up", async () => {
    const user = newUser();
    const [old, current] = [chat(user), chat(user)];
    utimesSync(old.file, 1000, 1000);
    user.hook("Stop", { session_id: current.sessionId, transcript_path: current.file });
    rmSync(old.file);
    expect((await usageOf(user)).total.inputTokens).toBe(inputOf(old, current));
  });

  test("are not needed for a report: a damaged store is named", () => {
    const user = newUser();
    const session = chat(user);
    user.write("~/.ctxkit/usage.db", "not a database, ".repeat(500));
    const { stdout, stderr } = user.run(["usage", "--json"]);
    expect([JSON.parse(stdout).total.inputTokens, stderr]).toEqual([
      inputOf(session),
      expect.stringContaining("usage.db"),
    ]);
  });

  test("include what folds saved, in place of the estimate", async () => {
    const user = newUser();
    const folded = foldedSession(user);
    const { savedUsd, wouldSaveUsd } = await usageOf(user);
    rmSync(folded.file);
    expect([savedUsd > 0, wouldSaveUsd]).toEqual([true, 0]);
    expect(user.json(["stats"]).folding.total.savedUsd).toBeCloseTo(savedUsd, 6);
  });
});

describe("on the screen", () => {
  const user = newUser();
  const other = user.newProject("=另一个项目");
  const long = longSession(user, { cwd: other, time: Date.now() - 86_400_000 });
  const short = chat(user, { time: Date.now() - 3 * 86_400_000 });

  test("bare ctxkit shows the user's own month, and a saving near replay's", () => {
    expect(user.out([])).toMatch(
      /^\$[\d.]+ · your last 30 days\n2 sessions[\s\S]*would have saved[\s\S]*ctxkit setup\n/,
    );
    const { costUsd, costWithCtxkitUsd } = user.json(["replay", long.file]);
    const share = user.json(["usage"]).wouldSaveUsd / (costUsd - costWithCtxkitUsd);
    expect([share > 0.5, share < 1.1]).toEqual([true, true]);
  });

  test("bare ctxkit does not suggest setup where folding would be a loss", () => {
    const lean = newUser();
    chat(lean, { time: Date.UTC(2020, 0, 15, 12) });
    expect(lean.out([])).toMatch(/up to your last request[\s\S]*would not have lowered this bill[^\n]*\n(?!Set it up)/);
  });

  test.each([
    [40, "zh", ["usage", "--by", "session"]],
    [80, "en", ["usage", "--by", "branch"]],
    [50, "en", []],
  ])("fits %i columns in %s with %j", (columns, language, args) => {
    const lines = user.out(args, { env: { COLUMNS: String(columns), CTXKIT_LANG: language } }).split("\n");
    expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
  });

  test("--project takes a name from the table, and refuses one that is not there", () => {
    expect(keysOf(user, "--by", "project", "--project", basename(other))).toEqual([other]);
    expect(user.run(["usage", "--project", "typo"]).stderr).toContain('"typo" is neither a folder nor a project');
  });

  test("CSV has a row for each group of one project", () => {
    const [header, row, end] = user.out(["usage", "--by", "model", "--project", other, "--csv"]).split("\r\n");
    expect([header, end]).toEqual([expect.stringMatching(/^key,sessions,requests,inputTokens,.*,historyUsd,/), ""]);
    expect(row.split(",").slice(0, 4)).toEqual(["claude-sonnet-4-5", "1", "100", String(inputOf(long))]);
  });

  test("sessions go by their last request, and not by the file's time", () => {
    const ids = (...args) => user.json(["sessions", ...args]).map(({ sessionId }) => sessionId);
    expect(ids("--sort", "updated")).toEqual([long.sessionId, short.sessionId]);
    expect(ids("--since", "3d")).toEqual([long.sessionId]);
    expect(user.json(["sessions", "--sort", "cost"])[1]).toMatchObject({
      inputTokens: inputOf(short),
      updatedAt: short.rows.at(-1).timestamp,
    });
  });
});
