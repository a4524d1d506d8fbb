import { asObject, asString, isObject, type JsonObject } from "../../../core/base/json.ts";
import type { Usage } from "../../api/timeline.ts";
import { asCount } from "../../sessions/json.ts";

/**
 * What it takes to count each request's usage once, as plain JSON. Codex states usage in a `token_usage_record`, or in
 * older versions only in a `token_count` event, which it repeats whenever it refreshes its display.
 */
export interface UsageMeter {
  responses: Record<string, 1>;
  total?: Usage | undefined;
  lastRecord?: Usage | undefined;
}

/** Undefined for a record that was seen before. */
export function usageInRecord(meter: UsageMeter, record: JsonObject): Usage | undefined {
  const responseId = asString(record.response_id);
  if (responseId && Object.hasOwn(meter.responses, responseId)) return undefined;
  if (responseId) meter.responses[responseId] = 1;
  meter.lastRecord = usageOf(record.usage);
  return spent(meter.lastRecord);
}

/** Undefined unless the event tells of a request that nothing before it did. */
export function usageInEvent(meter: UsageMeter, event: JsonObject): Usage | undefined {
  const info = asObject(event.info);
  const previous = meter.total;
  const total = usageOf(info.total_token_usage);
  if (total && isSame(total, previous)) return undefined;
  meter.total = total ?? previous;
  const usage = spent(usageOf(info.last_token_usage) ?? (total && difference(total, previous)));
  return usage && !isSame(usage, meter.lastRecord) ? usage : undefined;
}

function usageOf(value: unknown): Usage | undefined {
  if (!isObject(value)) return undefined;
  const inputTokens = asCount(value.input_tokens) ?? 0;
  const cached = asCount(value.cached_input_tokens ?? value.cache_read_input_tokens);
  return {
    inputTokens,
    outputTokens: asCount(value.output_tokens) ?? 0,
    cacheReadTokens: cached && Math.min(cached, inputTokens),
    cacheWriteTokens: asCount(value.cache_write_input_tokens),
    reasoningTokens: asCount(value.reasoning_output_tokens),
  };
}

/** After a compaction or a full window, Codex reports a size with no input and no output. */
function spent(usage: Usage | undefined): Usage | undefined {
  return usage && usage.inputTokens + usage.outputTokens > 0 ? usage : undefined;
}

function isSame(usage: Usage, other: Usage | undefined): boolean {
  return (
    usage.inputTokens === other?.inputTokens &&
    usage.outputTokens === other.outputTokens &&
    (usage.cacheReadTokens ?? 0) === (other.cacheReadTokens ?? 0)
  );
}

function difference(total: Usage, previous: Usage | undefined): Usage {
  const grown = (key: keyof Usage): number => Math.max(0, (total[key] ?? 0) - (previous?.[key] ?? 0));
  return {
    inputTokens: grown("inputTokens"),
    outputTokens: grown("outputTokens"),
    cacheReadTokens: grown("cacheReadTokens"),
    cacheWriteTokens: grown("cacheWriteTokens"),
    reasoningTokens: grown("reasoningTokens"),
  };
}
