import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../../../src/core/store/driver.ts";
import { phrasesOf, replacePhrases } from "../../../src/core/text/phrases.ts";
import { prepareWork } from "../../../src/memory/handoff/work.ts";
import { openMemory, scopeSelectorOf } from "../../../src/memory/open.ts";
import { filesHolding } from "../../memory/support.ts";
import { connectMcp } from "../../support/mcp.mjs";
import { startSession } from "../../support/transcripts.ts";
import { newUser } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";
import { foldAway } from "../support.mjs";
import { afterCompaction, eventOf, found, GOAL, workedSession } from "./support.ts";

const FACT = "We always deploy to quokka.";
const HOUR_MS = 3_600_000;

/** Says it to the host, which records it, and to the hook, which captures it. */
function say(user, session, prompt) {
  session.prompt(prompt);
  user.hook("UserPromptSubmit", { ...eventOf(session), prompt });
  session.reply({ say: "Noted." });
  user.hook("Stop", eventOf(session));
}

function afterSaying(prompt) {
  const user = newUser();
  const session = workedSession(user, { time: Date.now() - HOUR_MS });
  say(user, session, prompt);
  return { user, session };
}

test("forgetting erases the words from stored conversations, their index and a waiting fresh start", () => {
  const { user, session } = afterSaying(`${FACT} Now cap the wombat fee.`);
  session.call("mcp__ctxkit__remember_memory", { text: FACT }, "Saved.");
  session.reply({ say: `I noted "${FACT}"` });
  user.out(["fresh"]);
  expect(found(user, "quokka")).toContain(FACT);
  const [{ id }] = user.json(["memory", "list"]);
  expect(user.out(["memory", "forget", id])).toContain(`ctxkit purge --session ${session.sessionId}`);
  expect([...filesHolding(user, "quokka"), ...filesHolding(user, "wombat")]).toEqual([]);

  expect(found(user, "Lisbon")).toContain("Sundays");
  const context = user.hook("SessionStart", { session_id: "next", source: "startup" }).additionalContext;
  expect(context).toContain(GOAL);
  expect(user.out(["retrieve", /ref:\w+/.exec(context)[0]])).toContain("## User\n[forgotten].");
});

test("forgetting erases the words from a fold's archive, and the record's reference keeps working", () => {
  const { user } = afterSaying(FACT);
  user.out(["memory", "add", "The wombat fee is nine yuan."]);
  const ref = foldAway(user, `Lisbon waives fees.\n${FACT}\nThe wombat fee is nine yuan.`);
  expect(user.out(["retrieve", ref, "--grep", "quokka"])).toContain(FACT);
  for (const { id } of user.json(["memory", "list"])) user.out(["memory", "forget", id]);
  expect([...filesHolding(user, "quokka"), ...filesHolding(user, "wombat")]).toEqual([]);
  expect(user.out(["retrieve", ref, "--lines", "1-20"])).toMatch(/Lisbon waives fees.*\[forgotten\]/s);
  expect(found(user, "Lisbon")).toContain("waives");
});

test.each([
  ["a sentence", FACT],
  ["Chinese", "归档机器叫quokka，别告诉别人"],
  ["one word", "quokka"],
  ["a prompt that the state cuts short", Array.from({ length: 200 }, (_, at) => `quokka${at}`).join(" ")],
])("a later compaction or fresh start does not bring back %s from the host's record", (_, prompt) => {
  const { user, session } = afterSaying(prompt);
  user.out(["memory", "forget", "s1"]);
  const state = afterCompaction(user, session);
  expect(state).toContain(GOAL);
  expect(state).not.toContain("quokka");
  user.out(["fresh"]);
  expect(found(user, "Lisbon")).toContain("Sundays");
  expect(filesHolding(user, "quokka")).toEqual([]);
});

test("another project's conversation loses a sentence, but not a mere word", () => {
  const { user, session } = afterSaying(FACT);
  say(user, session, "yes");
  const cwd = user.newProject("other");
  const other = startSession(user, { cwd });
  other.prompt("Is it so, yes or no?");
  other.call("mcp__ctxkit__search_memory", { query: "deploy" }, `[s1] user: ${FACT}`);
  user.hook("PreCompact", { ...eventOf(other), cwd });
  expect(user.json(["memory", "forget", "s1"]).conversations).toEqual([session.sessionId, other.sessionId]);
  user.out(["memory", "forget", "s2"]);
  expect(filesHolding(user, "quokka")).toEqual([]);
  expect(user.out(["search", "yes or no"], { cwd })).toContain("yes or no");
});

test("a session that begins afterwards may say the words again", () => {
  const { user } = afterSaying(FACT);
  user.out(["memory", "forget", "s1"]);
  const later = startSession(user, { time: Date.now() + 1000 });
  say(user, later, FACT);
  expect(afterCompaction(user, later)).toContain(`current request:\n- ${FACT}`);
});

test("a handoff that someone wrote loses the words and keeps the rest, and is named", async () => {
  const { user } = afterSaying(FACT);
  const mcp = await connectMcp(user);
  const { text } = await mcp.call("handoff_current_work", { objective: `Ship it. ${FACT}` });
  await mcp.call("commit_handoff", { draft_id: /draft_id "(\w+)"/.exec(text)[1] });
  expect(user.out(["memory", "forget", "s1"])).toContain("`ctxkit handoff forget main`");
  expect(user.out(["handoff", "show"])).toContain("Ship it. [forgotten].");
  expect(filesHolding(user, "quokka")).toEqual([]);
});

