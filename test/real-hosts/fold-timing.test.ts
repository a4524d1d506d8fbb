import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { Workspace } from "../../src/core/workspace/workspace.ts";
import { needsHosts, openHost, read, say, shell, subagent, think } from "../rig/index.mjs";
import { checkout } from "../support/user.mjs";
import {
  afterFolds,
  bulkOf,
  CHEAP_REWRITES,
  longSession,
  MODEL,
  openFoldingHost,
  recordIn,
  SMALL_WINDOW,
  steps,
  summariesOf,
  timesIn,
} from "./folding.mjs";

const [OLDEST, NEWEST] = [bulkOf("old1x"), bulkOf("new3x")];
const HOUR_MS = 3_600_000;

describe.runIf(needsHosts())("a long Claude Code session", () => {
  let host;
  let session;
  let transcript;

  beforeAll(async () => {
    host = await openFoldingHost();
    session = await longSession(host);
    transcript = readFileSync(session.file, "utf8");
  });

  /** Resumes the session as it first ended, or as if that were hours ago. */
  async function resume({ isCold = false, prompt = "Go on.", script = [], ...options } = {}) {
    const earlier = (_, time) => `"timestamp":"${new Date(Date.parse(time) - 2 * HOUR_MS).toISOString()}"`;
    writeFileSync(session.file, isCold ? transcript.replace(/"timestamp":"([^"]+)"/g, earlier) : transcript);
    const summariesBefore = summariesOf(host).length;
    const turn = await session.run(prompt, script, options);
    return { ...turn, summaries: summariesOf(host).length - summariesBefore };
  }

  function expectFolded({ first, summaries }) {
    expect(recordIn(first)).toBeDefined();
    expect([OLDEST, NEWEST, "Go on."].map((text) => timesIn(first, text))).toEqual([0, 1, 1]);
    expect(summaries).toBe(0);
  }

  function expectUntouched({ last, summaries }) {
    expect(recordIn(last)).toBeUndefined();
    expect(last.text).toContain(OLDEST);
    expect(summaries).toBe(0);
  }

  const doctorSays = () => host.user.run(["doctor", "claude-code"], { env: host.env }).stdout;

  test("is left alone while its cache is warm", async () => expectUntouched(await resume()));

  test("folds when it is resumed with a cold cache, and leaves the host's threshold as it was", async () => {
    const script = [shell("echo window=$CLAUDE_CODE_AUTO_COMPACT_WINDOW, $CLAUDE_AUTOCOMPACT_PCT_OVERRIDE percent")];
    const turn = await resume({ isCold: true, script, env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: "90" } });
    expectFolded(turn);
    expect(turn.last.lastResult).toContain("window=, 90 percent");
  });

  test("shows the real window in /context while a fold is due", async () => {
    const turn = await resume({ isCold: true, commands: ["/context"] });
    expect(turn.stdout).toMatch(/Tokens:\S* [\d.]+k \/ (?!100k)/);
    expectFolded(turn);
  });

  test("folds cold before a prompt that comes with a command's output", async () => {
    const prompt = "<local-command-stdout>Login successful</local-command-stdout>\n\nGo on.";
    expectFolded(await resume({ isCold: true, prompt }));
  });

  test("folds on a switch of model, at the prices of the model behind an alias", async () => {
    const turn = await resume({
      model: "sonnet[1m]",
      commands: [],
      env: { ANTHROPIC_DEFAULT_SONNET_MODEL: "claude-sonnet-5-5" },
    });
    expectFolded(turn);
    expect(turn.stdout).toMatch(/saves \$[\d.]+ on each request/);
  });

  test("folds at once on /fold, even with auto-compact off, and inspect shows a fold", async () => {
    writeFileSync(session.file, transcript);
    await host.cli(["-p", "--resume", session.id, "/fold"], { env: { DISABLE_AUTO_COMPACT: "1" } });
    const turn = await session.run("Go on.");
    expectFolded({ ...turn, summaries: summariesOf(host).length });
    const { events, requests } = host.user.json(["inspect", session.file], { env: host.env });
    expect(events.map(({ kind }) => kind).filter((kind) => /fold|compaction/.test(kind))).toEqual(["fold"]);
    expect(requests.at(-1).turn).toBe(2);
    expect(turn.first.text).not.toContain("<ctxkit-state>");
  });

  test("says why on /fold with nothing to fold, and writes no summary", async () => {
    const short = host.newSession();
    await short.run("Hello.", [say("Hello.")]);
    const { stdout, last } = await short.run("Go on.", [], { commands: ["/fold"] });
    expect(stdout).toContain("nothing old enough to fold");
    expect([recordIn(last), summariesOf(host)]).toEqual([undefined, []]);
  });

  test("names the cause on /fold with DISABLE_COMPACT", async () => {
    const turn = await resume({ commands: ["/fold"], env: { DISABLE_COMPACT: "1" } });
    expect(turn.stdout).toContain("Unset DISABLE_COMPACT");
    expectUntouched(turn);
  });

  test("folds in place of the host's automatic summary", async () =>
    expectFolded(await resume({ args: SMALL_WINDOW })));

  test("does not fold with CTXKIT_DISABLE", async () => {
    expectUntouched(await resume({ isCold: true, env: { CTXKIT_DISABLE: "1" } }));
  });

  test("does not fold with mods switched off", async ({ onTestFinished }) => {
    const settings = host.user.write(".claude/settings.json", { disableAllHooks: true });
    onTestFinished(() => rmSync(settings));
    expectUntouched(await resume({ isCold: true }));
  });

  test("gets the host's summary with features.fold off", async ({ onTestFinished }) => {
    host.user.configure({ features: { fold: false } });
    onTestFinished(() => host.user.configure({}));
    const { first, summaries } = await resume({ args: SMALL_WINDOW });
    expect([recordIn(first), summaries]).toEqual([undefined, 1]);
  });

  test("does not fold with auto-compact off, and doctor says so", async ({ onTestFinished }) => {
    host.user.configure(CHEAP_REWRITES);
    onTestFinished(() => host.user.configure({}));
    const script = Array.from({ length: 6 }, () => read("missing.txt"));
    expectUntouched(await resume({ isCold: true, script, env: { DISABLE_AUTO_COMPACT: "1" } }));
    expect(doctorSays()).toContain("automatic compaction is off");
  });

  test("is left alone when nothing can be stored", async ({ onTestFinished }) => {
    const workspace = new Workspace({ env: host.user.env, cwd: host.user.project });
    const database = workspace.store("content.db");
    database.exec("CREATE TRIGGER is_full BEFORE INSERT ON folds BEGIN SELECT RAISE(FAIL, 'disk is full'); END");
    onTestFinished(() => {
      database.exec("DROP TRIGGER is_full");
      workspace.close();
    });
    expectUntouched(await resume({ isCold: true }));
    expectUntouched(await resume({ commands: ["/fold"] }));
    expect(doctorSays()).toContain("disk is full");
  });

  test("is left alone when the data folder cannot be written", async ({ onTestFinished }) => {
    const { dataFolder } = host.user;
    const store = join(dataFolder, "content.db");
    renameSync(store, `${store}.saved`);
    host.user.write(join(store, "in-the-way"), "");
    onTestFinished(() => {
      rmSync(store, { recursive: true });
      renameSync(`${store}.saved`, store);
    });
    expectUntouched(await resume({ isCold: true }));
  });

  test("loses nothing when the host is killed during a fold", async () => {
    // The host runs this hook once it has the folded rows, and before it sends them.
    const hooks = {
      SessionStart: [{ matcher: "compact", hooks: [{ type: "command", command: "kill -9 $(cat pid)" }] }],
    };
    const settings = host.user.write(".claude/settings.json", { hooks });
    const onStart = ({ pid }) => host.user.write("pid", String(pid));
    await expect(resume({ isCold: true, onStart })).rejects.toThrow("ended with status null");
    rmSync(settings);
    const { first } = await session.run("Still there?");
    expect(["Count the loans.", "found old1x", NEWEST].map((text) => timesIn(first, text))).toEqual([1, 1, 1]);
  });

  test.each([
    ["before", 0],
    ["after", 1],
  ])("restores the working state, and says so, when the transcript ends just %s the record", async (_, rowsMore) => {
    writeFileSync(session.file, transcript);
    await host.cli(["-p", "--resume", session.id, "/fold"]);
    const rows = readFileSync(session.file, "utf8").split("\n");
    const end = rows.findIndex((row) => row.includes("<ctxkit-fold>")) + rowsMore;
    writeFileSync(session.file, `${rows.slice(0, end).join("\n")}\n${rows[end].slice(0, 50)}`);
    const { first, stdout } = await session.run("Still there?", [], { commands: [] });
    expect(stdout).toContain("last fold was cut off");
    expect(first.text).toMatch(/<ctxkit-state>.*Counted\..*ctx_search/s);
    expect(host.user.out(["search", "new3x"])).toContain("new3x");
  });

  test("folds on /fold in the terminal, and says so in one line", async () => {
    const turn = await resume({
      script: [say("All counted.")],
      async inTerminal({ type, waitFor }) {
        await type("/fold");
        await waitFor("Compacted");
        await type("Go on.");
        await waitFor("All counted.");
        await waitFor("Folded: ");
      },
    });
    expectFolded(turn);
    expect(turn.stdout).not.toMatch(/<ctxkit-fold>|<system-reminder>/);
    expect(turn.first.text).not.toContain("/compact ctxkit fold");
    expect(turn.stdout.match(/Folded: \S+ → \S+ tokens, which saves \$/g)).toHaveLength(1);
  });

  test("shows nothing in the terminal while no fold is due", async () => {
    const turn = await resume({
      script: [shell("echo one"), say("All counted.")],
      async inTerminal({ type, waitFor }) {
        await type("Go on.");
        await waitFor("All counted.");
      },
    });
    expectUntouched(turn);
    expect(turn.stdout.replaceAll(/ctxkit-\w{6}\b/g, "")).not.toMatch(/fold|compact|ctxkit/i);
  });
});

