import { diagnostics } from "./diagnostics.ts";
import { diffstat } from "./diffstat.ts";
import { gitBranches } from "./git-branches.ts";
import { gitLog } from "./git-log.ts";
import { gitStatus } from "./git-status.ts";
import { goTestEvents } from "./go-test-events.ts";
import { grep } from "./grep.ts";
import { json, xml } from "./json.ts";
import { jsonLines } from "./json-lines.ts";
import { listing } from "./listing.ts";
import { log } from "./log.ts";
import { metrics } from "./metrics.ts";
import { paths } from "./paths.ts";
import type { Reducer } from "./reducer.ts";
import { snapshot } from "./snapshot.ts";
import { table } from "./table.ts";
import { tests } from "./tests.ts";
import { text } from "./text.ts";
import { tree } from "./tree.ts";

/** The first that recognises the output reduces it, so the strictest shapes come first. */
export const REDUCERS: readonly Reducer[] = [
  gitLog,
  gitStatus,
  gitBranches,
  diffstat,
  snapshot,
  grep,
  listing,
  paths,
  goTestEvents,
  jsonLines,
  tree,
  json,
  xml,
  metrics,
  table,
  tests,
  diagnostics,
  log,
  text,
];
