import { expect, test } from "vitest";
import { prepareWork } from "../../src/memory/handoff/work.ts";
import { renderNotes, splitNotes } from "../../src/memory/transfer/notes.ts";
import { readImportFile } from "../../src/memory/transfer/read-file.ts";
import { rememberingUser } from "./support.ts";

const read = (text, name = "turns.jsonl") => readImportFile(Buffer.from(text), name);
const recordsOf = (exported) =>
  exported
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => JSON.parse(line));

test("an export imports whole and once: sources, histories, citations and handoffs", async () => {
  const from = rememberingUser();
  const { memory, place } = from;
  await from.capture(Array.from({ length: 600 }, (_, n) => ({ text: `remark ${n}`, speaker: "Ana" })));
  await from.say("a", "We always deploy on Tuesdays.");
  await from.say("a", "From now on we deploy on Thursdays instead of Tuesdays.");
  await memory.flush({ place });
  await memory.retire({ place, id: (await from.add("We use Grunt.")).id });
  await memory.commitHandoff({
    place,
    draftId: (await prepareWork(from.workspace, place, { objective: "Ship" })).draftId,
  });
  const exported = from.out(["memory", "export"]);

  const to = rememberingUser();
  expect(to.json(["memory", "import", "-"], { input: exported })).toEqual({
    sources: 602,
    memories: 2,
    handoffs: 1,
    skipped: 0,
  });
  expect(to.json(["memory", "import", "-"], { input: exported })).toEqual({
    sources: 0,
    memories: 0,
    handoffs: 0,
    skipped: 605,
  });
  await to.memory.flush({ place: to.place });
  expect(recordsOf(to.out(["memory", "export"]))).toEqual(recordsOf(exported));
});

test("notes become memories that cite their file, and export as notes again", async () => {
  const user = rememberingUser();
  const file = user.write("MEMORY.md", "# Notes\r\n\r\n- Use pnpm.\r\n- 周五不发版。\r\n");
  for (const _ of [1, 2]) user.out(["memory", "import", file]);
  expect(await user.sources()).toMatchObject([{ speaker: "MEMORY.md" }, { speaker: "MEMORY.md" }]);
  expect(user.out(["memory", "export", "--markdown"])).toBe("# project\n\n- Use pnpm.\n- 周五不发版。\n");
});

test("a note whose value was edited revises its memory, but not one from another file", async () => {
  const user = rememberingUser();
  const load = (name, port) =>
    user.run(["memory", "import", user.write(name, `- Use pnpm.\n- Staging is on ${port}.`)]);
  for (const port of [8443, 9443, 7443, 8443]) load("MEMORY.md", port);
  expect(await user.texts()).toEqual(["Use pnpm.", "Staging is on 7443."]);
  expect(load("OTHER.md", 80).stderr).toBe("");
  expect(await user.texts()).toHaveLength(3);
});

test("a private span hides every note inside it", () => {
  const { records } = read("- Public.\n\n<private>\n\n- Quokka.\n- Wombat.\n</private>\n\n- Open.", "MEMORY.md");
  expect(records.flatMap(({ text }) => text ?? [])).toEqual(["Public.", "Open."]);
});

