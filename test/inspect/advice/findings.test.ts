import { describe, expect, test } from "vitest";
import { serviceLog, testRun, trackerIssues } from "../../../scripts/example/outputs.mjs";
import { enabledTools } from "../../../src/app/tools/list.ts";
import { OWN_NAME, serverOf } from "../../../src/inspect/advice/own.ts";
import { conversationsOf } from "../../../src/sessions/conversation.ts";
import { freshStartNow } from "../../../src/sessions/fresh-start-cost.ts";
import { usageView } from "../../../src/sessions/ledger/usage.ts";
import { openExample } from "../../../src/sessions/session.ts";
import { open, prose, startSession, sum } from "../../support/transcripts.ts";
import { newUser } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";
import { adviceOn, bash, carryOn, source, toolsOf } from "./support.ts";

const user = newUser();
const read = (path, text) => ["Read", { file_path: `${user.project}/${path}` }, text];
const edit = (path) => ["Edit", { file_path: `${user.project}/${path}`, old_string: "a", new_string: "b" }, "Done."];

function sessionWith(act, options) {
  const session = startSession(user, options);
  session.prompt("Fix the rounding.");
  act(session);
  carryOn(session, 10);
  return session;
}

const calling =
  (...calls) =>
  (session) => {
    for (const call of calls) session.call(...call);
  };
const kindsOf = ({ findings }) => findings.map(({ kind, culprit }) => `${kind} ${culprit}`);

describe("names the culprit", () => {
  const [small, big] = [source(100), source(800)];
  const failure = bash("./deploy.sh", prose(600), { failed: true });
  const write = (text) => ["Write", { file_path: "src/a.ts", content: text }, "Written."];
  const withTools = (tools, act) => (session) => {
    session.shape("Be brief.", tools);
    act?.(session);
  };

  test.each([
    ["a file read again", calling(read("a.ts", small), read("a.ts", small)), "repeatedRead a.ts"],
    ["a file printed again", calling(bash("cat a.ts", small), bash("sed -n 1,99p ./a.ts", small)), "repeatedRead a.ts"],
    ["a dependency's file", calling(read("node_modules/x/i.js", small)), "junkRead node_modules/"],
    ["a retry with nothing changed", calling(failure, failure), "repeatedCall Bash ./deploy.sh"],
    ["a big file", calling(read("big.ts", big)), "bigRead big.ts"],
    ["a test log", calling(bash("npx vitest run", testRun(0))), "largeResult npx vitest run"],
    ["an MCP result", calling(["mcp__tracker__list", {}, trackerIssues(40)]), "noisyServer MCP: tracker/list"],
    ["a file written whole again", calling(write(source(200)), write(source(201))), "rewrittenFile src/a.ts"],
    ["a server never called", withTools(toolsOf("design", 3)), "idleServer MCP: design"],
    [
      "a server's unused tools",
      withTools(toolsOf("design", 6), calling(["mcp__design__tool0", {}, "ok"])),
      "idleTools MCP: design",
    ],
    [
      "a long instruction file",
      (session) => session.inject("instructions", `Contents of /repo/CLAUDE.md:\n${prose(4000)}`),
      "standingText instructions (/repo/CLAUDE.md)",
    ],
    [
      "ctxkit's own injection",
      (session) => session.inject("hook_additional_context", `<ctxkit-memory>\n${prose(3000)}`),
      "standingText ctxkit",
    ],
    [
      "a list of skills that opens with ctxkit's",
      (session) => session.inject("skill_listing", `Skills:\n- ctxkit: keeps bulk out\n- other: ${prose(3000)}`),
      "standingText skill_listing",
    ],
    ["reasoning", (session) => session.reply({ think: prose(20_000), say: "So." }), "reasoning claude-sonnet-4-5"],
    [
      "a cache that expired",
      (session) => {
        carryOn(session, 2);
        session.pause(3600);
      },
      "cacheBreak a pause",
    ],
  ])("%s", async (_, act, expected) => {
    expect(kindsOf(await adviceOn(user, sessionWith(act)))).toEqual([expected]);
  });

  test.each([
    ["a lean session", () => undefined],
    ["a big file that is then edited", calling(read("big.ts", big), edit("big.ts"))],
    ["a file read again after it changed", calling(read("a.ts", small), read("a.ts", source(100, "fee")))],
    ["a retry after an edit", calling(failure, edit("deploy.sh"), failure)],
    [
      "a change of model just after a compaction",
      (session) => {
        carryOn(session, 2);
        session.compact("So far, so good.");
        session.switchTo("claude-opus-4-5");
      },
    ],
    [
      "a file read again after a compaction",
      (session) => {
        calling(read("a.ts", small), bash("ls", "a.ts"))(session);
        session.compact("So far, so good.");
        session.call(...read("a.ts", small));
      },
    ],
  ])("and finds nothing in %s", async (_, act) => {
    const { findings, checks } = await adviceOn(user, sessionWith(act));
    expect(findings).toEqual([]);
    expect(checks.find(({ kind }) => kind === "repeatedRead").status).toBe("clean");
    expect(checks.find(({ kind }) => kind === "idleServer").status).toBe("noData");
  });

  test("but no server after only a few requests", async () => {
    const session = startSession(user);
    session.shape("Be brief.", toolsOf("design", 20));
    session.prompt("Hello.");
    carryOn(session, 3);
    expect((await adviceOn(user, session)).findings).toEqual([]);
  });

  test("but never ctxkit's own tools", async () => {
    const { findings } = await adviceOn(user, sessionWith(withTools(toolsOf("plugin_ctxkit_ctxkit", 5))));
    expect(findings).toEqual([]);
  });

  test("but not a server that another session called", async () => {
    const idle = sessionWith(withTools(toolsOf("design", 1)));
    const busy = sessionWith(withTools(toolsOf("design", 1), calling(["mcp__design__tool0", {}, "ok"])));
    expect(kindsOf(await adviceOn(user, idle))).toEqual(["idleServer MCP: design"]);
    expect(kindsOf(await adviceOn(user, idle, busy))).toEqual([]);
  });

  test("across sessions: a repeated opener, a costly session and a grown fixed part", async () => {
    const sessions = [150, 3, 3, 3].map((requests, at) => {
      const session = startSession(user);
      session.shape(prose(at === 0 ? 9000 : 1000), []);
      session.prompt(`${prose(1000)} Task ${at}.`);
      carryOn(session, requests);
      return session;
    });
    const { findings, notes } = await adviceOn(user, ...sessions);
    expect(findings).toMatchObject([{ kind: "repeatedOpener", evidenceCount: 4 }]);
    expect(notes.map(({ kind, place }) => [kind, place.sessionId])).toEqual([
      ["costlySession", sessions[0].sessionId],
      ["cacheWrites", sessions[0].sessionId],
    ]);
  });

  test("without repeating a key that its command held", async () => {
    const key = `ghp_${"a1B2".repeat(9)}`;
    const advice = await adviceOn(user, sessionWith(calling(bash(`GITHUB_TOKEN=${key} npm test`, testRun(0)))));
    expect(advice.findings).toHaveLength(1);
    expect(JSON.stringify(advice)).not.toContain(key);
  });
});

