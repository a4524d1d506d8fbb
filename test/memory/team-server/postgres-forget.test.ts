import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, test } from "vitest";
import { callerOf } from "../../package/compatibility/fill-server.mjs";
import { needsPostgres, query, startPostgres } from "./postgres.mjs";
import { newOperator } from "./support.mjs";

const FACT = "We always deploy to quokka.";
const LISTS = { done: [], remaining: [], blockers: [], checks: [], nextSteps: [], evidence: [], complete: false };

test.runIf(needsPostgres())("forgetting clears PostgreSQL's files of the text, or says that it could not", async () => {
  const cluster = await startPostgres();
  const database = await cluster.newDatabase();
  const operator = newOperator({ database });
  const ann = callerOf(await operator.serve(), operator.tokens("create", "ann"));
  async function filesHolding(word) {
    const [{ oid }] = await query(database, "SELECT oid FROM pg_database WHERE datname = current_database()");
    await query(database, "CHECKPOINT");
    const folder = join(cluster.tablesFolder, String(oid));
    return readdirSync(folder).filter((name) => readFileSync(join(folder, name)).includes(word));
  }

  await ann("bindScope", { key: "repository:git.example.com/city/library", scopeId: "library", create: true });
  const { id } = (await ann("remember", { text: FACT, origin: "user" })).memory;
  const texts = [`${FACT} Why is the wombat slow?`, "Is the numbat slow?"];
  await ann("capture", { sources: texts.map((text, at) => ({ key: `k${at}`, text, session: "a" })) });
  const content = { ...LISTS, objective: `Ship it. ${FACT}` };
  await ann("commitHandoff", { draftId: (await ann("prepareHandoff", { line: "main", content })).draftId });
  await ann("flush", {});
  await query(database, "ANALYZE ctxkit.sources, ctxkit.memories, ctxkit.memory_versions, ctxkit.handoffs");
  expect(await filesHolding("quokka")).not.toEqual([]);

  expect(await ann("forget", { id })).toMatchObject({ quotedBy: ["main"], remains: false });
  expect(await filesHolding("quokka")).toEqual([]);
  expect(await ann("listHandoffs")).toMatchObject([{ content: { objective: "Ship it. [forgotten]." } }]);
  expect((await ann("search", { query: "numbat", maxBytes: 8000 })).context).toContain("numbat slow");

  const backup = new pg.Client(database);
  await backup.connect();
  await backup.query("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
  expect(await ann("forget", { id: "s2" })).toMatchObject({ remains: true });
  await backup.end();
  expect(await ann("forget", { handoffLine: "main" })).toMatchObject({ remains: false });
  expect([...(await filesHolding("numbat")), ...(await filesHolding("Ship it"))]).toEqual([]);
});
