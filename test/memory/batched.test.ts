import { expect, test, vi } from "vitest";
import { batched } from "../../src/memory/store/batched.ts";

const doubling = () =>
  vi.fn(async (numbers) => {
    if (numbers.includes(-1)) throw new Error("negative");
    return numbers.map((number) => number * 2);
  });

test("reads that come together share a query, and a later one is read afresh", async () => {
  const readAll = doubling();
  const read = batched(readAll);
  expect(await Promise.all([read(1), read(2), read(1)])).toEqual([2, 4, 2]);
  expect(await read(1)).toBe(2);
  expect(readAll.mock.calls).toEqual([[[1, 2, 1]], [[1]]]);
});

test("a value that the store rejects fails its own caller alone", async () => {
  const read = batched(doubling());
  const results = await Promise.allSettled([read(1), read(-1), read(3)]);
  expect(results.map(({ value, reason }) => value ?? reason.message)).toEqual([2, "negative", 6]);
});
