import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { hostCall, LIBRARY_SERVER, needsHosts, openHost, say, shell, tool } from "../rig/index.mjs";
import { refIn } from "../support/mcp.mjs";
import { checkout, newUser } from "../support/user.mjs";
import { afterFolds, blocksIn, bulkOf, CHEAP_REWRITES, MODEL, recordIn, steps, summariesOf } from "./folding.mjs";
import { proveOnTheWire } from "./scenario.mjs";

const SETTINGS = '{\r\n\t"theme": "light",\r\n\t"packages": [ ]\r\n}';
const MAX_ADDED_TOKENS = 900;

async function openWithCtxkit({ config, ...options } = {}) {
  const host = await openHost("pi", { model: MODEL, user: newUser({ config }), ...options });
  host.user.out(["setup", "pi", "--yes"]);
  return host;
}

/** What pi asked its client to show with `method`. */
const shownBy = ({ stdout }, method) =>
  stdout.split("\n").flatMap((line) => (line.includes(`"method":"${method}"`) ? JSON.parse(line) : []));

/** Where pi marks its cache moves with each request. */
const sentBlocks = (request) => blocksIn(request).map(({ cache_control: _, ...block }) => block);
const expectToExtend = (later, earlier) =>
  expect(sentBlocks(later).slice(0, sentBlocks(earlier).length)).toEqual(sentBlocks(earlier));

describe.runIf(needsHosts())("ctxkit in the real pi", () => {
  test("installed by setup, and removed to the byte", async ({ annotate }) => {
    const host = await openHost("pi", { mcpServers: { library: LIBRARY_SERVER } });
    const { user } = host;
    const settings = user.write("~/.pi/agent/settings.json", SETTINGS);
    user.out(["setup", "pi", "--yes"]);
    const uninstall = () => {
      expect(user.json(["doctor", "pi"]).findings.filter((each) => each.host && each.status !== "ok")).toEqual([]);
      user.out(["uninstall", "--yes"]);
      expect(readFileSync(settings, "utf8")).toBe(SETTINGS);
    };
    const addedTokens = await proveOnTheWire(host, uninstall, { hasLibrary: true });
    await annotate(`${addedTokens} tokens added to an empty session`);
    expect(addedTokens).toBeLessThan(MAX_ADDED_TOKENS);
  });

  test("installed by pi, it digests the whole of what pi cut, and keeps the exit code", async () => {
    const host = await openHost("pi", { mcpServers: { library: LIBRARY_SERVER } });
    await host.cli(["install", join(checkout, "dist")]);
    expect(host.user.out(["setup", "pi", "--yes"])).toContain("nothing is registered a second time");
    const lines = 'seq -f "INFO worker fetched loan %g" 3000';
    const { last } = await host
      .newSession()
      .run("Run it.", [
        shell(`echo "ERROR ledger is locked"; ${lines}; exit 3`),
        ({ lastResult }) => tool("retrieve_original", { ref_id: refIn(lastResult), grep: "loan 77$" }),
        tool("find_loans", { status: "overdue", limit: 300 }),
        ({ lastResult }) => tool("retrieve_original", { ref_id: refIn(lastResult), grep: "L-7750" }),
      ]);
    expect(last.text).toContain("<name>ctxkit</name>");
    const [digest, original] = last.toolResults.map(({ text }) => text);
    expect(digest).toMatch(/ERROR ledger is locked.*\n\nCommand exited with code 3$/s);
    expect(digest.length).toBeLessThan(3000);
    expect(original).toContain("fetched loan 77");
    // pi cuts the middle out of an MCP result.
    expect(last.lastResult).toContain('"loan": "L-7750"');
  });

  test("when --tools leaves ours out, nothing is folded, shortened or held back", async () => {
    const host = await openWithCtxkit({ config: { ...CHEAP_REWRITES, maxReadBytesBeforeAsk: 100 } });
    host.user.write("big.txt", "a line of the ledger\n".repeat(20));
    const calls = [shell('seq -f "INFO worker fetched loan %g" 1000'), shell("cat big.txt"), ...steps("loan", 9)];
    const { requests, last } = await host.newSession().run("Count the loans.", calls, { args: ["--tools", "bash"] });
    expect(afterFolds(requests)).toEqual([]);
    const [log, file] = last.toolResults.map(({ text }) => text.trim().split("\n").length);
    expect([log, file]).toEqual([1000, 20]);
  });

  test("work is handed from one session to the next, through ctx_call", async () => {
    const host = await openWithCtxkit();
    await host
      .newSession()
      .run("Stop here.", [
        tool("handoff_current_work", { objective: "Cap the late fees", remaining: ["Round at the branch"] }),
        ({ lastResult }) => tool("commit_handoff", { draft_id: lastResult.match(/draft_id\W+([\w:-]+)/)[1] }),
      ]);
    const next = await host.newSession().run("Carry on.", [hostCall("continue_handoff", {}), tool("continue_handoff")]);
    expect(next.first.text).toContain("Cap the late fees");
    const [byOwnName, throughCaller] = next.last.toolResults.map(({ text }) => text);
    expect(byOwnName).toContain("Call ctx_call");
    expect(throughCaller).toContain("Round at the branch");
  });

  test("a turn goes through when the stores cannot be opened, and doctor says why", async () => {
    const host = await openWithCtxkit();
    host.user.write(join(host.user.dataFolder, "content.db/in-the-way"), "");
    const turn = await host.newSession().run("Count.", [shell("seq 3000"), say("Counted.")]);
    expect(turn.last.lastResult).toContain("2999");
    expect(host.user.run(["doctor", "pi"]).stdout).toContain("not live");
  });
});

