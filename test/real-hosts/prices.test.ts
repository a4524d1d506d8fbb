// A host's next release often brings a model that the price catalogue lacks.
import { describe, expect, test } from "vitest";
import { Prices } from "../../src/sessions/ledger/prices.ts";
import { needsHosts, openHost, say } from "../rig/index.mjs";

const USAGE = {
  input_tokens: 1000,
  cache_read_input_tokens: 50_000,
  cache_creation_input_tokens: 23_000,
  cache_creation: { ephemeral_5m_input_tokens: 3000, ephemeral_1h_input_tokens: 20_000 },
  output_tokens: 700,
};

describe.runIf(needsHosts())("the hosts' own models", () => {
  test.each([["sonnet"], ["opus"], ["opus", "fast"], ["fable"], ["haiku"]])(
    "cost what Claude Code says: %s %s",
    async (model, speed) => {
      const host = await openHost("claude-code", { model, args: ["--output-format", "json"] });
      const answer = (request) => {
        request.usage = { ...USAGE, speed };
        return say("Hello.");
      };
      const { stdout } = await host.newSession().run("Hello.", [answer]);
      expect(host.user.json(["usage"]).total.costUsd).toBeCloseTo(JSON.parse(stdout).total_cost_usd, 6);
    },
  );

  test("have a price in Codex, where a user can choose them", async () => {
    const host = await openHost("codex");
    const { models } = JSON.parse((await host.cli(["debug", "models", "--bundled"])).stdout);
    const offered = models.filter(({ visibility }) => visibility === "list").map(({ slug }) => slug);
    const prices = await Prices.load({ prices: {}, windowTokens: {} });
    expect(offered.length).toBeGreaterThan(0);
    expect(offered.filter((model) => !prices.ratesOf({ model }))).toEqual([]);
  });
});
