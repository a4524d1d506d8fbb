// Each setting that `advise` writes has its effect on the wire. Pauses and long sessions are written, to save time.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import * as codex from "../hosts/sessions/codex-fixture.ts";
import { HOST_SETUPS, needsHosts, openHost, say, shell, tool } from "../rig/index.mjs";
import { startSession } from "../support/transcripts.ts";
import { serverOf } from "./crowded-home.mjs";

const SETTINGS = '\uFEFF{\r\n\t"cleanupPeriodDays": 90\r\n}\r\n';

function applyCut(user, kind) {
  const cut = user.json(["advise"]).fixedPart[0].cuts.find((each) => each.kind === kind);
  user.out(["advise", "--apply", cut.id]);
  return { ...cut, undo: () => user.out(["advise", "--undo", cut.id]) };
}

describe.runIf(needsHosts())("Claude Code", () => {
  test("keeps its cache for an hour, and for five minutes again after the undo", async () => {
    const host = await openHost("claude-code");
    const { user } = host;
    const file = user.write("~/.claude/settings.json", SETTINGS);
    for (let count = 0; count < 3; count++) {
      const session = startSession(user, { time: Date.now() - 86_400_000 });
      for (let turn = 0; turn < 4; turn++) {
        session.pause(600);
        session.prompt("And then?");
        session.reply({ say: "Done." });
      }
    }
    async function lifetimes() {
      const { body } = (await host.newSession().run("Go on.")).first;
      const breakpoints = JSON.stringify(body).match(/(?<="cache_control":)\{.*?\}/g);
      return [...new Set(breakpoints.map((breakpoint) => JSON.parse(breakpoint).ttl ?? "5m"))];
    }
    const { undo } = applyCut(user, "cacheLifetime");
    expect(await lifetimes()).toEqual(["1h"]);
    undo();
    expect(readFileSync(file, "utf8")).toBe(SETTINGS);
    expect(await lifetimes()).toEqual(["5m"]);
  });

  test.each([
    ["deferral", { alwaysLoad: true }, {}],
    ["toolSearch", {}, { ENABLE_TOOL_SEARCH: "false" }],
  ])("sends less after a %s, as predicted, and the tools still work", async (kind, entry, env) => {
    const host = await openHost("claude-code");
    const { user } = host;
    user.write("~/.claude.json", { mcpServers: { tracker: { ...serverOf("tracker"), ...entry } } });
    const settings = () => readFileSync(`${host.dataDir}/settings.json`, "utf8");
    const server = () => JSON.parse(readFileSync(`${user.home}/.claude.json`, "utf8")).mcpServers.tracker;
    user.write("~/.claude/settings.json", { env });
    const original = [settings(), server()];
    const work = () => host.newSession().run("Go on.", [tool("find_tracker", {}), say("Done.")]);
    await (kind === "deferral" ? host.newSession().run("Go on.") : work());
    await host.newSession().run("Go on.");
    const { first: before } = await host.newSession().run("Go on.");

    const [{ cuts }] = user.json(["advise"]).fixedPart;
    const { tokens, undo } = applyCut(user, kind);
    const { first, last } = await work();
    // An unused tool that can be denied has a cut of its own, and is deferred too when that is not made.
    const predicted = tokens + (cuts.find(({ name }) => name === "NotebookEdit")?.tokens ?? 0);
    const saved = before.inputTokens - first.inputTokens;
    console.info(`${kind}: ${before.inputTokens} → ${first.inputTokens}, predicted −${predicted}`);
    expect(Math.abs(predicted / saved - 1)).toBeLessThan(0.1);
    expect(last.lastResult).toContain("find_tracker found 3");
    undo();
    expect([settings(), server()]).toEqual(original);
  });
});

describe.runIf(needsHosts()).each(HOST_SETUPS.filter(({ host }) => host === "codex"))("$title", ({ model }) => {
  test("compacts above the advised limit, and no longer after the undo", async () => {
    const host = await openHost("codex", { model });
    const { user } = host;
    const trust = `[projects.${JSON.stringify(user.project)}]\r\ntrust_level = "trusted"\r\n`;
    const original = `# Mine.\r\nhide_agent_reasoning = true\r\n\r\n${trust}`;
    const file = user.write("~/.codex/config.toml", original);
    const turns = Array.from({ length: 12 }, (_, at) => codex.turn(at, "Go.", 9000 + at * 30_000));
    codex.writeRollout(user, codex.idAt(1), [codex.header(codex.idAt(1)), ...turns.flat()]);
    async function nextAfterEach(...sizes) {
      const reporting = (inputTokens) => (request) => Object.assign(request, { inputTokens }) && shell("pwd");
      const earlier = host.requests.length;
      await host.newSession().run("Go on.", [...sizes.map(reporting), say("Done.")]);
      return host.requests.slice(earlier + 1, earlier + 1 + sizes.length).map(({ kind }) => kind);
    }
    const { undo } = applyCut(user, "compactionLimit");
    expect(await nextAfterEach(145_000, 155_000)).toEqual(["main", "summary"]);
    undo();
    expect(readFileSync(file, "utf8")).toBe(original);
    expect(await nextAfterEach(155_000)).toEqual(["main"]);
  });
});