describe.runIf(needsHosts())("folding in the real pi", () => {
  let host;
  let session;
  let work;

  beforeAll(async () => {
    host = await openWithCtxkit({ config: CHEAP_REWRITES });
    session = host.newSession();
    work = await session.run("Count the loans.", [...steps("loan", 15), say("Counted.")]);
  });

  test("folds in mid-turn, leaves no stale thinking, and then sends the same bytes", () => {
    const folds = afterFolds(work.requests);
    expect(folds.length).toBeGreaterThan(1);
    for (const request of folds) {
      expect(recordIn(request)).toContain("Count the loans.");
      expect(request.text).not.toContain(bulkOf("loan1x"));
      expect(request.text).not.toContain("pondering");
    }
    for (const [at, request] of work.requests.entries()) {
      if (at > 0 && !folds.includes(request)) expectToExtend(request, work.requests[at - 1]);
    }
    expect(shownBy(work, "notify")[0].message).toMatch(/Folded: \S+k → \S+k tokens/);
    expect(shownBy(work, "setStatus").at(-1).statusText).toMatch(/^ctxkit: \d folds, \$[\d.]+ saved$/);
  });

  test("inspect and stats know the folds", () => {
    const { events, requests, notices } = host.user.json(["inspect", session.id]);
    const foldSteps = afterFolds(work.requests).map((request) => work.requests.indexOf(request) + 1);
    expect(events.filter(({ kind }) => kind !== "injection").map(({ kind, step }) => [kind, step])).toEqual(
      foldSteps.map((step) => ["fold", step]),
    );
    expect(requests[foldSteps[0] - 1].categories.reasoning).toBe(0);
    expect(notices).toEqual([]);
    expect(host.user.json(["stats"]).folding.total.folds).toBe(foldSteps.length);
  });

  test("a resume sends the same bytes, and finds what was removed", async () => {
    const { first, last } = await session.run("What came first?", [tool("ctx_search", { queries: ["found loan1x"] })]);
    expectToExtend(first, work.last);
    expect(last.lastResult).toContain("found loan1x");
  });

  test("without ctxkit, the session still starts from the record", async () => {
    const { first } = await session.run("Go on.", [], { args: ["--no-extensions"] });
    expect(recordIn(first)).toBeDefined();
    expect(first.text).not.toContain(bulkOf("loan1x"));
  });

  test("/compact stays pi's own, and summarises the record instead of all that was folded", async () => {
    const { first } = await session.run("Go on.", [], { compact: true, summary: "Loans were counted." });
    const summarised = summariesOf(host).map(({ text }) => text);
    expect(summarised.join()).toContain("<ctxkit-fold>");
    expect(summarised.join()).not.toContain(bulkOf("loan1x"));
    expect(first.text).toContain("Loans were counted.");
    expect(recordIn(first)).toBeUndefined();
  });

  test("a message that another extension adds to each request is never folded", async () => {
    const other = await openWithCtxkit({ config: CHEAP_REWRITES });
    const reminder = '{ role: "user", content: "Mind the cap.", timestamp: Date.now() }';
    const source = `export default (pi) => pi.on("context", ({ messages }) => ({ messages: [...messages, ${reminder}] }));`;
    other.user.write("~/.pi/agent/extensions/remind.js", source);
    const { requests, last } = await other.newSession().run("Count the loans.", steps("loan", 9));
    const [folded] = afterFolds(requests);
    expect(folded).not.toBe(last);
    expect(sentBlocks(last).slice(0, 3)).toEqual(sentBlocks(folded).slice(0, 3));
    expect(last.text).toMatch(/Mind the cap\.$/);
  });

  test("at the window a fold takes the place of pi's summary, and /fold folds at once", async () => {
    const small = await openWithCtxkit({ windowTokens: 70_000 });
    const long = small.newSession();
    const { requests } = await long.run("Count the loans.", [...steps("loan", 9), say("Counted.")]);
    expect(summariesOf(small)).toEqual([]);
    expect(afterFolds(requests).length).toBeGreaterThan(0);
    const { first } = await long.run("Go on.", [], { commands: [{ type: "prompt", message: "/fold" }] });
    expect(first.inputTokens).toBeLessThan(requests.at(-1).inputTokens);
    expect(first.text).not.toContain("pondering");
  });
});
