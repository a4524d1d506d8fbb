// The OpenAI Responses format, as Codex speaks it in both of its tool modes.
import { inputText, namedEvent, newId, piece, seal, textsOf, unseal } from "./wire.mjs";

const definesTools = (item) => ["additional_tools", "tool_search_output"].includes(item.type);
const isResult = (item) => item.type.endsWith("_call_output");

function piecesOfMessage({ role, content }, isSystemPrompt) {
  const category = role === "assistant" ? "assistant" : "injected";
  return textsOf(content).map((text) => piece(isSystemPrompt ? "system" : category, text));
}

function piecesOfItem(item, isSystemPrompt) {
  if (definesTools(item)) return [piece("toolDefinitions", JSON.stringify(item.tools))];
  if (isResult(item)) return textsOf(item.output).map((text) => piece("toolResults", text));
  switch (item.type) {
    case "message":
      return piecesOfMessage(item, isSystemPrompt);
    case "reasoning":
      return [piece("reasoning", unseal(item.encrypted_content))];
    case "tool_search_call":
      return [piece("toolCalls", inputText(item.arguments))];
    case "function_call":
    case "custom_tool_call":
      return [piece("toolCalls", item.name), piece("toolCalls", item.arguments ?? item.input)];
    default:
      return textsOf(item.content ?? [item]).map((text) => piece("injected", text));
  }
}

function flattenNamespaces(definitions) {
  return definitions.flatMap((definition) =>
    definition.type === "namespace"
      ? definition.tools.map((tool) => ({ ...tool, namespace: definition.name }))
      : [{ name: definition.type, ...definition }],
  );
}

function parse(headers, body) {
  const turn = JSON.parse(headers["x-codex-turn-metadata"] ?? "{}");
  const speaker = headers["x-openai-subagent"] ? "subagent" : "main";
  // In code mode there are no `instructions`: the system prompt is the first message.
  const systemPrompt = body.instructions ? null : body.input.find((i) => i.type === "message");
  const loaded = body.input.filter(definesTools).flatMap((item) => item.tools);
  return {
    kind: turn.request_kind === "compaction" ? "summary" : speaker,
    tools: flattenNamespaces([...(body.tools ?? []), ...loaded]),
    toolResults: body.input.filter(isResult).map((item) => ({
      callId: item.call_id,
      text: textsOf(item.output).join(""),
    })),
    pieces: [
      piece("system", body.instructions ?? ""),
      piece("toolDefinitions", body.tools?.length ? JSON.stringify(body.tools) : ""),
      ...body.input.flatMap((item) => piecesOfItem(item, item === systemPrompt)),
    ],
  };
}

function callItem({ id, name, namespace, input }) {
  const call = { call_id: id, status: "completed" };
  if (name === "tool_search") {
    return { ...call, type: "tool_search_call", execution: "client", arguments: input };
  }
  return typeof input === "string"
    ? { ...call, type: "custom_tool_call", name, input }
    : { ...call, type: "function_call", name, namespace, arguments: inputText(input) };
}

function* outputItems({ reasoning, text, calls }) {
  if (reasoning) {
    yield { type: "reasoning", id: newId("rs_"), summary: [], encrypted_content: seal(reasoning) };
  }
  if (text) {
    const phase = calls.length > 0 ? "commentary" : "final_answer";
    const content = [{ type: "output_text", text }];
    yield { type: "message", id: newId("msg_"), role: "assistant", phase, content };
  }
  yield* calls.map(callItem);
}

function stream(request) {
  const response = { id: newId("resp_"), model: request.model };
  const usage = {
    input_tokens: request.inputTokens,
    input_tokens_details: { cached_tokens: request.cachedTokens },
    output_tokens: request.outputTokens,
    output_tokens_details: { reasoning_tokens: request.reasoningTokens },
    total_tokens: request.inputTokens + request.outputTokens,
  };
  return [
    { type: "response.created", response },
    ...[...outputItems(request.reply)].map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { ...response, usage } },
  ].map(namedEvent);
}

export const openAiResponses = {
  path: "/v1/responses",
  callIdPrefix: "call_",
  cacheRule: { minimumTokens: 1024, blockTokens: 128 },
  parse,
  stream,
};