test.each([
  ["One\n§\nTwo, which\nwraps", ["One", "Two, which\nwraps"]],
  ["---\nname: x\n---\n<!-- hint -->\n1. One\n   - detail\n2. [x] Two", ["One\n- detail", "Two"]],
  [
    "# Title\n## Tests:\n* Run:\n\n```sh\n# all\n\nmake\n```\n* Twice",
    ["Tests: Run:\n```sh\n# all\n\nmake\n```", "Tests: Twice"],
  ],
  [
    "- Comments start with `<!--`.\n- And end with `-->`. <!-- aside -->",
    ["Comments start with `<!--`.", "And end with `-->`."],
  ],
  ["<!-- never closed.\n\n- One\n- Two", ["<!-- never closed.\n- One", "<!-- never closed.\n- Two"]],
  ["<details>\n- One\n- Two\n</details>", ["One", "Two"]],
  ["# Do not\n- push to main", ["Do not: push to main"]],
  [
    "# Notes\n## Never\n### C#\n- use var\n## Always\n- test\n# Later\n- ship",
    ["Notes: Never: C#: use var", "Notes: Always: test", "Later: ship"],
  ],
  [
    "**Do not**\n- push to main\n- force\n\nWe use Git.\n- Rebase.",
    ["Do not: push to main", "Do not: force", "We use Git.\n- Rebase."],
  ],
  ["Never do any of the following.\n- push to main", ["Never do any of the following: push to main"]],
  [
    "Whatever the ticket says and whoever is asking for it, an agent mustn't\n\n- push to main",
    ["Whatever the ticket says and whoever is asking for it, an agent mustn't: push to main"],
  ],
  ["以下操作一律禁止。\n- 直接推送", ["以下操作一律禁止: 直接推送"]],
  ["Agents must never act alone here.\n\n- push to main", ["Agents must never act alone here.\n- push to main"]],
  ["Some things get people fired.\n- push to main", ["Some things get people fired.\n- push to main"]],
  ["Never force-push.\n- Use pnpm", ["Never force-push.\n- Use pnpm"]],
  ["> Ne faites jamais ça\n\n- push to main", ["Ne faites jamais ça: push to main"]],
  ["Do not:\n\npush to main\n\nforce\n\nWe ship.", ["Do not: push to main", "Do not: force", "We ship."]],
  ["Avoid what follows.\n\nIt hurts.\n\n- force\n\nShip", ["Avoid what follows: It hurts.\n- force", "Ship"]],
  ["# Off limits\n- force", ["Off limits: force"]],
  [
    `Never do so. ${"It hurts. ".repeat(20)}Mind it.\n- force`,
    [`Never do so. ${"It hurts. ".repeat(20)}Mind it.`, "Never do so. Mind it.\n- force"],
  ],
  ["禁止：\n1、直接推送\n2、跳过评审", ["禁止: 直接推送", "禁止: 跳过评审"]],
  ["Use pnpm\n---\nShip on Tuesdays\n---\n", ["Use pnpm", "Ship on Tuesdays"]],
])("%j splits into its notes", (markdown, notes) => {
  expect(splitNotes(markdown)).toEqual(notes);
});

test("our own notes come back as they were", () => {
  const texts = [
    "Comments start with <!--",
    "End with -->",
    "<!-- keep --> this",
    "# is a comment",
    "a\n- b\n  - c",
    "```\nunclosed",
    "1. first",
    "Last.",
  ];
  expect(
    splitNotes(
      renderNotes(
        "do-not-ship",
        texts.map((text) => ({ text })),
      ),
    ),
  ).toEqual(texts);
});

test("notes that an unclosed private span takes with it are reported", () => {
  expect(read("- Public.\n- Use `<private>`.\n- Lost.", "MEMORY.md").problems).toMatchObject([{ line: 2 }]);
});

test("a file gives the same records however it was saved", () => {
  const line = '{"text":"编译失败","session":7,"speaker":null,"time":"2024-05-08T10:00:00Z"}';
  const { records } = read(`${line}\n${line}\n`);
  expect(new Set(records.map(({ key }) => key)).size).toBe(2);
  const [before, after] = `${line}\n`.split("编译失败").map((part) => Buffer.from(part));
  const gbk = Buffer.concat([before, Buffer.from("b1e0d2ebcaa7b0dc", "hex"), after]);
  const saved = [
    `\ufeff${line}\r\n\r\n// note\r\n${line}`,
    `[\n${line},\n${line}]`,
    `[\n${line},\n${line},\n]`,
    Buffer.from(`\ufeff${line}\n${line}`, "utf16le"),
    Buffer.concat([gbk, gbk]),
  ];
  for (const bytes of saved) expect(read(bytes)).toEqual({ records, problems: [] });
});

test.each(["2024-05-08 10:00", "2024/5/8 18:00:00+08:00", 1715162400, 1715162400000])("reads the time %s", (time) => {
  expect(read(JSON.stringify({ text: "x", time })).records).toMatchObject([{ time: "2024-05-08T10:00:00.000Z" }]);
});

test("lines that cannot be read are named, and the rest is imported", async () => {
  const user = rememberingUser();
  const file = user.write(
    "turns.jsonl",
    '{"text":"kept"}\n{"text":"x","time":"01/02/2024"}\n{"words":"x"}\n{"text":"tor',
  );
  const { status, stderr } = user.run(["memory", "import", file]);
  expect(status).toBe(1);
  expect(stderr).toMatch(/:2: time: expected a time such as[\s\S]*:3: text: [\s\S]*:4: not JSON/);
  expect(await user.sources()).toMatchObject([{ text: "kept" }]);
});

test("a binary file and a newer export are refused", () => {
  expect(() => read(Buffer.from([0x89, 0x50, 0, 0, 0, 0, 1, 2]))).toThrow("not a text file");
  expect(() => read('{"type":"ctxkit-memory","format":2}')).toThrow("newer ctxkit");
});
