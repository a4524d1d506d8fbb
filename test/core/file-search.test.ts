import { basename, dirname } from "node:path";
import { expect, test } from "vitest";
import { FileSearch } from "../../src/core/file-search.ts";

test("a search does not take over the listings of one that could read less", () => {
  // Only a folder that has not just changed is cached.
  const folder = dirname(process.execPath);
  const isNode = (_, name) => name === basename(process.execPath);
  expect(new FileSearch(folder, () => []).find(folder, isNode).paths).toEqual([]);
  expect(new FileSearch(folder).find(folder, isNode, { maxDepth: 1 }).paths).toEqual([process.execPath]);
});
