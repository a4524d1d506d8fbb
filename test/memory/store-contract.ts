import { describe, expect, test } from "vitest";

const TIME = "2025-03-01T10:00:00.000Z";
const NOTHING = { sources: [], memories: [], versions: [], handoffLines: [] };
const SOURCES = { scopeId: "a", kind: "source" };
const MEMORIES = { scopeId: "a", kind: "memory" };

const source = (text, fields) => ({
  key: text,
  text,
  terms: text.split(" "),
  time: TIME,
  author: "ann",
  outdated: false,
  ...fields,
});
const memory = (id, version, text, fields) => ({
  ...{ id, scopeId: "a", version, change: version === 1 ? "added" : "revised", text, terms: text.split(" ") },
  ...{ origin: "user", sources: [], author: "ann", time: TIME, ...fields },
});
const change = (...memories) => ({ memories, outdated: [] });
const handoff = (draftId, line, version) => ({
  draftId,
  line,
  base: (version ?? 1) - 1,
  version,
  content: { objective: draftId },
  author: "ann",
  time: TIME,
});
const vector = (...values) => Float32Array.from(values);
const positions = (entries) => entries.map(({ position }) => position);

/** What every `MemoryStore` must do. `newStore` gives an empty one. */
export function describeStore(name, newStore) {
  async function withScopes() {
    const store = await newStore();
    for (const id of ["a", "b"]) await store.addScope({ id, title: id, createdAt: TIME });
    return store;
  }

  describe(`${name}: scopes`, () => {
    test("adding a scope again changes nothing", async () => {
      const store = await withScopes();
      await store.addScope({ id: "a", title: "other", createdAt: TIME });
      expect(await store.readScope("a")).toEqual({
        id: "a",
        title: "a",
        createdAt: TIME,
        last: { source: 0, memory: 0 },
      });
      expect(await store.readScope("c")).toBeUndefined();
    });

    test("the first bound key decides, and a key can be bound anew or freed", async () => {
      const store = await withScopes();
      await store.bind("outer", "a");
      await store.bind("inner", "a");
      await store.bind("inner", "b");
      expect(await store.findBinding(["none", "inner", "outer"])).toEqual({ key: "inner", scopeId: "b" });
      expect([await store.unbind("inner"), await store.unbind("inner")]).toEqual([true, false]);
      expect(await store.findBinding(["inner"])).toBeUndefined();
    });

    test("the list counts sources and active memories", async () => {
      const store = await withScopes();
      await store.bind("here", "a");
      await store.appendSources("a", [source("one")]);
      await store.commit(
        change(memory("m1", 1, "x"), memory("m2", 1, "y"), memory("m2", 2, "y", { change: "retired" })),
      );
      expect(await store.listScopes()).toMatchObject([
        { id: "a", sources: 1, memories: 1, bindings: ["here"] },
        { id: "b", sources: 0, memories: 0, bindings: [] },
      ]);
    });
  });

  describe(`${name}: sources`, () => {
    test("a key is stored once, and with another text it is a conflict", async () => {
      const store = await withScopes();
      expect(
        await store.appendSources("a", [source("one"), source("two"), source("one"), source("else", { key: "two" })]),
      ).toEqual([
        { position: 1, status: "added" },
        { position: 2, status: "added" },
        { position: 1, status: "repeated" },
        { position: 2, status: "conflict" },
      ]);
      expect(await store.appendSources("b", [source("two")])).toEqual([{ position: 1, status: "added" }]);
    });

    test("writers at once get positions of their own", async () => {
      const store = await withScopes();
      const receipts = await Promise.all(
        Array.from({ length: 20 }, (_, n) => store.appendSources("a", [source(`n${n}`)])),
      );
      expect(new Set(positions(receipts.flat())).size).toBe(20);
    });

    test("a source comes back as it was given", async () => {
      const store = await withScopes();
      const given = source("提交 it's", { speaker: "Bo", host: "codex", session: "x", branch: "main" });
      await store.appendSources("a", [given]);
      expect(await store.readSources("a", {})).toEqual([{ ...given, position: 1, turn: 1 }]);
      expect(await store.readSources("b", {})).toEqual([]);
    });

    test("neighbours are of the same session, however sessions interleave", async () => {
      const store = await withScopes();
      await store.appendSources(
        "a",
        [..."xyxyxx"].map((session, n) => source(`n${n}`, { session })),
      );
      await store.appendSources("a", [source("alone"), source("also")]);
      expect(positions(await store.readSources("a", { positions: [3, 7], neighbours: 1 }))).toEqual([1, 3, 5, 7]);
    });

    test.each([
      [{ after: 1, limit: 1 }, [2]],
      [{ limit: 2, newest: true }, [2, 3]],
      [{ positions: [] }, []],
      [{ keys: ["two"] }, [2]],
      [{ session: "x" }, [1]],
      [{ author: "ann" }, [1, 3]],
      [{ maxBytes: 5 }, [1, 2]],
      [{ between: [TIME, "2025-04-01T00:00:00.000Z"] }, [1, 2]],
    ])("the filter %j selects %j", async (filter, expected) => {
      const store = await withScopes();
      await store.appendSources("a", [
        source("one", { session: "x" }),
        source("two", { author: "bo" }),
        source("提交", { time: "2025-04-01T00:00:00.000Z" }),
      ]);
      expect(positions(await store.readSources("a", filter))).toEqual(expected);
    });

    test("postings match whole terms in one scope, newest first", async () => {
      const store = await withScopes();
      await store.appendSources("b", [source("red")]);
      await store.appendSources(
        "a",
        ["red #db", "reddish 提交", "red db", "red é"].map((text) => source(text)),
      );
      const terms = ["red", "#db", "提交", "提", "e", "OR"];
      expect(await store.postings(SOURCES, terms, 2)).toEqual([[4, 3], [1], [2], [], [], []]);
    });
  });

  describe(`${name}: memories`, () => {
    test("only the newest active version is found, and all are kept", async () => {
      const store = await withScopes();
      await store.commit(change(memory("m1", 1, "npm"), memory("m2", 1, "tabs")));
      await store.commit(change(memory("m1", 2, "pnpm"), memory("m2", 2, "tabs", { change: "retired" })));
      expect(await store.postings(MEMORIES, ["npm", "pnpm", "tabs"], 9)).toEqual([[], [1], []]);
      expect(await store.readMemories("a", { activeOnly: true })).toEqual([
        { ...memory("m1", 2, "pnpm"), position: 1 },
      ]);
      expect(positions(await store.readMemories("a", { ids: ["m2"] }))).toEqual([2]);
      expect((await store.readHistory("a", ["m1"])).map(({ text }) => text)).toEqual(["npm", "pnpm"]);
      expect(await store.readMemories("b", { ids: ["m1"] })).toEqual([]);
    });

    test("a stale version or cursor refuses the whole change", async () => {
      const store = await withScopes();
      await store.appendSources("a", [source("one")]);
      const cursor = { scopeId: "a", name: "rules", from: 0, to: 1 };
      const outdated = [{ scopeId: "a", position: 1 }];
      expect(await store.commit({ ...change(memory("m1", 1, "x")), cursor })).toBe(true);
      expect(await store.commit({ memories: [memory("m2", 1, "y")], outdated, cursor })).toBe(false);
      expect(await store.commit({ memories: [memory("m2", 1, "y"), memory("m1", 1, "z")], outdated })).toBe(false);
      expect(await store.readMemories("a", {})).toHaveLength(1);
      expect(await store.readSources("a", {})).toMatchObject([{ outdated: false }]);
      expect(await store.commit({ memories: [], outdated })).toBe(true);
      expect(await store.readSources("a", {})).toMatchObject([{ outdated: true }]);
      expect((await store.readJob("a", "rules")).cursor).toBe(1);
    });

    test("erasing leaves no row, posting or vector, and frees no position", async () => {
      const store = await withScopes();
      await store.appendSources("a", [source("gone")]);
      await store.commit(change(memory("m1", 1, "gone"), memory("m2", 1, "old"), memory("m2", 2, "new")));
      await store.writeVectors(SOURCES, "small", [{ position: 1, text: "gone", vector: vector(1) }]);
      await store.erase("a", { ...NOTHING, sources: [1], memories: ["m1"], versions: [{ id: "m2", version: 1 }] });
      expect([await store.postings(SOURCES, ["gone"], 9), await store.postings(MEMORIES, ["gone"], 9)]).toEqual([
        [[]],
        [[]],
      ]);
      expect(await store.nearest(SOURCES, "small", vector(1), 9)).toEqual([]);
      expect(await store.readHistory("a", ["m1", "m2"])).toMatchObject([{ text: "new" }]);
      expect(await store.appendSources("a", [source("gone")])).toEqual([{ position: 2, status: "added" }]);
    });
  });

  describe(`${name}: vectors`, () => {
    test("the nearest come first, and another model's vectors do not count", async () => {
      const store = await withScopes();
      await store.appendSources("a", [source("x"), source("y"), source("z")]);
      await store.writeVectors(SOURCES, "small", [
        { position: 1, text: "x", vector: vector(1, 0) },
        { position: 2, text: "y", vector: vector(0, 1) },
      ]);
      expect(await store.nearest(SOURCES, "small", vector(1, 0), 1)).toEqual([{ position: 1, similarity: 1 }]);
      expect(await store.nearest(SOURCES, "large", vector(1, 0), 1)).toEqual([]);
      expect(await store.unembedded(SOURCES, "small", 4, 9)).toEqual([3]);
      expect(await store.unembedded(SOURCES, "large", 3, 9)).toEqual([2, 1]);
    });

    test("a revised memory loses its vector, and a late one for the old text is refused", async () => {
      const store = await withScopes();
      const embedOld = () => store.writeVectors(MEMORIES, "small", [{ position: 1, text: "npm", vector: vector(1) }]);
      await store.commit(change(memory("m1", 1, "npm")));
      await embedOld();
      expect(await store.unembedded(MEMORIES, "small", 2, 9)).toEqual([]);
      await store.commit(change(memory("m1", 2, "pnpm")));
      await embedOld();
      expect(await store.unembedded(MEMORIES, "small", 2, 9)).toEqual([1]);
    });
  });

  describe(`${name}: jobs`, () => {
    test("a lease has one holder until it runs out or is released", async () => {
      const store = await withScopes();
      const at = (minute) => `2025-03-01T10:0${minute}:00.000Z`;
      const claim = (holder, minute) =>
        store.claimJob("a", "generation", { holder, now: at(minute), until: at(minute + 2) });
      expect([await claim("one", 0), await claim("two", 1), await claim("one", 1), await claim("two", 3)]).toEqual([
        true,
        false,
        true,
        true,
      ]);
      await store.releaseJob("a", "generation", "one", { failures: 9 });
      expect(await store.readJob("a", "generation")).toEqual({ cursor: 0, failures: 0, leasedUntil: at(5) });
      await store.releaseJob("a", "generation", "two", { failures: 1, dueAt: at(9), lastError: "down" });
      expect(await store.readJob("a", "generation")).toEqual({
        cursor: 0,
        failures: 1,
        dueAt: at(9),
        lastError: "down",
      });
      expect(await claim("one", 4)).toBe(true);
    });
  });

  describe(`${name}: handoffs`, () => {
    test("a version is given to one draft, and drafts are not listed", async () => {
      const store = await withScopes();
      const written = [];
      for (const next of [
        handoff("d1", "main"),
        handoff("d2", "main"),
        handoff("d1", "main", 1),
        handoff("d2", "main", 1),
        handoff("d1", "main"),
      ]) {
        written.push(await store.writeHandoff("a", next));
      }
      expect(written).toEqual([true, true, true, false, false]);
      expect(await store.readHandoffs("a", {})).toEqual([handoff("d1", "main", 1)]);
      expect(await store.readHandoffs("a", { draftId: "d2" })).toEqual([handoff("d2", "main")]);
      expect(await store.readHandoffs("b", { draftId: "d2" })).toEqual([]);
    });

    test("lines are read and erased apart", async () => {
      const store = await withScopes();
      for (const next of [handoff("d1", "main", 1), handoff("d2", "main", 2), handoff("d3", "fix", 1)])
        await store.writeHandoff("a", next);
      const drafts = async (filter) => (await store.readHandoffs("a", filter)).map(({ draftId }) => draftId);
      expect(await drafts({ latestOnly: true })).toEqual(["d3", "d2"]);
      expect(await drafts({ line: "main", version: 1 })).toEqual(["d1"]);
      await store.erase("a", { ...NOTHING, handoffLines: ["main"] });
      expect(await drafts({})).toEqual(["d3"]);
    });
  });
}
