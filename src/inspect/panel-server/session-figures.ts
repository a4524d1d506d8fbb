// The figures that the panel shows beside a session's summary: where it grew, and what each part of it cost.
import { groupBy } from "../../core/base/group-by.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { foldSavingsIn } from "../../fold/savings.ts";
import { foldWindowOf } from "../../fold/stats.ts";
import type { Item, ModelCall } from "../../hosts/api/timeline.ts";
import { foldClassifierOf } from "../../hosts/list.ts";
import type { SessionRef } from "../../hosts/sessions/reader.ts";
import type { Analysis } from "../../sessions/ledger/analysis.ts";
import { sumOf } from "../../sessions/ledger/apportion.ts";
import { itemViews, largestFirst } from "../../sessions/ledger/contents.ts";
import { chargesFor, type Prices } from "../../sessions/ledger/prices.ts";
import { everyCall } from "../../sessions/ledger/usage.ts";
import { knownUsd, Meter, totalOf } from "../../sessions/meter.ts";
import type { CarryingCost, CostParts, DefinitionCost, Folding, Jump } from "./protocol.ts";

const MAX_JUMPS = 6;
/** A jump is this many times the growth of the median step. */
const MIN_JUMP_FACTOR = 1.5;

/** The steps that grew most, largest first. The first request is no jump: it has nothing to grow from. */
export function jumpsIn(analysis: Analysis): Jump[] {
  const { timeline, ledger } = analysis;
  const grown = timeline.requests.slice(1).map((request) => {
    const [before, after] = [ledger.entries[request.index - 1], ledger.entryOf(request)];
    const isMeasured = before?.basis === "measured" && after.basis === "measured";
    return { request, tokens: after.inputTokens - (before?.inputTokens ?? 0), isMeasured };
  });
  grown.sort((a, b) => b.tokens - a.tokens);
  const usual = Math.max(0, grown[grown.length >> 1]?.tokens ?? 0);
  return grown
    .filter(({ tokens }) => tokens > MIN_JUMP_FACTOR * usual)
    .slice(0, MAX_JUMPS)
    .map(({ request, tokens, isMeasured }) => ({
      turn: request.turn,
      step: request.index + 1,
      tokens,
      basis: isMeasured ? "measured" : "estimated",
      item: largestFirst(itemViews(analysis, request.entered))[0] ?? null,
    }));
}

const meters = new WeakMap<Analysis, Meter>();

export function carryingCost(analysis: Analysis, items: readonly Item[]): CarryingCost {
  const meter = meters.get(analysis) ?? new Meter(analysis);
  meters.set(analysis, meter);
  const { tokens, usd } = totalOf(items.map((item) => meter.carrying(item)));
  return { sends: sumOf(items, (item) => analysis.ledger.timesCarried(item)), tokens, costUsd: knownUsd(usd) };
}

/** A host may word a definition anew, as at a change of model, so a tool's cost is that of all its versions. */
export function definitionCosts(analysis: Analysis): DefinitionCost[] {
  const definitions = analysis.timeline.items.filter(({ category }) => category === "toolDefinitions");
  return [...groupBy(definitions, ({ label }) => label)].map(([name, versions]) => ({
    name,
    ...carryingCost(analysis, versions),
  }));
}

const COST_PARTS = ["cached", "written", "uncached", "output"] as const;

/** A call's cost, shared out by its list prices, so that the parts add up even where the host recorded the cost. */
function costPartsOf(prices: Prices, call: ModelCall): CostParts | undefined {
  const [rates, costUsd] = [prices.ratesOf(call), prices.costOf(call)];
  if (!call.usage || !rates || !costUsd) return undefined;
  const parts = chargesFor(call.usage, rates);
  const listed = sumOf(COST_PARTS, (part) => parts[part]);
  if (listed === 0) return undefined;
  for (const part of COST_PARTS) parts[part] *= costUsd / listed;
  return parts;
}

export function costParts({ timeline, prices }: Analysis): CostParts | null {
  const calls = everyCall(timeline).flatMap((call) => costPartsOf(prices, call) ?? []);
  const sum = (part: keyof CostParts): number => sumOf(calls, (parts) => parts[part]);
  if (calls.length === 0) return null;
  return { cached: sum("cached"), written: sum("written"), uncached: sum("uncached"), output: sum("output") };
}

export function foldingIn(workspace: Workspace, { host, sessionId }: SessionRef, analysis: Analysis): Folding | null {
  const classifier = foldClassifierOf(host);
  if (!classifier || !analysis.timeline.events.some(({ kind }) => kind === "fold")) return null;
  const { tokens, usd, unfolded } = foldSavingsIn(analysis, classifier, foldWindowOf(workspace, sessionId));
  return { savedTokens: Math.round(tokens), savedUsd: knownUsd(usd), unfolded };
}
