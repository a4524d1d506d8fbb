// The DeepSeek chat format, as dsh speaks it.
import { inputText, newId, piece, textsOf } from "./wire.mjs";

/** dsh gives this prefix to the sessions that a person starts, and not to subagents. */
export const MAIN_SESSION_PREFIX = "session-";

const CATEGORY_OF_ROLE = {
  system: "system",
  user: "injected",
  assistant: "assistant",
  tool: "toolResults",
};

const textOf = (message) => textsOf(message.content).join("");

function piecesOfMessage(message) {
  const calls = (message.tool_calls ?? []).map((call) => call.function);
  return [
    piece("reasoning", message.reasoning_content ?? ""),
    piece(CATEGORY_OF_ROLE[message.role], textOf(message)),
    ...calls.flatMap((call) => [piece("toolCalls", call.name), piece("toolCalls", call.arguments)]),
  ];
}

function kindOf(headers, body) {
  if (headers["x-deepseek-harness-compact"]) return "summary";
  if (!body.tools) return "title";
  const sessionId = headers["x-deepseek-harness-session-id"];
  return sessionId.startsWith(MAIN_SESSION_PREFIX) ? "main" : "subagent";
}

function parse(headers, body) {
  const [first, ...rest] = body.messages;
  return {
    kind: kindOf(headers, body),
    tools: (body.tools ?? []).map((tool) => tool.function),
    toolResults: body.messages
      .filter((message) => message.role === "tool")
      .map((message) => ({ callId: message.tool_call_id, text: textOf(message) })),
    pieces: [
      ...piecesOfMessage(first),
      piece("toolDefinitions", body.tools ? JSON.stringify(body.tools) : ""),
      ...rest.flatMap(piecesOfMessage),
    ],
  };
}

// Text arrives in several deltas, as it does from a real model: dsh stores such runs differently.
const inSlices = (text) => text.match(/.{1,24}/gsu) ?? [];

function deltasOf({ reasoning, text, calls }) {
  return [
    { role: "assistant" },
    ...inSlices(reasoning).map((slice) => ({ reasoning_content: slice })),
    ...inSlices(text).map((slice) => ({ content: slice })),
    ...calls.map(({ id, name, input }, index) => ({
      tool_calls: [{ index, id, type: "function", function: { name, arguments: inputText(input) } }],
    })),
  ];
}

function stream(request) {
  const completion = { id: newId(""), object: "chat.completion.chunk", model: request.model };
  const finishReason = request.reply.calls.length > 0 ? "tool_calls" : "stop";
  const usage = {
    prompt_tokens: request.inputTokens,
    prompt_cache_hit_tokens: request.cachedTokens,
    prompt_cache_miss_tokens: request.inputTokens - request.cachedTokens,
    completion_tokens: request.outputTokens,
    completion_tokens_details: { reasoning_tokens: request.reasoningTokens },
  };
  const chunks = [
    ...deltasOf(request.reply).map((delta) => ({ choices: [{ index: 0, delta }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: finishReason }], usage },
  ];
  const events = chunks.map((chunk) => JSON.stringify({ ...completion, ...chunk }));
  return [...events, "[DONE]"].map((data) => `data: ${data}\n\n`);
}

export const deepSeekChat = {
  path: "/chat/completions",
  callIdPrefix: "call_",
  cacheRule: { minimumTokens: 64, blockTokens: 64 },
  parse,
  stream,
};
