// What the mod asks of `ctxkit mod claude-code`, as JSON on stdin, and what comes back on stdout.
// `setup` copies the mod and an upgrade replaces only the binary, so fields are added here, never changed.
import type { FoldPrices, FoldReason, ScheduleState } from "../../fold/schedule.ts";
import type { ApiMessage, Row } from "../../hosts/claude-code/fold/mod-api.ts";
import type { RowOrHandle } from "../../hosts/claude-code/fold/write-rows.ts";
import type { DistilOffer, DistilResult } from "../../memory/distil/distiller.ts";

export interface SessionIds {
  cwd: string;
  sessionId: string;
  transcriptPath: string;
}

export interface Questions {
  /** Asked once for each session and model. */
  start: { model: string };
  fold: {
    reason: FoldReason;
    isSubagent: boolean;
    caution: number;
    /** What the schedule counts on the fold to free. */
    expectedTokens: number;
    windowTokens: number;
    rows: readonly Row[];
    sent: readonly ApiMessage[];
  };
  /** The host would not start a compaction when asked, so no fold can happen. */
  refused: Record<never, never>;
  /** Whether a settled session waits to be distilled. These two are answered with folding off as well. */
  distil: Record<never, never>;
  distilled: DistilResult;
}

export interface FoldAnswer {
  rows: RowOrHandle[];
  loadedTools: string[];
  foldedPaths: string[];
  surplusTokens: number;
  /** The texts in which the context that hooks added earlier is still shown. */
  keptContext: string[];
}

/** The answer to each question. An answer is null when its feature is off, or has failed. */
export interface ModAnswers {
  start: {
    language: string;
    prices?: FoldPrices;
    schedule?: ScheduleState;
    lastModel?: string;
    toolsToLoad?: string[];
  };
  fold: FoldAnswer | { declined: string };
  distil: DistilOffer;
  distilled: { notice?: string };
  refused: Record<never, never>;
}

export type Question = { [Name in keyof Questions]: SessionIds & { ask: Name } & Questions[Name] }[keyof Questions];