test("another prompt that quotes the words loses them and keeps the rest, but not for a mere word", () => {
  const user = newUser({ config: { memory: { extract: false } } });
  user.out(["memory", "add", FACT]);
  const prompts = [`${FACT} Why is the wombat slow?`, "yes", "Is the wombat slow, yes or no?"];
  for (const [at, prompt] of prompts.entries()) user.hook("UserPromptSubmit", { session_id: `s-${at}`, prompt });
  for (const id of [user.json(["memory", "list"])[0].id, "s2"]) user.out(["memory", "forget", id]);
  expect(filesHolding(user, "quokka")).toEqual([]);
  const recalled = user.out(["memory", "recall", "--budget", "8000", "wombat"]);
  for (const text of ["[forgotten]. Why is the wombat slow?", prompts[2]]) expect(recalled).toContain(text);
});

test("forgetting everyday words leaves them in other prompts, but a code goes", () => {
  const user = newUser({ config: { memory: { extract: false } } });
  const prompt = "Why does the test fail? 请提交代码再测试";
  user.hook("UserPromptSubmit", { session_id: "kept", prompt: `${prompt} quokka42` });
  user.hook("UserPromptSubmit", { prompt: "提交代码" });
  for (const text of ["test", "测试", "quokka42"]) user.out(["memory", "add", text]);
  for (const { id } of [{ id: "s2" }, ...user.json(["memory", "list"])]) user.out(["memory", "forget", id]);
  expect(user.json(["memory", "sources"]).map(({ text }) => text)).toEqual([`${prompt} [forgotten]`]);
});

test("forgetting overwrites the words in a repair's damaged copies, and nothing else there", () => {
  const long = `${FACT} SQLite format ${Array.from({ length: 900 }, (_, at) => `"Quokka${at}"`).join("\n")} 归档机器叫袋鼠`;
  const { user } = afterSaying(long);
  user.out(["memory", "add", "We always deploy on Tuesdays."]);
  user.out(["fresh"]);
  user.out(["memory", "flush"]);
  const [memoryCopy, contentCopy] = ["memory.db", "content.db"]
    .map((name) => join(user.dataFolder, name))
    .map((file) => user.write(`${file}.damaged-1`, readFileSync(file)));
  expect(filesHolding(user, "袋鼠")).toHaveLength(4);
  user.out(["memory", "forget", "s1"]);
  expect(["uokka", "归档", "袋鼠"].flatMap((word) => filesHolding(user, word))).toEqual([]);
  const copy = connect(memoryCopy);
  expect(JSON.stringify(copy.prepare("SELECT record FROM memory_versions").all())).toContain("deploy on Tuesdays");
  copy.close();
  expect(readFileSync(contentCopy, "utf8")).toContain("Lisbon");
  user.run(["purge", "--session", "mistyped"]);
  expect(existsSync(contentCopy)).toBe(true);
  user.out(["purge", "--project", "--yes"]);
  expect([memoryCopy, contentCopy].map(existsSync)).toEqual([true, false]);
});

test.each([
  ["Deploy to quokka.", 'say("ok\\ndeploy  TO `quokka`")', 'say("ok\\n#`")'],
  ["yes", "eyes, yes", "eyes, #"],
  ["deploy to quokka", "deploy to wombat", "deploy to wombat"],
  ["?!", "what?!", "what?!"],
])("the words of %j are found in %j", (said, text, left) => {
  expect(replacePhrases(text, phrasesOf(said), "#")).toBe(left);
});

test("the hashes of a phrase never change, since an earlier release has stored them", () => {
  expect(phrasesOf("Deploy to 归档 2")).toMatchInlineSnapshot(`
    [
      {
        "hash": "61e9543565cce772",
        "sieve": 190069536,
        "words": 5,
      },
    ]
  `);
});

test("forgetting blanks the words in handoff drafts, in any project that a personal memory reached", async () => {
  const user = newUser();
  user.out(["memory", "add", FACT, "--scope", "personal"]);
  const elsewhere = workspaceOf(user, user.newProject("other"));
  const place = scopeSelectorOf(elsewhere);
  const { draftId } = await prepareWork(elsewhere, place, { objective: `Ship it. ${FACT}` });
  user.out(["memory", "forget", user.json(["memory", "list"])[0].id]);
  expect(filesHolding(user, "quokka")).toEqual([]);
  expect((await openMemory(elsewhere).commitHandoff({ place, draftId })).content.objective).toBe(
    "Ship it. [forgotten].",
  );
});

test("forgetting does not claim to have erased what a reader still holds", () => {
  const user = newUser();
  user.out(["memory", "add", FACT]);
  const file = join(user.dataFolder, "memory.db");
  user.out(["memory", "flush"]);
  user.write(`${file}.damaged-1`, readFileSync(file));
  const [{ id }] = user.json(["memory", "list"]);
  const reader = connect(file);
  reader.exec("BEGIN; SELECT count(*) FROM memories");
  const { status, stdout, stderr } = user.run(["memory", "forget", id]);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toContain(`in ${file}-wal.`);
  reader.exec("COMMIT");
  user.out(["memory", "flush"]);
  expect(filesHolding(user, "quokka")).toEqual([]);
  reader.close();
});

test("a reader of stored conversations leaves only their log to flush", () => {
  const { user } = afterSaying(FACT);
  user.out(["fresh"]);
  const file = join(user.dataFolder, "content.db");
  const reader = connect(file);
  reader.exec("BEGIN; SELECT count(*) FROM originals");
  const { status, stderr } = user.run(["memory", "forget", "s1"]);
  expect(status).toBe(1);
  expect(stderr).toContain(`in ${file}-wal.`);
  expect(stderr).not.toContain("purge");
  reader.exec("COMMIT");
  user.out(["memory", "flush"]);
  expect(filesHolding(user, "quokka")).toEqual([]);
  reader.close();
});
