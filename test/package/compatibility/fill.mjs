// Plain JavaScript, so that scripts/fill-stores.mjs can use it too.
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { TranscriptWriter } from "../../../scripts/example/transcript.mjs";
import { testRun } from "../../core/originals/samples.mjs";
import { askAsMod, foldAway } from "../../fold/support.mjs";
import { connectMcp, refIn } from "../../support/mcp.mjs";

export const SCOPE = "library";

/** Stores something of every kind, through the built binary. */
export async function fillStores(user) {
  user.out(["scope", "bind", SCOPE, "--create"]);
  user.hook("UserPromptSubmit", { prompt: "From now on, always deploy with helm. 以后提交信息都用中文。" });
  const outputs = [testRun({ fails: true }), "订单 1 已完成\r\n".repeat(400)];
  const refs = outputs.map((input) => refIn(user.out(["compress", "--command", "pytest -v"], { input })));

  const mcp = await connectMcp(user);
  async function call(tool, args) {
    const { text, failed } = await mcp.call(tool, args);
    if (failed) throw new Error(`${tool}: ${text}`);
    return text;
  }
  user.out(["memory", "add", "--scope", "personal", "I prefer short answers."]);
  await call("remember_memory", { text: "Staging runs on port 8443." });
  await call("remember_memory", { text: "The changelog is written by hand." });
  const idOf = (word) => user.json(["memory", "list"]).find(({ text }) => text.includes(word)).id;
  const memoryId = idOf("8443");
  await call("remember_memory", { text: "Staging runs on port 9443.", replaces: memoryId });
  await call("retire_memory", { id: idOf("changelog") });
  const draft = await call("handoff_current_work", {
    objective: "Cap late fees",
    done: ["Found the rounding"],
    remaining: ["Add a test"],
    checks: [{ command: "pytest", result: "1 failed" }],
  });
  await call("commit_handoff", { draft_id: draft.match(/draft_id "(.+?)"/)[1] });
  await call("ctx_index", {
    source: "fees",
    content: "# Fees\nLate fees are capped at nine yuan.\n\n# 续借\n每本书可以续借两次。\n",
  });
  await call("ctx_search", { queries: ["test_rounding"] });
  await call("retrieve_original", { ref_id: refs[0], lines: "1-3" });
  await mcp.client.close();

  // Not `user.out`, which would block an embedding endpoint that runs in this process.
  await once(user.start(["memory", "flush"], { stdio: "ignore" }), "close");
  return { refs, memoryId };
}

export const FORGOTTEN = "The vault is behind the atlas shelf.";

/** Stores what sessions leave: past work, a distillation's cost, a purge, and a fold that a forget has rewritten. */
export function fillSessionStores(user) {
  const sessionId = "session-1";
  const file = user.write(`~/.claude/projects/library/${sessionId}.jsonl`, "");
  const write = (row) => appendFileSync(file, `${JSON.stringify(row)}\n`);
  const session = new TranscriptWriter({ write, sessionId, cwd: user.project });
  session.prompt("Why are overdue notices sent twice?");
  session.reply({ say: "Fixed: the overdue notices ran in two cron jobs." });
  user.hook("Stop", { transcript_path: file });
  const stretch = { caller: { host: "claude-code", sessionId }, activeAt: 0, from: 0, to: 1 };
  const completion = { model: "claude-haiku-4-5", text: "{}", usage: { inputTokens: 900, outputTokens: 10 } };
  askAsMod(user, { ask: "distilled", stretch, completion });
  user.out(["purge", "--session", "session-0"]);

  const ref = foldAway(user, `Lisbon waives fees.\n${FORGOTTEN}`);
  user.out(["memory", "add", FORGOTTEN]);
  user.out(["memory", "forget", user.json(["memory", "list"]).find(({ text }) => text === FORGOTTEN).id]);
  return ref;
}
