// Figures that depend on more than a model's name and its token counts.
import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { usageFor } from "../../src/inspect/usage/usage.ts";
import { Prices } from "../../src/sessions/ledger/prices.ts";
import * as codex from "../hosts/sessions/codex-fixture.ts";
import { open, prose, startSession } from "../support/transcripts.ts";
import { newUser } from "../support/user.mjs";
import { workspaceOf } from "../support/workspace.ts";

const prices = await Prices.load({ prices: {}, windowTokens: {} });

describe("the price of a million input tokens", () => {
  test.each([
    [{ model: "glm-4.6" }, 0.6],
    [{ model: "GLM-5.3", provider: "account:zai-individual-coding-plan" }, 1.4],
    [{ model: "GLM-5.3", provider: "account:bigmodel-individual-coding-plan" }, 1.103],
    [{ model: "z-ai/glm-4.6", provider: "openrouter" }, 0.43],
    [{ model: "us.anthropic.claude-sonnet-4-5-20250929-v1:0" }, 3.3],
    [{ model: "claude-sonnet-4-5", provider: "my-gateway" }, 3],
    [{ model: "claude-opus-4-6", tier: "fast" }, 30],
    [{ model: "claude-opus-5", tier: "fast" }, 10],
    [{ model: "gpt-5.4", tier: "priority" }, 5],
    [{ model: "gpt-5.5", tier: "priority", time: Date.parse("2026-07-01") }, 12.5],
    [{ model: "gpt-5.6-sol", time: Date.parse("2026-07-01") }, 5],
    [{ model: "gpt-5.6-sol", tier: "flex", time: Date.parse("2026-09-01") }, 2],
    [{ model: "gpt-6.2-sol", provider: "openai", tier: "priority", usage: { inputTokens: 300_000 } }, 8],
    [{ model: "claude-opus-5-6[1m]", tier: "fast" }, 8],
    [{ model: "global.anthropic.claude-sonnet-5-6-v1:0" }, 2],
    [{ model: "anthropic/claude-sonnet-5.6", provider: "openrouter" }, 2],
    [{ model: "k3-256k", provider: "kimi-code-cn" }, 3],
    [{ model: "GLM-4.7-Flash", provider: "zai-standard-api" }, 0],
    [{ model: "deepseek-v4-pro", time: Date.parse("2026-09-04T02:00Z") }, 1.32],
    [{ model: "deepseek-v4-pro", time: Date.parse("2026-09-05T02:00Z") }, 0.66],
    [{ model: "deepseek-v4-pro", time: Date.parse("2026-07-01T02:00Z") }, 0.435],
  ])("of %j is $%d", (call, input) => expect(prices.ratesOf(call).input).toBe(input));

  test.each([
    ["claude-opus-5[1m]", { cacheRead: 0.5, cacheWrite: 6.25, longCacheWrite: 10, output: 25 }],
    ["claude-opus-5-5", { cacheRead: 0.2, cacheWrite: 5, longCacheWrite: 8, output: 20 }],
  ])("of %s is the one that its folds were measured with", (model, rates) => {
    expect(prices.ratesOf({ model, time: Date.now() })).toMatchObject(rates);
  });
});

/** Both ways of reading a Claude Code session must give the same bill. */
async function read(user, { file }) {
  const { summary } = await open(user, file);
  const { inputTokens, outputTokens, unrecordedOutputTokens, costUsd } = summary.usage.total;
  const expected = { inputTokens, outputTokens, unrecordedOutputTokens, costUsd: expect.closeTo(costUsd, 6) };
  expect((await usageFor(workspaceOf(user))).total).toMatchObject(expected);
  return summary;
}

const reply = (session, usage, fields) =>
  session.row("assistant", { message: { id: `m${session.rows.length}`, model: session.model, usage, ...fields } });

test("a reply that consulted the advisor is as large as its last pass, and every pass is billed", async () => {
  const user = newUser();
  const session = startSession(user);
  const pass = (type, input_tokens, model) => ({ type, model, input_tokens, output_tokens: 10 });
  const iterations = [
    pass("message", 110_000),
    pass("advisor_message", 111_000, "claude-opus-4-5"),
    pass("message", 112_000),
  ];
  reply(session, { input_tokens: 222_000, output_tokens: 20, iterations });
  const { requests, usage } = await read(user, session);
  expect(requests).toMatchObject([{ inputTokens: 112_000, windowTokens: 200_000 }]);
  expect(usage.total.costUsd).toBeCloseTo((222_000 * 3 + 20 * 15 + 111_000 * 5 + 10 * 25) / 1e6, 8);
});

