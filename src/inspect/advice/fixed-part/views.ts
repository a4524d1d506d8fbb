// The fixed part as `advise --json` shows it. It holds only types.
import type { OwnerKind } from "../../../hosts/api/fixed-part.ts";

export interface OwnerView {
  kind: OwnerKind;
  /** Captured text. A plugin's row holds its skills, agents and servers. */
  name: string;
  /** Its size in the newest first request that held it. Zero once no project sends it any more. */
  tokens: number;
  /** Over every request that carried it, at list prices. Null if a price is unknown. */
  costUsd: number | null;
  /** In all projects. Null for what is never called, such as an instruction file. */
  uses: number | null;
  sessions: number;
}

/** A remedy that is a setting, on the evidence of all projects. */
export interface Cut {
  /** For `--apply` and `--undo`. */
  id: string;
  /** An owner's kind switches that owner off. `deferral` is of the server that `name` names. */
  kind: OwnerKind | "deferral" | "toolSearch" | "cacheLifetime" | "compactionLimit";
  name: string;
  scope: "everywhere" | "project";
  remedy: string;
  /** What it takes out of a first request. */
  tokens: number;
  /** What it would have saved over the period. Null if a price is unknown. */
  savedUsd: number | null;
  state: "ready" | "applied";
}

/** One host's, over the 30 days up to its newest session. */
export interface FixedPart {
  host: string;
  since: string;
  until: string;
  sessions: number;
  projects: number;
  /** The newest first request, this project's if it has one, without the prompt; and what the cuts should leave of it. */
  firstRequestTokens: number;
  predictedTokens: number;
  /** That project's first request before the cuts in force. Null until a session has begun on each side of them. */
  tokensBeforeCuts: number | null;
  /** The costliest first. */
  owners: OwnerView[];
  cuts: Cut[];
  /** Plugins and servers that were never used, but that only the user can judge or switch off. */
  unusedWithoutCut: string[];
  /** Sessions that could not be read. They may hold uses, so nothing is offered as unused while there are any. */
  problems: string[];
}
