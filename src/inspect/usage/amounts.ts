// The figures of a call, all of which can be added up.
import { CAUSES } from "./views.ts";

const NAMES = [
  ...(["requests", "unpricedRequests", "inputTokens", "outputTokens", "unrecordedOutputTokens"] as const),
  ...(["cacheReadTokens", "cacheWriteTokens"] as const),
  // The rest are dollars: the bill by cause, then what folding would save of two causes, and trimming of a third.
  ...CAUSES,
  ...(["foldableHistory", "foldableRewrites", "trimmableFixed", "savedByFolds"] as const),
  "compactableHistory" as const,
];

export type Amounts = Record<(typeof NAMES)[number], number>;

const NONE = Object.fromEntries(NAMES.map((name) => [name, 0])) as Amounts;

export function noAmounts(): Amounts {
  return { ...NONE };
}

/** A figure that came after a total was kept is nothing in that total. */
export function amountsWith(kept: Partial<Amounts>): Amounts {
  return Object.assign(noAmounts(), kept);
}

export function addTo(total: Amounts, more: Partial<Amounts>): Amounts {
  for (const name in more) total[name as keyof Amounts] += more[name as keyof Amounts] ?? 0;
  return total;
}