test("output that was recorded mid-stream is estimated, and the cost is marked", async () => {
  const user = newUser();
  const session = startSession(user);
  const content = [{ type: "text", text: prose(1000) }];
  reply(session, { input_tokens: 9000, output_tokens: 2 }, { content, stop_reason: null });
  reply(session, { input_tokens: 10_000, output_tokens: 1100 }, { content, stop_reason: null });
  reply(session, { input_tokens: 11_000, output_tokens: 2 }, { content, stop_reason: "end_turn" });
  const { requests, usage } = await read(user, session);
  expect(requests.map((request) => Math.round(request.unrecordedOutputTokens / 1000))).toEqual([1, 0, 0]);
  expect(usage.total.outputTokens).toBe(1104);
  const cost = `≈$${usage.total.costUsd.toFixed(2)}`;
  for (const command of ["inspect", "advise", "replay"]) expect(user.out([command, session.file])).toContain(cost);
});

describe("the window", () => {
  async function windowsOf(model, play) {
    const user = newUser();
    const session = startSession(user, { model, count: (text) => Number(text) || 1 });
    play(session);
    const { requests } = (await open(user, session.file)).summary;
    return requests.map(({ windowTokens, isWindowAssumed }) => `${windowTokens / 1000}k${isWindowAssumed ? "?" : ""}`);
  }
  const cutAt167k = (cut) => (session) => {
    session.prompt("152000");
    session.reply({ say: "Full." });
    cut(session);
    session.reply({ say: "Emptied." });
  };

  test("is 200k where the host compacted below that by itself, and is otherwise assumed", async () => {
    const after = (cut) => windowsOf("claude-opus-4-6", cutAt167k(cut));
    expect(await after((session) => session.compact("Summary"))).toEqual(["200k", "200k"]);
    expect(await after((session) => session.compact("Summary", "manual"))).toEqual(["1000k?", "1000k?"]);
    expect(await after((session) => session.fold("Record"))).toEqual(["1000k?", "1000k?"]);
  });

  test("is 1M while the model's id or the betas ask for that", async () => {
    const windows = await windowsOf("claude-sonnet-4-5", (session) => {
      for (const modelId of ["claude-sonnet-4-5[1m]", "claude-sonnet-4-5"]) {
        session.inject("model", modelId, { identity: { modelId } });
        session.reply({ say: "Yes." });
      }
      session.write({ type: "api-request", params: { betas: ["context-1m-2025-08-07"] } });
      session.reply({ say: "Yes." });
    });
    expect(windows).toEqual(["1000k", "200k?", "1000k"]);
  });
});

test("a Codex subagent's unmarked copy of its parent's usage is not its own, and it is listed when alone", async () => {
  const user = newUser();
  const id = codex.idAt(2);
  const source = { subagent: { thread_spawn: { parent_thread_id: codex.idAt(1) } } };
  const priority = codex.event("thread_settings_applied", { thread_settings: { service_tier: "priority" } });
  const copied = [codex.context(), codex.count(100_000, 100_000)];
  const header = codex.header(id, { source, git: { branch: "fix" } });
  codex.writeRollout(user, id, [header, ...copied, priority, ...codex.turn(3, "Look.", 4000)]);
  expect((await usageFor(workspaceOf(user))).groups("branch")).toMatchObject([
    { key: expect.stringMatching(/:fix$/), inputTokens: 4000, costUsd: expect.closeTo((4000 * 2.5 + 5 * 20) / 1e6, 8) },
  ]);
});

test("a Codex session is counted once when its file is saved in another form", async () => {
  const user = newUser();
  const rows = [codex.header(codex.idAt(1)), ...codex.turn(2, "One.", 4000), ...codex.turn(3, "Two.", 5000)];
  const file = codex.writeRollout(user, codex.idAt(1), rows);
  for (const form of [readFileSync(file, "utf8").replaceAll('":', '": '), readFileSync(file)]) {
    writeFileSync(file, form);
    expect((await usageFor(workspaceOf(user))).total.inputTokens).toBe(9000);
  }
});

test("a transcript of file snapshots alone opens by its path", async () => {
  const user = newUser();
  const session = startSession(user);
  session.write({ type: "file-history-snapshot", snapshot: {} });
  expect((await open(user, session.file)).summary.steps).toBe(0);
});
