// What `usage --json` prints, and the panel shows. Money is US dollars at list prices.

export const GROUPINGS = ["day", "week", "month", "project", "branch", "model", "host", "session", "block"] as const;
export type Grouping = (typeof GROUPINGS)[number];

export const SESSION_ORDERS = ["cost", "tokens", "updated"] as const;
export type SessionOrder = (typeof SESSION_ORDERS)[number];

export const CAUSES = ["history", "fixed", "rewrites", "newContent", "output"] as const;
export type Cause = (typeof CAUSES)[number];

export interface UsageFigures {
  requests: number;
  /** Cache reads and writes included. */
  inputTokens: number;
  /** As the host recorded it. */
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  /** An estimate of the output that the host left out. It is in `costUsd`, which is then an estimate too. */
  unrecordedOutputTokens: number;
  /** Of the requests whose price is known; null if there are requests and none has one. */
  costUsd: number | null;
  unpricedRequests: number;
  sessions: number;
}

export interface UsageGroup extends UsageFigures {
  /**
   * A local date (a week's Monday), a month, a project's folder, a name or a session's id. A branch is
   * `project:branch`, and a block is its local start and its host. Empty where the host recorded none.
   */
  key: string;
  /** Null unless all of the group's requests share one. */
  host: string | null;
  project: string | null;
  /** ISO times of its first and last request. */
  firstAt: string;
  lastAt: string;
  causes: Record<Cause, number>;
  /** What folds have saved, and an estimate of what they would have in the sessions that had none. */
  savedUsd: number;
  wouldSaveUsd: number;
}

/** What can be done about one cause. A figure is an estimate, and null where ctxkit has none. */
export interface Saving {
  savedUsd: number | null;
  /** Tokens of tool output that were kept out of the context. */
  savedTokens: number | null;
  wouldSaveUsd: number | null;
  /** `wouldSaveUsd` is the most that could be saved, and not a forecast. */
  isCeiling: boolean;
  command: string;
}

export interface UsageSummary {
  total: UsageFigures;
  /** They add up to `total.costUsd`. */
  causes: Record<Cause, number>;
  savings: Record<Cause, Saving>;
  /** What folds have saved, and would have, net of ctxkit's own cost. Either can be negative. */
  savedUsd: number;
  wouldSaveUsd: number;
  /** What a lower compaction limit would have saved of the history, in hosts that cannot fold. `advise` sets it. */
  compactionWouldSaveUsd: number;
  unpricedModels: string[];
}

export interface UsageReport extends UsageSummary {
  /** The first and last local date that was asked for. */
  since: string | null;
  until: string | null;
  timeZone: string;
  by: Grouping;
  /** Periods oldest first; anything else costliest first. */
  groups: UsageGroup[];
}
