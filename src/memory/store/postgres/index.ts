import { batched } from "../batched.ts";
import type { MemoryStore } from "../store.ts";
import { compact } from "./compact.ts";
import type { Postgres, Sql } from "./database.ts";
import { readHandoffs, writeHandoff } from "./handoffs.ts";
import { claimJob, readJob, releaseJob } from "./jobs.ts";
import { commit, erase, readHistory, readMemories, redact } from "./memories.ts";
import { addScope, bind, findBinding, listScopes, readScopes, shareScope, shareSources, unbind } from "./scopes.ts";
import { type Comparison, nearest, type PostingsQuery, postings, unembedded, writeVectors } from "./search.ts";
import { appendSources, readSources } from "./sources.ts";

type Runner = <Arguments extends unknown[], Result>(
  query: (sql: Sql, ...args: Arguments) => Promise<Result>,
) => (...args: Arguments) => Promise<Result>;

/** The store that replicas share, on a database that has had `MEMORY_MIGRATIONS`. */
export function postgresStore(database: Postgres, comparison: Comparison): MemoryStore {
  const statement: Runner =
    (query) =>
    (...args) =>
      query(database.sql, ...args);
  const transaction: Runner =
    (query) =>
    (...args) =>
      database.atomically((sql) => query(sql, ...args));
  const readPostings = batched<PostingsQuery, number[][]>(statement(postings));

  return {
    addScope: statement(addScope),
    readScope: batched(statement(readScopes)),
    listScopes: statement(listScopes),
    shareScope: statement(shareScope),
    shareSources: statement(shareSources),
    findBinding: statement(findBinding),
    bind: statement(bind),
    unbind: statement(unbind),
    appendSources: transaction(appendSources),
    readSources: statement(readSources),
    readMemories: statement(readMemories),
    readHistory: statement(readHistory),
    commit: transaction(commit),
    erase: transaction(erase),
    redact: transaction(redact),
    compact: () => compact(database),
    postings: (collection, terms, limit) => readPostings({ ...collection, terms, limit }),
    unembedded: statement(unembedded),
    writeVectors: transaction(writeVectors),
    nearest: (...args) => nearest(database.sql, comparison, ...args),
    readJob: statement(readJob),
    claimJob: statement(claimJob),
    releaseJob: statement(releaseJob),
    writeHandoff: transaction(writeHandoff),
    readHandoffs: statement(readHandoffs),
  };
}
