import { gitLog } from "./git-log.ts";
import type { Reducer } from "./reducer.ts";

/** The first that recognises the output reduces it, so the strictest shapes come first. */
export const REDUCERS: readonly Reducer[] = [gitLog];
