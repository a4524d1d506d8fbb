import type { Rule } from "../profiles/schema.ts";

/** Output to reduce, without colours and redrawn lines. */
export interface Source {
  text: string;
  lines: readonly string[];
  /** By the exit code or the error flag. False also when that is unknown. */
  hasFailed: boolean;
  isNoisy: boolean;
  rule: Rule;
}

export interface Digest {
  lines: string[];
  /** For the marker, such as "300 passing tests hidden". */
  hidden: string;
  /** Everything that was asked for is still there, so the default size limit must not cut it. */
  isWhole?: boolean;
}

export interface Reducer {
  name: string;
  /** It keeps every one of up to `MAX_ASKED_LINES` items, so it may be used on a search. */
  regroups?: boolean;
  /** Undefined when the output is not of this reducer's shape. */
  reduce(source: Source): Digest | undefined;
}

/** Up to this many hits or names are what the agent asked to see. More are a scan. */
export const MAX_ASKED_LINES = 200;
