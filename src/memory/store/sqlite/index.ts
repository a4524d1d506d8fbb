import type { Database } from "../../../core/store/driver.ts";
import { explainStoreError } from "../../../core/store/failures.ts";
import { emptyLog } from "../../../core/store/log.ts";
import type { MemoryStore } from "../store.ts";
import { readHandoffs, writeHandoff } from "./handoffs.ts";
import { claimJob, readJob, releaseJob } from "./jobs.ts";
import { commit, erase, readHistory, readMemories, redact } from "./memories.ts";
import { addScope, bind, findBinding, listScopes, readScope, shareScope, shareSources, unbind } from "./scopes.ts";
import { nearest, postings, unembedded, writeVectors } from "./search.ts";
import { appendSources, readSources } from "./sources.ts";
import { Tables } from "./tables.ts";

/** The embedded store. `connection` is called for each operation, so its owner may close and reopen it. */
export function sqliteStore(connection: () => Database, file: string): MemoryStore {
  let tables: Tables | undefined;

  function operation<Arguments extends unknown[], Result>(
    query: (tables: Tables, ...args: Arguments) => Result,
  ): (...args: Arguments) => Promise<Result> {
    return async (...args) => {
      try {
        const db = connection();
        if (tables?.db !== db) tables = new Tables(db);
        return query(tables, ...args);
      } catch (error) {
        throw explainStoreError(error, file);
      }
    };
  }

  return {
    addScope: operation(addScope),
    readScope: operation(readScope),
    listScopes: operation(listScopes),
    shareScope: operation(shareScope),
    shareSources: operation(shareSources),
    findBinding: operation(findBinding),
    bind: operation(bind),
    unbind: operation(unbind),
    appendSources: operation(appendSources),
    readSources: operation(readSources),
    readMemories: operation(readMemories),
    readHistory: operation(readHistory),
    commit: operation(commit),
    erase: operation(erase),
    redact: operation(redact),
    // Freed pages are zeroed as they are freed, but the write-ahead log still holds their earlier images.
    compact: operation(({ db }) => emptyLog(db)),
    postings: operation(postings),
    unembedded: operation(unembedded),
    writeVectors: operation(writeVectors),
    nearest: operation(nearest),
    readJob: operation(readJob),
    claimJob: operation(claimJob),
    releaseJob: operation(releaseJob),
    writeHandoff: operation(writeHandoff),
    readHandoffs: operation(readHandoffs),
  };
}
