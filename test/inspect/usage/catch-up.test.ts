import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../../src/core/store/driver.ts";
import { STORES } from "../../../src/core/store/stores.ts";
import { openLines } from "../../../src/hosts/sessions/zstd-lines.ts";
import { usageFor } from "../../../src/inspect/usage/usage.ts";
import { foldedSession } from "../../fold/sessions.ts";
import { header, idAt, rolloutPath, stamped, turn, writeRollout } from "../../hosts/sessions/codex-fixture.ts";
import { jsonLines, zstdFrame } from "../../hosts/sessions/reading.ts";
import { startSession } from "../../support/transcripts.ts";
import { checkout, newUser } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";

const FOLDERS = { "claude-code": ".claude", codex: ".codex", dsh: ".dsh", pi: ".pi/agent" };

async function reportOf(user, query) {
  const usage = await usageFor(workspaceOf(user), query);
  expect(usage.problems).toEqual([]);
  return usage.report("model");
}

/** A folder named with `--root` is read from its start, and nothing of it is kept. */
const freshReportOf = (user, host) => reportOf(user, { host, root: join(user.home, FOLDERS[host]) });

/** A compressed log gets frames that only store their lines, so that a test can alter those. */
function contentOf(path) {
  if (!path.endsWith(".zstd")) return readFileSync(path);
  const frames = [];
  openLines(path).readNew((record) => frames.push(zstdFrame(jsonLines([record]))));
  return Buffer.concat(frames);
}

/** The real host's logs, in the user's home, each with its whole content. */
function placeRecording(user, host) {
  const folder = join(user.home, FOLDERS[host]);
  cpSync(join(checkout, "test/fixtures/recordings", host, "late-fees"), folder, { recursive: true });
  const names = readdirSync(folder, { recursive: true }).filter((name) => /\.jsonl(\.zstd)?$/.test(name));
  return names.map((name) => ({ path: join(folder, name), whole: contentOf(join(folder, name)) }));
}

describe.each(Object.keys(FOLDERS))("a session of %s", (host) => {
  test("that is counted as it grows, torn lines and all, has the figures of a fresh read", async () => {
    const user = newUser();
    const logs = placeRecording(user, host);
    const steps = 12;
    for (let step = 3; step <= steps; step++) {
      for (const { path, whole } of logs) writeFileSync(path, whole.subarray(0, (whole.length * step) / steps));
      await reportOf(user);
    }
    const fresh = await freshReportOf(user, host);
    expect(fresh.total.requests).toBeGreaterThan(3);
    expect(await reportOf(user)).toEqual(fresh);
  });

  test("is not read again before the place where the last count stopped", async () => {
    const user = newUser();
    const logs = placeRecording(user, host);
    const fresh = await freshReportOf(user, host);
    for (const { path, whole } of logs) writeFileSync(path, whole.subarray(0, whole.length - 1));
    await reportOf(user);
    for (const { path, whole } of logs) {
      // Other figures of the same length would be other calls, if they were read.
      const [read, rest] = [whole.toString("latin1", 0, whole.length >> 1), whole.subarray(whole.length >> 1)];
      const altered = read.replace(/("input(?:_tokens|Tokens)?":)\d/g, "$19").replaceAll('"msg_', '"msh_');
      writeFileSync(path, Buffer.concat([Buffer.from(altered, "latin1"), rest]));
    }
    expect(await reportOf(user)).toEqual(fresh);
    expect(await freshReportOf(user, host)).not.toEqual(fresh);
  });
});