describe("prices a finding", () => {
  test("so that one cache break in a long session is told, and the dearest is printed first", async () => {
    const session = sessionWith((each) => {
      each.call(...read("notes.md", source(800)));
      carryOn(each, 300);
      each.pause(3600);
    });
    expect(kindsOf(await adviceOn(user, session))).toContain("cacheBreak a pause");
    const printed = user
      .out(["advise", "--example", "--all"])
      .match(/(?<=^\d+\. ?\$)[\d.]+/gm)
      .map(Number);
    expect(printed).toEqual(printed.toSorted((a, b) => b - a));
  });

  test("on each request that carried it, written to the cache once and read from it after", async () => {
    const session = sessionWith((each) => {
      each.call(...bash("tail -n 240 app.log", serviceLog(240)));
      carryOn(each, 5);
      each.compact("The log is read.");
    });
    const [{ tokens, requests, costUsd, evidence }] = (await adviceOn(user, session)).findings;
    const size = evidence[0].tokens;
    expect(size / session.count(serviceLog(240))).toBeCloseTo(1, 1);
    expect({ tokens, requests, step: evidence[0].step }).toEqual({ tokens: 5 * size, requests: 5, step: 2 });
    expect(costUsd).toBeCloseTo((size * (3.75 + 4 * 0.3)) / 1e6, 3);
  });

  test("in tokens alone where the model has no price", async () => {
    const session = sessionWith(calling(bash("npm test", testRun(0))), { model: "home-made" });
    expect(await adviceOn(user, session)).toMatchObject({ inputCostUsd: null, findings: [{ costUsd: null }] });
  });

  test("so that the parts agree with the bill, largest first, with no item in two findings", async () => {
    const example = await openExample(workspaceOf(user));
    const { findings, inputTokens, inputCostUsd } = await adviceOn(user, { file: example.ref.path });
    const { total } = usageView(example.analysis());
    const outputUsd = sum(
      conversationsOf(example).flatMap(({ timeline, prices }) =>
        timeline.requests.map((request) => (request.usage.outputTokens * prices.ratesOf(request).output) / 1e6),
      ),
    );
    expect(inputTokens).toBe(total.inputTokens);
    expect(inputCostUsd + outputUsd).toBeCloseTo(total.costUsd, 4);

    const sizes = findings.map(({ tokens }) => tokens);
    expect(sizes).toEqual(sizes.toSorted((a, b) => b - a));
    expect(sum(sizes)).toBeLessThan(inputTokens);
    const items = findings.flatMap(({ kind, evidence }) =>
      kind === "cacheBreak" ? [] : evidence.map(({ item }) => item),
    );
    expect(items.length).toBeGreaterThan(20);
    expect(new Set(items).size).toBe(items.length);
  });
});