describe.runIf(needsHosts())("Claude Code with a fold due", () => {
  test("does not fold what a rewind has left", async () => {
    const host = await openFoldingHost({ config: CHEAP_REWRITES });
    const first = [...steps("old", 3), shell("echo one"), say("First.")];
    const { last } = await host
      .newSession()
      .run("One.", [...first, [think("1 2 3 4 5 ".repeat(4000)), say("Second.")], say("Third.")], {
        async inTerminal({ type, press, waitFor }) {
          await type("One.");
          await waitFor("First.");
          await type("Two.");
          await waitFor("Second.");
          await type("/rewind");
          await waitFor("(current)");
          await press("Up");
          await waitFor(/Rewind.*❯ Two\./s);
          await press("Enter");
          await waitFor("Restore conversation");
          await press("Enter");
          await waitFor(/─\n❯\sTwo\./);
          await press("Enter");
          await waitFor("Third.");
        },
      });
    expect(last.text).not.toContain("Second.");
    expect(recordIn(last)).toBeUndefined();
  });

  test("folds the main conversation, and leaves background agents alone", async () => {
    // This hook holds the main agent between its results and its next request, while the others go on.
    const hooks = { PostToolBatch: [{ hooks: [{ type: "command", command: "grep -q agent_id || sleep 0.7" }] }] };
    const host = await openFoldingHost({ config: CHEAP_REWRITES, files: { ".claude/settings.json": { hooks } } });
    let isDone = false;
    function* sideWork() {
      for (let at = 0; !isDone; at++) yield read(`missing-${at}.txt`);
    }
    const { requests } = await host.newSession().run("Count.", [
      ["fees", "fines"].map((topic) => subagent(`Count the ${topic}.`, sideWork, { inBackground: true })),
      ...["a", "b", "c", "d"].map((name) => steps(name, 2).flat()),
      () => {
        isDone = true;
      },
    ]);
    expect(recordIn(requests[5])).toBeDefined();
    expect([summariesOf(host), host.requests.filter((each) => each.kind === "subagent" && recordIn(each))]).toEqual([
      [],
      [],
    ]);
  });
});

