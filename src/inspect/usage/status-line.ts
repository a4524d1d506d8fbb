// One line on the session in hand. A host draws it after every message, so each run reads only what the record has
// gained, and keeps its calls and their prices in a note for the next.
import { VERSION } from "../../core/base/build.ts";
import { asObject, tryParseJson } from "../../core/base/json.ts";
import { tr } from "../../core/base/language.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { ContextState, StatusInput, StatusLineAdapter } from "../../hosts/api/status-line.ts";
import type { BilledCall, SessionBill } from "../../hosts/sessions/bill.ts";
import { lastFoldSaving } from "../../sessions/fold-status.ts";
import { formatCost, formatShare, formatTokens, formatUsd } from "../../sessions/ledger/format.ts";
import { type Listings, Prices } from "../../sessions/ledger/prices.ts";
import { localTime } from "./period.ts";

const CACHE_MS = { short: 300_000, long: 3_600_000 };

interface Note {
  calls: [string, BilledCall][];
  cursor: unknown;
  context: ContextState;
  listings: Listings;
}

function describeContext(last: BilledCall, context: ContextState, told: number | undefined, prices: Prices): string {
  const tokens = context.cut ? context.cut.tokens : last.usage.inputTokens;
  if (tokens === undefined) return tr("context just cut", "上下文刚缩减");
  const recorded = (context.windowTokens ?? 0) >= last.usage.inputTokens ? context.windowTokens : undefined;
  const request = { ...last, windowTokens: told ?? recorded };
  const windowTokens = prices.windowOf(request);
  const used = formatTokens(tokens, context.cut ? "estimated" : "measured");
  if (!windowTokens) return tr(`context ${used}`, `上下文 ${used}`);
  const share = formatShare(tokens, windowTokens);
  const size = `${used}/${formatTokens(windowTokens)}${prices.isWindowAssumed(request) ? "?" : ""}`;
  return tr(`context ${share} (${size})`, `上下文 ${share}（${size}）`);
}

function describeCost(calls: readonly BilledCall[], prices: Prices): string | undefined {
  const cost = { costUsd: 0, unpricedRequests: 0, unrecordedOutputTokens: 0 };
  for (const call of calls) {
    const usd = prices.costOf(call);
    cost.costUsd += usd ?? 0;
    cost.unpricedRequests += Number(usd === undefined);
    cost.unrecordedOutputTokens += call.usage.unrecordedOutputTokens ?? 0;
  }
  return cost.unpricedRequests > 0 && cost.costUsd === 0 ? undefined : formatCost(cost);
}

/** The line is not drawn again while the user is away, so it names the time at which the cache lapses. */
function describeCache(conversation: readonly BilledCall[], now: number): string | undefined {
  const written = conversation.findLast(({ usage }) => usage.cacheWriteTokens)?.usage;
  // A provider that caches by itself does not say for how long.
  if (!written) return undefined;
  const until = (conversation.at(-1)?.time ?? 0) + CACHE_MS[written.longCacheWriteTokens ? "long" : "short"];
  const clock = localTime(until).slice(-"00:00".length);
  return now < until ? tr(`cache warm until ${clock}`, `缓存有效至 ${clock}`) : tr("cache cold", "缓存已过期");
}

function describeFolds(folds: number, savedUsd: number | undefined): string {
  const made = tr(`${folds} fold${folds === 1 ? "" : "s"}`, `${folds} 次折叠`);
  if (!savedUsd) return made;
  const usd = `≈${formatUsd(Math.abs(savedUsd))}`;
  return savedUsd > 0
    ? tr(`${made} saved ${usd}`, `${made}节省 ${usd}`)
    : tr(`${made}, ${usd} still to earn back`, `${made}，尚有 ${usd} 未收回`);
}

export async function statusLine(
  { hookState, config }: Workspace,
  host: string,
  adapter: StatusLineAdapter,
  input: StatusInput,
): Promise<string> {
  const key = ["status-line", VERSION, input.transcriptPath];
  const saved = hookState.get(key);
  const { context = {}, listings = [], ...note }: Partial<Note> = asObject(tryParseJson(saved ?? ""));
  const bill: SessionBill = { calls: new Map(note.calls), cursor: note.cursor };
  adapter.follow(input, bill, context);
  const calls = [...bill.calls.values()];
  const prices = new Prices(config, listings);
  await prices.cover(calls);

  const conversation = calls.filter((call) => call.conversation === "");
  const last = conversation.at(-1);
  const isFork = calls.some(({ isCopy }) => isCopy);
  const paid = calls.filter(({ isCopy, isRemainder }) => !isCopy && !(isRemainder && isFork));
  const parts = [
    last ? describeContext(last, context, input.windowTokens, prices) : tr("context 0%", "上下文 0%"),
    describeCost(paid, prices),
    describeCache(conversation, Date.now()),
    context.folds && describeFolds(context.folds, lastFoldSaving(hookState, { host, sessionId: input.sessionId })),
  ];
  const next = JSON.stringify({ calls: [...bill.calls], cursor: bill.cursor, context, listings: prices.listings });
  try {
    if (next !== saved) hookState.set(key, next);
  } catch {
    // An unwritable data folder costs only speed.
  }
  return parts.filter(Boolean).join(" · ");
}
