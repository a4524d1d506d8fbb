import { asObject, type JsonObject } from "../../../core/base/json.ts";
import type { AuxiliaryCall, ModelCall, Usage } from "../../api/timeline.ts";
import { asCount } from "../../sessions/json.ts";

/** The host's own error messages are written as replies from this model. They were never sent or paid for. */
export const SYNTHETIC_MODEL = "<synthetic>";

/** A reply's usage. Undefined where there are no figures, or only zeros, as from a gateway that reports none. */
export function usageOf(message: JsonObject): Usage | undefined {
  const usage = asObject(message.usage);
  const cacheReadTokens = asCount(usage.cache_read_input_tokens);
  const cacheWriteTokens = asCount(usage.cache_creation_input_tokens);
  // `input_tokens` is only what was neither read from the cache nor written to it.
  const inputTokens = (asCount(usage.input_tokens) ?? 0) + (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0);
  const outputTokens = asCount(usage.output_tokens) ?? 0;
  if (inputTokens + outputTokens === 0) return undefined;
  return {
    inputTokens,
    outputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    longCacheWriteTokens: asCount(asObject(usage.cache_creation).ephemeral_1h_input_tokens),
    reasoningTokens: asCount(asObject(usage.output_tokens_details).thinking_tokens),
    // Set once the reply is known; a field that came only then would give usage a second shape.
    unrecordedOutputTokens: undefined,
  };
}

/**
 * Calls such as the summarising one have no row. They are what the running totals in a `cost-state` row hold beyond
 * the `listed` calls made up to then.
 */
export function unlistedCalls(costState: JsonObject, listed: readonly ModelCall[]): AuxiliaryCall[] {
  return Object.entries(asObject(costState.modelUsage)).flatMap(([model, value]) => {
    const totals = asObject(value);
    // The totals name a model with its options, as in `claude-opus-4-6[1m]`; replies name it alone.
    const usages = listed.flatMap((call) => (call.model === model.replace(/\[.*\]$/, "") && call.usage) || []);
    const beyond = (total: number, key: keyof Usage): number =>
      usages.reduce((rest, usage) => rest - (usage[key] ?? 0), total);
    const count = (key: string): number => asCount(totals[key]) ?? 0;
    const [read, written] = [count("cacheReadInputTokens"), count("cacheCreationInputTokens")];
    const usage = {
      inputTokens: beyond(count("inputTokens") + read + written, "inputTokens"),
      outputTokens: beyond(count("outputTokens"), "outputTokens"),
      cacheReadTokens: beyond(read, "cacheReadTokens"),
      cacheWriteTokens: beyond(written, "cacheWriteTokens"),
      longCacheWriteTokens: beyond(count("cacheCreationEphemeral1hInputTokens"), "longCacheWriteTokens"),
    };
    const isRemainder = usage.inputTokens > 0 && Object.values(usage).every((tokens) => tokens >= 0);
    return isRemainder ? [{ purpose: "unlisted", model, usage }] : [];
  });
}