describe.runIf(needsHosts())("Claude Code at its window", () => {
  test("folds a subagent, with the marketplace's plugin", async () => {
    const host = await openHost("claude-code", { model: MODEL, args: SMALL_WINDOW });
    await host.cli(["plugin", "marketplace", "add", join(checkout, "dist")]);
    await host.cli(["plugin", "install", "ctxkit@ctxkit"]);
    const work = [steps("old", 4).flat(), steps("new", 3).flat(), shell("echo last"), say("THE-REPORT")];
    const { last } = await host.newSession().run("Delegate.", [subagent("Count the fees.", work)]);
    const folded = afterFolds(host.requests.filter(({ kind }) => kind === "subagent"));
    expect(folded).toHaveLength(1);
    expect(["Count the fees.", OLDEST, NEWEST].map((text) => timesIn(folded[0], text))).toEqual([1, 0, 1]);
    expect([recordIn(last), summariesOf(host)]).toEqual([undefined, []]);
    expect(last.lastResult).toContain("THE-REPORT");
  });

  test("summarises as usual when a fold cannot free enough", async () => {
    const host = await openFoldingHost({ args: SMALL_WINDOW });
    const unansweredCalls = steps("all", 24).map(([, call]) => call);
    const { last } = await host.newSession().run("Count.", [shell("echo first"), unansweredCalls]);
    expect([recordIn(last), summariesOf(host).length]).toEqual([undefined, 1]);
  });
});
