// What one reply was billed, gathered from its rows. The reader and the usage scan share it, so that they agree.
import { asObject, asString, type JsonObject } from "../../../core/base/json.ts";
import { weigh } from "../../api/estimate.ts";
import type { AuxiliaryCall, ModelCall } from "../../api/timeline.ts";
import { asObjects } from "../../sessions/json.ts";
import { usageOf } from "./usage.ts";

/** Output tokens for each estimated one, and for a tool call's framing. Fitted to replies with a final figure. */
const OUTPUT = { perEstimated: 1.3, perCall: 55 };
/** Figures from mid-stream are mostly under a third of the estimate, and final ones are near it or above. */
const MIN_CREDIBLE_SHARE = 0.6;
/** A gateway that gives every reply one id makes one endless reply, so only its end is checked for repeats. */
export const MAX_BLOCKS_REPEATED = 64;

/** Plain JSON. Start with `{}`. */
export interface ReplyFigures extends Pick<ModelCall, "usage" | "tier" | "costUsd"> {
  /** The provider's other passes within the reply, which are billed but are not the size of the context. */
  otherPasses?: AuxiliaryCall[] | undefined;
  /** Input and output in the fullest row so far. Every row has the usage as of its own moment. */
  fullestTokens?: number;
  /** The blocks so far and their estimated output, while no row has said why the reply stopped. */
  blocks?: string[];
  estimatedTokens?: number;
  hasStopped?: boolean;
}

/** Rows of one reply share this. */
export function replyKey(row: JsonObject, fallback: string | number): string {
  return `${asObject(row.message).id ?? row.uuid ?? fallback}:${row.requestId ?? ""}`;
}

export function addReplyRow(figures: ReplyFigures, row: JsonObject, time: number | undefined): void {
  const message = asObject(row.message);
  if (typeof row.costUSD === "number") figures.costUsd = row.costUSD;
  readUsage(figures, message, time);
  figures.hasStopped ||= message.stop_reason !== null;
  if (!figures.hasStopped) addBlocks(figures, message);
  if (!figures.usage) return;
  const estimate = figures.hasStopped ? 0 : Math.round(figures.estimatedTokens ?? 0);
  const { outputTokens } = figures.usage;
  const isCredible = outputTokens >= MIN_CREDIBLE_SHARE * estimate;
  figures.usage.unrecordedOutputTokens = isCredible ? undefined : estimate - outputTokens;
}

function readUsage(figures: ReplyFigures, message: JsonObject, time: number | undefined): void {
  const whole = usageOf(message);
  if (!whole || whole.inputTokens + whole.outputTokens < (figures.fullestTokens ?? 0)) return;
  figures.fullestTokens = whole.inputTokens + whole.outputTokens;
  const { iterations, speed } = asObject(message.usage);
  figures.usage = whole;
  figures.tier = speed === "fast" ? speed : undefined;
  figures.otherPasses = undefined;
  if (Array.isArray(iterations)) readPasses(figures, asObjects(iterations), message, time);
}

/** A reply that consults the advisor takes a pass before and after that, and its own figures are their sum. */
function readPasses(figures: ReplyFigures, all: JsonObject[], message: JsonObject, time: number | undefined): void {
  const passes = all.filter(({ type }) => type === "message");
  if (passes.length === 1 && all.length === 1) return;
  const last = passes.length > 1 ? usageOf({ usage: passes.pop() }) : undefined;
  const callOf = (purpose: string, usage: JsonObject): AuxiliaryCall => ({
    purpose,
    model: asString(usage.model) ?? asString(message.model) ?? "",
    time,
    usage: usageOf({ usage }),
  });
  const advice = all.filter(({ type }) => type === "advisor_message");
  figures.usage = last ?? figures.usage;
  figures.otherPasses = [
    ...(last ? passes.map((pass) => ({ ...callOf("earlier pass", pass), tier: figures.tier })) : []),
    ...advice.map((pass) => callOf("advisor", pass)),
  ];
}

/** Behind some gateways, each row of a reply repeats the blocks before it. */
function addBlocks(figures: ReplyFigures, message: JsonObject): void {
  figures.blocks ??= [];
  for (const block of asObjects(message.content)) {
    const isCall = typeof block.name === "string";
    const text = isCall ? JSON.stringify(block.input ?? {}) : (asString(block.text ?? block.thinking) ?? "");
    const name = asString(block.id) ?? `${block.type} ${text.length}`;
    if (figures.blocks.includes(name, -MAX_BLOCKS_REPEATED)) continue;
    figures.blocks.push(name);
    const tokens = OUTPUT.perEstimated * weigh(text) + (isCall ? OUTPUT.perCall : 0);
    figures.estimatedTokens = (figures.estimatedTokens ?? 0) + tokens;
  }
}