describe("a fresh start", () => {
  function longSession(files, laterRequests) {
    const session = startSession(user);
    session.prompt("Survey the code.");
    for (let file = 0; file < files; file++) session.call(...read(`f${file}.ts`, source(400, `v${file}_`)));
    carryOn(session, 11);
    session.prompt("Now the next part.");
    carryOn(session, laterRequests);
    return session;
  }

  test("pays once the context has grown, and not before", async () => {
    const now = async (files) => freshStartNow((await open(user, longSession(files, 1).file)).analysis);
    expect(await now(3)).toBeUndefined();
    const { contextTokens, freshTokens, paybackRequests } = await now(20);
    expect(freshTokens).toBeLessThan(17_000);
    expect(paybackRequests).toBe(Math.ceil((freshTokens * 3.75) / ((contextTokens - freshTokens) * 0.3)));
  });

  test("may take longer to pay in a session that has run for longer", async () => {
    const cheapCache = newUser({
      config: { prices: { "claude-sonnet-4-5": { input: 3, output: 15, cacheRead: 0.05 } } },
    });
    const now = async (requests) => freshStartNow((await open(cheapCache, longSession(9, requests).file)).analysis);
    expect(await now(1)).toBeUndefined();
    expect((await now(30)).paybackRequests).toBeGreaterThan(21);
  });

  test("does not pay while the files in use would have to be read again", async () => {
    const session = startSession(user);
    session.prompt("Compare these.");
    for (let file = 0; file < 8; file++) session.call(...read(`f${file}.ts`, source(1000, `v${file}_`)));
    session.reply({ say: "Read." });
    expect(freshStartNow((await open(user, session.file)).analysis)).toBeUndefined();
  });

  test("is shown in hindsight only if enough requests followed", async () => {
    expect((await adviceOn(user, longSession(9, 1))).freshStart).toBeNull();
    const { starts, savedTokens, savedUsd } = (await adviceOn(user, longSession(9, 30))).freshStart;
    const [{ step, turn, contextTokens, freshTokens }] = starts;
    expect({ starts: starts.length, turn }).toEqual({ starts: 1, turn: 2 });
    expect(savedTokens).toBe((contextTokens - freshTokens) * (51 - step) - freshTokens);
    expect(savedUsd).toBeGreaterThan(0);
  });

  test("is charged in hindsight for an old file that is edited later, unless the session read it again itself", async () => {
    const freshTokensIf = async (...laterCalls) => {
      const session = longSession(12, 30);
      for (const call of laterCalls) session.call(...call);
      session.reply({ say: "Done." });
      return (await adviceOn(user, session)).freshStart.starts[0].freshTokens;
    };
    const untouched = await freshTokensIf();
    expect(await freshTokensIf(edit("f0.ts"))).toBeGreaterThan(untouched + 2000);
    expect(await freshTokensIf(read("f0.ts", source(400, "v0_")), edit("f0.ts"))).toBe(untouched);
  });

  test("is not suggested just after a compaction, though the window was filling", async () => {
    const session = longSession(26, 1);
    expect((await adviceOn(user, session)).notes).toMatchObject([{ kind: "windowFilling" }]);
    session.compact("Surveyed.");
    expect(freshStartNow((await open(user, session.file)).analysis)).toBeUndefined();
  });
});

test("knows each of ctxkit's tools by its bare name, as dsh shows it", () => {
  expect(new Set(enabledTools(workspaceOf(user).config).map(({ name }) => serverOf(name)))).toEqual(
    new Set([OWN_NAME]),
  );
});