describe("Codex", () => {
  const [ID, FORK] = [idAt(1), idAt(10)];
  const requestsOf = async (user) => (await reportOf(user)).total.requests;

  test("a thread that is archived and compressed, and then restored, counts once", async () => {
    const user = newUser();
    const rows = [header(ID), ...turn(2, "one", 10), ...turn(3, "two", 20)];
    const path = writeRollout(user, ID, rows.slice(0, 7));
    expect(await requestsOf(user)).toBe(1);
    rmSync(path);
    const archived = `~/.codex/archived_sessions/${path.slice(path.lastIndexOf("rollout-"))}.zst`;
    user.write(archived, zstdFrame(jsonLines(stamped(rows))));
    expect(await requestsOf(user)).toBe(2);
    writeRollout(user, ID, rows);
    expect(await requestsOf(user)).toBe(2);
  });

  test("subagents that send requests of one size at one moment all count", async () => {
    const user = newUser();
    const write = (id, fields, ...more) =>
      writeRollout(user, id, [header(id, fields), ...turn(20, "Go.", 10), ...more]);
    write(ID, {});
    for (const id of [idAt(2), idAt(3)]) write(id, { parent_thread_id: ID });
    expect(await requestsOf(user)).toBe(3);
    write(ID, {}, ...turn(21, "More.", 20));
    write(idAt(3), { parent_thread_id: ID }, ...turn(21, "More.", 20));
    expect(await requestsOf(user)).toBe(5);
  });

  test("a store of version 1 keeps its totals, and counts a fork that has grown since only once", async () => {
    const user = newUser();
    const rows = [header(FORK, { forked_from_id: ID }), header(ID), ...turn(2, "copied", 5), ...turn(11, "own", 10)];
    const repliedAt = Date.parse(stamped(rows).at(-3).timestamp);
    const usage = { inputTokens: 10, outputTokens: 5, cacheReadTokens: 0 };
    const calls = [[`${repliedAt} gpt-5 10 0`, { model: "gpt-5", time: repliedAt, usage, conversation: "" }]];
    mkdirSync(user.dataFolder, { recursive: true });
    const db = connect(join(user.dataFolder, "usage.db"));
    db.exec(`${STORES["usage.db"][0]} PRAGMA user_version = 1`);
    db.prepare("INSERT INTO sessions VALUES (1, 'codex', ?, '/work/shop', 'older', ?)").run(
      FORK,
      JSON.stringify(calls),
    );
    db.prepare("INSERT INTO records VALUES (1, ?, 'older', NULL)").run(rolloutPath(FORK).replace("~", user.home));
    db.close();
    expect((await reportOf(user)).total).toMatchObject({ requests: 1, inputTokens: 10 });
    writeRollout(user, FORK, [...rows, ...turn(12, "more", 20)]);
    expect((await reportOf(user)).total).toMatchObject({ requests: 2, inputTokens: 30 });
  });
});

test("what folds saved is measured again once it is ten minutes old, while the bill is always current", async () => {
  const user = newUser();
  const session = foldedSession(user);
  const before = await reportOf(user);
  session.reply({ say: "More." });
  expect(await reportOf(user)).toMatchObject({
    savedUsd: before.savedUsd,
    total: { requests: before.total.requests + 1 },
  });
  vi.setSystemTime(Date.now() + 11 * 60_000);
  onTestFinished(() => vi.useRealTimers());
  expect((await reportOf(user)).savedUsd).toBeGreaterThan(before.savedUsd);
});

test("kept prices give way to the catalogue for a new model, and for a day after a change of price", async () => {
  const user = newUser();
  const session = startSession(user, { model: "o3", time: Date.UTC(2025, 4, 1) });
  const costOfReply = async () => {
    const before = (await reportOf(user)).total.costUsd;
    session.row("assistant", {
      message: { id: `${session.time}`, model: session.model, usage: { input_tokens: 1e6 } },
    });
    return (await reportOf(user)).total.costUsd - before;
  };
  expect([await costOfReply(), await costOfReply()]).toEqual([10, 10]);
  session.time = Date.UTC(2025, 6, 1);
  expect(await costOfReply()).toBe(2);
  session.model = "claude-haiku-4-5";
  expect(await costOfReply()).toBe(1);
});
