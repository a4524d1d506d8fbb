// Made-up sessions with the proportions of public ones, since a reader's cost goes by rows as much as by bytes:
//
//                 requests   for each request: bytes   rows   rows with usage, and their bytes
//   Claude Code     210                       11,800    5.7    1.8    3,300
//   Codex           410                        7,200    4.4    1        700
//   pi              480                        4,900    2.1    1      1,900
//
// Each writer takes `{ write, id, cwd, time }`, and returns `{ path, requests, request }`. `request` writes one more.
import { randomUUID } from "node:crypto";
import { RATE_TABLE, serviceLog } from "../../scripts/example/outputs.mjs";

const CORPUS = `${serviceLog(40)}\n${RATE_TABLE}\n`.repeat(20);
const REQUESTS_PER_TURN = 10;
const REQUESTS_PER_WINDOW = 120;
const SECONDS_PER_REQUEST = 25;

const text = (length, at) => CORPUS.substr((at * 17) % 5000, length);
const newId = (prefix) => prefix + randomUUID().replaceAll("-", "").slice(0, 24);
const contextAt = (at) => 30_000 + (at % REQUESTS_PER_WINDOW) * 1100;

/** Calls `writeRequest` with the request's number, and a function that stamps its rows. */
function counted(start, writeRequest) {
  let requests = 0;
  return () => {
    let time = start + requests * SECONDS_PER_REQUEST * 1000;
    const stamp = () => {
      time += 700;
      return new Date(time).toISOString();
    };
    writeRequest(requests++, stamp);
  };
}

function claudeCode({ write, id, cwd, time }) {
  const common = { isSidechain: false, userType: "external", cwd, sessionId: id, version: "2.1.36", gitBranch: "main" };
  let parentUuid = null;
  const request = counted(time, (at, stamp) => {
    const row = (type, fields) => {
      const uuid = randomUUID();
      write({ parentUuid, ...common, ...fields, type, uuid, timestamp: stamp() });
      parentUuid = uuid;
    };
    const [messageId, requestId, callId] = [newId("msg_"), newId("req_"), newId("toolu_")];
    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: 1100,
      cache_read_input_tokens: contextAt(at) - 1100,
      cache_creation: { ephemeral_5m_input_tokens: 0, ephemeral_1h_input_tokens: 1100 },
      output_tokens: 400,
      service_tier: "standard",
    };
    // Many versions write a reply's rows before they know why it stopped, and its output is then estimated.
    const stop_reason = at % 4 === 0 ? "tool_use" : null;
    const reply = (block) => {
      const message = { model: "claude-opus-4-6", id: messageId, type: "message", role: "assistant", content: [block] };
      row("assistant", { message: { ...message, stop_reason, stop_sequence: null, usage }, requestId });
    };
    if (at % REQUESTS_PER_TURN === 0) row("user", { message: { role: "user", content: text(300, at) } });
    if (at % 5 > 0) reply({ type: "text", text: (at % 5 < 3 ? "先看日志 — " : "") + text(1000, at) });
    reply({ type: "tool_use", id: callId, name: "Bash", input: { command: text(850, at), description: "Look" } });
    for (let tick = at % 5 === 0 ? 1 : 0; tick < 3; tick++) {
      row("progress", { data: { type: "bash_progress", output: text(400, at), elapsedTimeSeconds: tick } });
    }
    const stdout = text(2600, at);
    const content = [{ tool_use_id: callId, type: "tool_result", content: stdout, is_error: false }];
    row("user", { message: { role: "user", content }, toolUseResult: { stdout, stderr: "", interrupted: false } });
  });
  return { path: `~/.claude/projects/project/${id}.jsonl`, requests: 210, request };
}

function codex({ write, id, cwd, time }) {
  const figures = (input, cached, output) => ({
    input_tokens: input,
    cached_input_tokens: cached,
    output_tokens: output,
    reasoning_output_tokens: 0,
    total_tokens: input + output,
  });
  const limit = { used_percent: 65, window_minutes: 10_080, resets_at: 1_784_572_781 };
  const rate_limits = { limit_id: "codex", primary: limit, secondary: limit, credits: null, plan_type: "team" };
  let total = figures(0, 0, 0);
  const request = counted(time, (at, stamp) => {
    const row = (type, payload) => write({ timestamp: stamp(), type, payload });
    const call_id = newId("call_");
    // Codex writes its header again whenever a thread is resumed.
    if (at % 32 === 0) {
      row("session_meta", { id, cwd, model_provider: "openai", base_instructions: { text: text(36_000, 0) } });
    }
    if (at % REQUESTS_PER_TURN === 0) {
      row("event_msg", { type: "task_started", turn_id: randomUUID() });
      row("turn_context", { cwd, model: "gpt-5.2", approval_policy: "never", summary: text(1000, at) });
      row("response_item", { type: "message", role: "user", content: [{ type: "input_text", text: text(300, at) }] });
    }
    row("response_item", { type: "reasoning", summary: [], encrypted_content: text(200, at) });
    row("response_item", { type: "custom_tool_call", name: "exec", call_id, input: text(650, at) });
    row("response_item", { type: "custom_tool_call_output", call_id, output: text(3700, at) });
    const last = figures(contextAt(at), contextAt(at) - 1100, 400);
    total = Object.fromEntries(Object.entries(total).map(([name, tokens]) => [name, tokens + last[name]]));
    const info = { total_token_usage: total, last_token_usage: last, model_context_window: 258_400 };
    row("event_msg", { type: "token_count", info, rate_limits });
  });
  const started = new Date(time).toISOString().slice(0, 19).replaceAll(":", "-");
  const day = started.slice(0, 10).replaceAll("-", "/");
  return { path: `~/.codex/sessions/${day}/rollout-${started}-${id}.jsonl`, requests: 410, request };
}

function pi({ write, id, cwd, time }) {
  const cost = { input: 0.000015, output: 0.01, cacheRead: 0.04, cacheWrite: 0.006875, total: 0.05689 };
  const request = counted(time, (at, stamp) => {
    const row = (message) => {
      const timestamp = stamp();
      write({ type: "message", timestamp, message: { ...message, timestamp: Date.parse(timestamp) } });
    };
    const toolCallId = newId("toolu_");
    if (at === 0) write({ type: "session", id, timestamp: stamp(), cwd });
    if (at % REQUESTS_PER_TURN === 0) row({ role: "user", content: [{ type: "text", text: text(300, at) }] });
    const content = [
      { type: "text", text: text(400, at) },
      { type: "toolCall", id: toolCallId, name: "bash", arguments: { command: text(900, at) } },
    ];
    const usage = { input: 3, output: 400, cacheRead: contextAt(at) - 1100, cacheWrite: 1100, cost };
    row({ role: "assistant", content, provider: "anthropic", model: "claude-opus-4-5", usage, stopReason: "toolUse" });
    row({ role: "toolResult", toolCallId, toolName: "bash", content: [{ type: "text", text: text(2650, at) }] });
  });
  return { path: `~/.pi/agent/sessions/--project--/${time}_${id}.jsonl`, requests: 480, request };
}

/** The hosts in their shares of the sessions. */
export const WRITERS = [claudeCode, claudeCode, claudeCode, claudeCode, claudeCode, codex, pi];
