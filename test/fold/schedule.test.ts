import { expect, test } from "vitest";
import { cacheSecondsOf, FoldSchedule, MIN_CONTEXT_TOKENS } from "../../src/fold/schedule.ts";

const pricesWith = (cacheRead) => ({ cacheRead, cacheWrite: 1.25, longCacheWrite: 2, output: 5 });
const SECOND = 1000;

/** Sends requests that grow by 1,000 tokens, ten seconds apart, until `isDone`. Returns the last one's size. */
function grow(schedule, isDone, { from = 30_000, cacheSeconds = 300 } = {}) {
  for (let inputTokens = from; ; inputTokens += 1000) {
    const time = (schedule.state.last?.time ?? 0) + 10 * SECOND;
    const cacheReadTokens = inputTokens === from ? 15_000 : inputTokens - 1000;
    schedule.noteRequest({ time, inputTokens, outputTokens: 200, cacheReadTokens, cacheSeconds });
    if (isDone(inputTokens, time)) return inputTokens;
  }
}

function sizeAtFold(prices, options, schedule = new FoldSchedule()) {
  return grow(schedule, (tokens, time) => tokens > 900_000 || schedule.due(time, prices), options);
}

test("the dearer it is to write the cache again, the later a fold comes", () => {
  const sizes = [
    sizeAtFold(pricesWith(1)),
    sizeAtFold(pricesWith(0.1)),
    sizeAtFold(pricesWith(0.1), { cacheSeconds: 3600 }),
    sizeAtFold(pricesWith(0.02), { cacheSeconds: 3600 }),
  ];
  expect(sizes[0]).toBeGreaterThanOrEqual(MIN_CONTEXT_TOKENS);
  expect(sizes).toEqual([...new Set(sizes)].sort((a, b) => a - b));
  expect(sizes[3]).toBeLessThan(250_000);
});

test("without a price, only a lapsed or lost cache is a reason", () => {
  const schedule = new FoldSchedule();
  expect(sizeAtFold(undefined, { cacheSeconds: 3600 }, schedule)).toBeGreaterThan(900_000);
  const { time } = schedule.state.last;
  expect(schedule.due(time + 3500 * SECOND, undefined)).toBeUndefined();
  expect(schedule.due(time + 3700 * SECOND, undefined)).toBe("cold");
  expect(schedule.due(time, undefined, { isCacheLost: true })).toBe("cold");
});

test("a free model is not folded while its cache is warm", () => {
  expect(sizeAtFold({ cacheRead: 0, cacheWrite: 0, longCacheWrite: 0, output: 0 })).toBeGreaterThan(900_000);
});

test("a small context is not folded, even when the cache is cold", () => {
  const schedule = new FoldSchedule();
  grow(schedule, (tokens) => tokens >= 58_000, { from: 12_000 });
  expect(schedule.due(Number.MAX_SAFE_INTEGER, pricesWith(0.1))).toBeUndefined();
});

test("frequent look-ups make the next fold later and more cautious", () => {
  const secondFold = (lookups) => {
    const schedule = new FoldSchedule();
    sizeAtFold(pricesWith(0.1), {}, schedule);
    schedule.noteFold();
    grow(schedule, () => true, { from: 48_000 });
    for (let count = 0; count < lookups; count++) schedule.noteLookup();
    return { tokens: sizeAtFold(pricesWith(0.1), { from: 49_000 }, schedule), caution: schedule.caution };
  };
  const [calm, searching] = [secondFold(0), secondFold(10)];
  expect([calm.caution, searching.caution]).toEqual([0, 1]);
  expect(searching.tokens).toBeGreaterThan(calm.tokens);
});

test("a fold that leaves the opening cached comes sooner, and one that would not waits for such a moment", () => {
  const sizeAt = ({ openedAt, reachesOpening }) => {
    const schedule = new FoldSchedule();
    schedule.noteOpening(openedAt, 50_000);
    const isDue = (_, time) => schedule.due(time, pricesWith(0.1), { reachesOpening });
    return grow(schedule, isDue, { from: 50_000, cacheSeconds: 3600 });
  };
  const lapsed = sizeAt({ openedAt: -3600 * SECOND, reachesOpening: true });
  expect(sizeAt({ openedAt: 0, reachesOpening: true })).toBeLessThan(lapsed);
  expect(sizeAt({ openedAt: 0, reachesOpening: false })).toBeGreaterThan(lapsed);
});

test.each([
  [50_000, true],
  [25_000, false],
])("a fold that read %i tokens of the opening's 50,000 renews it: %s", (cacheReadTokens, isRenewed) => {
  const schedule = new FoldSchedule();
  schedule.noteOpening(0, 50_000);
  grow(schedule, (tokens) => tokens > 100_000, { from: 50_000, cacheSeconds: 3600 });
  schedule.noteFold();
  schedule.noteRequest({ time: 3000 * SECOND, inputTokens: 65_000, outputTokens: 200, cacheReadTokens });
  expect(schedule.openingAt(4000 * SECOND) !== undefined).toBe(isRenewed);
  expect(schedule.state.stableTokens).toBe(25_000);
});

test("the opening is given up once a request has had to write it again", () => {
  const schedule = new FoldSchedule();
  schedule.noteOpening(0, 50_000);
  grow(schedule, (tokens) => tokens > 55_000, { from: 50_000 });
  expect(schedule.openingAt(0)).toBeDefined();
  schedule.noteRequest({ time: 100 * SECOND, inputTokens: 58_000, outputTokens: 200, cacheReadTokens: 15_000 });
  expect(schedule.openingAt(0)).toBeUndefined();
});

test("a request that wrote at both lifetimes counts as short", () => {
  const written = (longCacheWriteTokens) => cacheSecondsOf({ cacheWriteTokens: 900, longCacheWriteTokens });
  expect([written(900), written(400), written(undefined), cacheSecondsOf({})]).toEqual([3600, 300, 300, undefined]);
});
