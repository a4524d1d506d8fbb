// One task in one real host, with or without ctxkit, counted at the model server.
import { readFileSync } from "node:fs";
import { openHost } from "../../test/rig/index.mjs";
import { newUser } from "../../test/support/user.mjs";
import { Agent } from "./agent.mjs";
import { createRepository } from "./repository.mjs";

const CONVERSATION = ["user", "assistant", "reasoning", "toolCalls", "toolResults"];
/** In units of one uncached input token. Only Anthropic charges extra for writing to its cache. */
const PRICES = { cached: 0.1, output: 5, firstSent: { "claude-code": 1.25, codex: 1, dsh: 1 } };

const sum = (list, count) => list.reduce((total, entry) => total + count(entry), 0);

async function prepareHost({ host: name, model }, task, withCtxkit) {
  const user = newUser();
  createRepository(user, task);
  // Codex starts a login shell, which sets PATH afresh.
  user.write("~/.profile", `export PATH="${user.env.PATH}"`);
  // Like most people, this user lets the project's everyday commands run without a prompt.
  const allow = ["npm test", "npm run build", "git log"].map((command) => `Bash(${command}:*)`);
  user.write("~/.claude/settings.json", { permissions: { allow } });
  const host = await openHost(name, { user, model });
  if (withCtxkit) user.out(["setup", name, "--yes"], { env: host.env });
  return host;
}

/** Headless, dsh prints a notice and Claude Code records it. Codex drops it, so there the hook is asked again. */
function wasToldToStartAfresh({ user }, name, session, turn) {
  const asAnotherSession = { session_id: `${session.id}-watched`, transcript_path: session.file };
  const shown =
    name === "codex"
      ? (user.hook("Stop", asAnotherSession, { host: name }).systemMessage ?? "")
      : turn.stderr + readFileSync(session.file, "latin1");
  return shown.includes(`ctxkit fresh ${session.id}`);
}

function totals(requests, name) {
  const cost = ({ inputTokens, cachedTokens, outputTokens }) =>
    (inputTokens - cachedTokens) * PRICES.firstSent[name] + cachedTokens * PRICES.cached + outputTokens * PRICES.output;
  return {
    requests: requests.length,
    inputTokens: sum(requests, ({ inputTokens }) => inputTokens),
    conversationTokens: sum(requests, ({ categories }) => sum(CONVERSATION, (category) => categories[category])),
    firstRequestTokens: requests[0].inputTokens,
    cost: Math.round(sum(requests, cost)),
  };
}

/** What `replay` expects ctxkit to make of a session that ran without it: as it is, and with fresh starts. */
function predict(host, session) {
  const { withCtxkit, freshStart } = host.user.json(["replay", session.file], { env: host.env });
  return { unbroken: withCtxkit, afresh: withCtxkit - (freshStart?.savedTokens ?? 0) };
}

export async function runTrial(setup, task, withCtxkit) {
  const host = await prepareHost(setup, task, withCtxkit);
  const agent = new Agent();
  let session = host.newSession();
  let freshStarts = 0;
  const followsNotice = withCtxkit && task.followsNotice;
  for (const [at, [prompt, play]] of task.turns.entries()) {
    const turn = await session.run(prompt, agent.script(play));
    const isWorkLeft = at < task.turns.length - 1;
    if (!followsNotice || !isWorkLeft || !wasToldToStartAfresh(host, setup.host, session, turn)) continue;
    host.user.out(["fresh", session.id], { env: host.env });
    session = host.newSession();
    freshStarts++;
  }
  const requests = host.requests.filter(({ kind }) => kind !== "title");
  const predicted = withCtxkit ? undefined : predict(host, session);
  return { ...totals(requests, setup.host), freshStarts, predicted };
}
