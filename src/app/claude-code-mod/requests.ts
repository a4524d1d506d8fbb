// What the mod does around each request to the model.
import { asObject } from "../../core/base/json.ts";
import { foldNotice } from "../../fold/notice.ts";
import { cacheSecondsOf, isLookup } from "../../fold/schedule.ts";
import { classifier } from "../../hosts/claude-code/classify.ts";
import type { Engine, Step, StepResult, StepStream } from "../../hosts/claude-code/fold/mod-api.ts";
import type { ModSession } from "./session.ts";

/** A fold drops the references that keep deferred tools loaded, so the mod asks for them again in the model's place. */
export async function* loadTools({ turnId, index }: Step, tools: readonly string[], now: number): StepStream {
  const call = { name: "ToolSearch", input: { query: `select:${tools.join(",")}`, max_results: tools.length } };
  yield { kind: "tool", index: 0, id: `toolu_ctxkit_${now}`, name: call.name };
  yield { kind: "input", index: 0, json: JSON.stringify(call.input) };
  yield { kind: "stop", stopReason: "tool_use", usage: null };
  return { turnId, index, answer: "", toolUses: [call], stopReason: "tool_use", usage: null };
}

export function afterRequest($: Engine, session: ModSession, time: number, { usage, toolUses }: StepResult): void {
  if (!usage) return;
  const { schedule, foldedPaths, language } = session;
  const inputTokens = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
  const { ephemeral_5m_input_tokens: short = 0, ephemeral_1h_input_tokens: long = 0 } = usage;
  const { unmeasured, last } = schedule.state;
  if (unmeasured && last) $.ui.log(foldNotice(last.tokens, inputTokens, session.prices, language));
  schedule.noteOpening(time, inputTokens);
  schedule.noteRequest({
    time,
    inputTokens,
    outputTokens: usage.output_tokens,
    cacheReadTokens: usage.cache_read_input_tokens,
    cacheSeconds: cacheSecondsOf({ cacheWriteTokens: short + long, longCacheWriteTokens: long }),
  });
  session.cachedModel = session.model;
  for (const { name, input } of toolUses) {
    if (isLookup(name, classifier.actionOf(name, asObject(input)), foldedPaths)) schedule.noteLookup();
  }
}
