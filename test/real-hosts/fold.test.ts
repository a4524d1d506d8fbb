import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { hostCall, LIBRARY_SERVER, needsHosts, read, say, shell, think, tool } from "../rig/index.mjs";
import {
  afterFolds,
  blocksIn,
  bulkOf,
  CHEAP_REWRITES,
  openFoldingHost,
  recordIn,
  steps,
  summariesOf,
  timesIn,
} from "./folding.mjs";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const PROMPTS = ["Audit the loans.", "Match this picture.", "Leave the fees alone."];
const GUIDANCE = [
  "the root rules",
  "the nested rules",
  "the skill body",
  "the command body",
  "the start context",
  "the printed context",
  "the tool context",
];
/** The prompt with the image stands in the record, and again beside its image. */
const SHOWN_ONCE = [PROMPTS[0], PROMPTS[2], ...GUIDANCE];

function hookThatAdds(hookEventName, matcher, additionalContext) {
  const command = `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } })}'`;
  return { [hookEventName]: [{ matcher, hooks: [{ type: "command", command }] }] };
}

const FILES = {
  "CLAUDE.md": "the root rules",
  "desk/CLAUDE.md": "the nested rules",
  "desk/hours.txt": "Nine to five.\n",
  "chart.png": Buffer.from(PNG, "base64"),
  ".claude/skills/audit/SKILL.md": "---\nname: audit\ndescription: Audits loans\n---\nthe skill body",
  ".claude/commands/review.md": "---\ndescription: Reviews a branch\n---\nthe command body $ARGUMENTS",
  ".claude/settings.json": {
    hooks: {
      SessionStart: [
        ...hookThatAdds("SessionStart", "startup|compact", "the start context").SessionStart,
        { matcher: "startup|compact", hooks: [{ type: "command", command: "echo the printed context" }] },
      ],
      ...hookThatAdds("PostToolUse", "Skill", "the tool context"),
    },
  },
};

const imagesIn = (request) => blocksIn(request).filter(({ type }) => type === "image");

