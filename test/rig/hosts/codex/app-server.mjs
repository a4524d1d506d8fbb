// `codex exec` cannot be told to compact, so that turn goes through the protocol of Codex's own UI.
import { createInterface } from "node:readline";

function connect(child) {
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let lastId = 0;

  async function waitFor(isAwaited) {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      const message = JSON.parse(line.value);
      if (message.error) throw new Error(`Codex answered: ${message.error.message}`);
      if (isAwaited(message)) return;
    }
    throw new Error("Codex's app server ended early.");
  }

  async function request(method, params) {
    lastId += 1;
    child.stdin.write(`${JSON.stringify({ id: lastId, method, params })}\n`);
    await waitFor((message) => message.id === lastId && !message.method);
  }

  async function completeTurn(method, params) {
    await request(method, params);
    await waitFor((event) => event.method === "turn/completed" && event.params.threadId === params.threadId);
  }

  return { request, completeTurn };
}

export async function compactThenPrompt(child, { sessionId: threadId, model, prompt }) {
  const codex = connect(child);
  await codex.request("initialize", { clientInfo: { name: "codex_exec", version: "0" } });
  const config = { bypass_hook_trust: true };
  await codex.request("thread/resume", { threadId, model, config, excludeTurns: true });
  await codex.completeTurn("thread/compact/start", { threadId });
  await codex.completeTurn("turn/start", { threadId, input: [{ type: "text", text: prompt }] });
  child.stdin.end();
}
