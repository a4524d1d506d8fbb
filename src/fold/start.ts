// What the schedule needs when a host starts or resumes a session: the model's prices, and the requests so far.
import { existsSync } from "node:fs";
import { groupBy } from "../core/base/group-by.ts";
import type { Workspace } from "../core/workspace/workspace.ts";
import type { Caller } from "../hosts/api/hook-event.ts";
import type { Timeline } from "../hosts/api/timeline.ts";
import { capabilitiesOf } from "../hosts/list.ts";
import { withCallingSession } from "../sessions/calling-session.ts";
import { Prices } from "../sessions/ledger/prices.ts";
import { cacheSecondsOf, type FoldPrices, FoldSchedule, type ScheduleState } from "./schedule.ts";

/** The first request of a fork already holds history, so this stands in for its fixed part. */
const TYPICAL_FIXED_TOKENS = 45_000;

/** Providers that cache by themselves never say for how long. These are the least that they document. */
const AUTOMATIC_CACHES = [
  { models: /deepseek/i, seconds: 3 * 3600 },
  { models: /(?:^|\/)gpt-/i, seconds: 1800 },
];

const automaticCacheSeconds = (model: string): number | undefined =>
  AUTOMATIC_CACHES.find(({ models }) => models.test(model))?.seconds;

export interface FoldStart {
  prices?: FoldPrices;
  /** The cache's lifetime, for a model whose requests do not tell it. */
  cacheSeconds?: number;
  schedule?: ScheduleState;
  lastModel?: string;
}

function scheduleOf({ host, requests, events, items }: Timeline): FoldSchedule {
  const schedule = new FoldSchedule();
  const firstTokens = requests[0]?.usage?.inputTokens ?? 0;
  if (items.some(({ earlier }) => earlier))
    schedule.assumeFixedTokens(Math.min(firstTokens || Infinity, TYPICAL_FIXED_TOKENS));
  const eventsBefore = groupBy(events, ({ request }) => request);
  const applyEvents = (index: number): void => {
    for (const event of eventsBefore.get(index) ?? []) {
      if (event.kind === "fold") schedule.noteFold();
      if (event.kind === "compaction" && event.status === "completed") schedule.noteReplaced();
    }
  };
  for (const { index, time, usage, model } of requests) {
    applyEvents(index);
    if (!usage || time === undefined) continue;
    const { inputTokens, outputTokens, cacheReadTokens = 0 } = usage;
    const cacheSeconds = automaticCacheSeconds(model) ?? cacheSecondsOf(usage);
    if (capabilitiesOf(host).blocksInCacheReach) schedule.noteOpening(time, inputTokens);
    schedule.noteRequest({ time, inputTokens, outputTokens, cacheReadTokens, cacheSeconds });
  }
  applyEvents(requests.length);
  return schedule;
}

export async function startOf(workspace: Workspace, caller: Caller, model: string): Promise<FoldStart> {
  // A store that cannot be opened shows now, before the host is asked to compact for nothing.
  workspace.store("content.db");
  const prices = (await Prices.load(workspace.config)).ratesOf({ model, time: Date.now() });
  const hasRecord = caller.transcriptPath === undefined || existsSync(caller.transcriptPath);
  const timeline = hasRecord
    ? await withCallingSession(workspace, caller, (session) => session.analysis().timeline)
    : undefined;
  const lastModel = timeline?.requests.findLast(({ usage }) => usage)?.model;
  return {
    prices,
    cacheSeconds: automaticCacheSeconds(model),
    schedule: timeline && scheduleOf(timeline).state,
    lastModel,
  };
}