describe.runIf(needsHosts())("a Claude Code session that folds twice in one turn", () => {
  let host;
  let session;
  let turn;
  let folded;

  beforeAll(async () => {
    host = await openFoldingHost({ config: CHEAP_REWRITES, files: FILES, mcpServers: { library: LIBRARY_SERVER } });
    session = host.newSession();
    await session.run(PROMPTS[0], [
      [think("pondering the start"), read("desk/hours.txt"), hostCall("Skill", { skill: "audit" })],
      tool("find_loans", { status: "overdue", limit: 1 }),
      say("Audited."),
    ]);
    await session.run("/review the-east-branch", [say("Reviewed.")]);
    let keyboard;
    function* work() {
      keyboard.type(PROMPTS[2]);
      for (let round = 1; round < 14 && afterFolds(host.requests).length < 2; round++) {
        yield steps(`round${round}n`, 2).flat();
      }
      yield say("Matched.");
    }
    turn = await session.run(PROMPTS[1], work, { image: PNG, onStart: (started) => (keyboard = started) });
    folded = afterFolds(turn.requests);
  });

  test("shrinks, with no summary from the model", () => {
    expect(folded).toHaveLength(2);
    for (const request of folded) {
      expect(request.inputTokens).toBeLessThan(turn.requests[turn.requests.indexOf(request) - 1].inputTokens - 15_000);
      expect(timesIn(request, "<ctxkit-fold>")).toBe(1);
      expect(request.text).not.toContain(bulkOf("round1n1x"));
    }
    expect(summariesOf(host)).toEqual([]);
  });

  test.each(SHOWN_ONCE)("shows %s once after each fold", (text) => {
    expect(folded.map((request) => timesIn(request, text))).toEqual([1, 1]);
  });

  test("keeps a command's arguments, the prompt's image and the loaded tools", () => {
    for (const request of folded) {
      expect(request.text).toContain("the-east-branch");
      expect(request.text).toContain(PROMPTS[1]);
      expect(recordIn(request)).not.toContain("Tool loaded.");
      expect(imagesIn(request)).toHaveLength(1);
      expect(request.tools.map(({ name }) => name)).toContain("mcp__library__find_loans");
    }
  });

  test("answers the parallel calls that were waiting, and pairs every call with its result", () => {
    for (const request of folded) {
      const { calls } = turn.requests[turn.requests.indexOf(request) - 1].reply;
      const results = new Map(request.toolResults.map(({ callId, text }) => [callId, text]));
      expect(calls.map(({ id }) => results.get(id))).toEqual(calls.map(() => expect.stringContaining("found round")));
      const sentCalls = blocksIn(request).filter(({ type }) => type === "tool_use");
      expect(request.toolResults.map(({ callId }) => callId).sort()).toEqual(sentCalls.map(({ id }) => id).sort());
    }
  });

  test("sends no thinking from before a fold", () => {
    expect(folded.map(({ categories }) => categories.reasoning)).toEqual([0, 0]);
  });

  test("adds none of the reminders that follow a summary", () => {
    for (const request of [...folded, turn.last]) expect(request.text).not.toMatch(/<ctxkit-(state|memory)>/);
  });

  test("finds what the first fold removed, by reference and by search", () => {
    const refs = new Set(recordIn(turn.last).match(/ref:[0-9a-f]{12}/g));
    expect([...refs].map((ref) => host.user.out(["retrieve", ref])).join()).toContain(bulkOf("round1n1x"));
    expect(host.user.out(["search", "round1n1x"])).toContain("round1n1x");
  });

  test("stays folded, with the same prefix, on a resume and in a fork", async () => {
    const resumed = await session.run("Go on.", [say("Going.")]);
    const original = session.id;
    const forked = await session.run("Try another way.", [say("Trying.")], { fork: true });
    expect(session.id).not.toBe(original);
    session.id = original;
    for (const { first } of [resumed, forked]) {
      expect(recordIn(first)).toBe(recordIn(turn.last));
      expect(first.cachedTokens).toBeGreaterThanOrEqual(turn.last.inputTokens);
      expect(SHOWN_ONCE.filter((text) => timesIn(first, text) !== 1)).toEqual([]);
    }
  });

  test("stays folded when it is rewound to a reply after the fold", async () => {
    const rows = readFileSync(session.file, "utf8").trim().split("\n");
    const { uuid } = JSON.parse(rows.findLast((row) => row.includes('"text":"Matched."')));
    const { first } = await session.run("Once more.", [], { args: ["--resume-session-at", uuid] });
    expect(recordIn(first)).toBe(recordIn(turn.last));
    expect(first.text).not.toContain("Going.");
  });

  test("waits with a fold while a result's image is in the newest work", async () => {
    const { requests } = await session.run("Look at the chart.", [
      [...steps("early", 6).flat(), read("chart.png")],
      ...["one", "two", "three", "four"].map((word) => shell(`echo ${word}`)),
      steps("late", 4).flat(),
    ]);
    const hasChart = (request) => blocksIn(request).some(({ content }) => content?.[0]?.type === "image");
    expect(requests.slice(1).map(hasChart)).toEqual([true, true, true, true, true, false]);
  });

  test("has its loaded tools when it is resumed straight after /fold", async () => {
    await session.run("Count the rest.", [steps("rest", 3).flat(), say("Counted.")]);
    const servers = JSON.stringify({ mcpServers: { library: LIBRARY_SERVER } });
    await host.cli(["--mcp-config", servers, "-p", "--resume", session.id, "/fold"]);
    const before = session.requests.at(-1);
    const { first } = await session.run("Go on.");
    expect(recordIn(first)).not.toBe(recordIn(before));
    expect(first.tools.map(({ name }) => name)).toContain("mcp__library__find_loans");
  });

  test("leaves /compact to the host", async () => {
    const { first } = await session.run("Go on again.", [], { compact: true, summary: "THE-SUMMARY" });
    expect(summariesOf(host)).toHaveLength(1);
    expect(first.text).toContain("THE-SUMMARY");
    expect(first.text).toContain("<ctxkit-state>");
  });
});
