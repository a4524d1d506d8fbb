// Hooks fail silently, so they leave a note of how their last run went, for `doctor` to read.
import type { HostId } from "../base/host-id.ts";
import { asObject, asString, tryParseJson } from "../base/json.ts";
import type { Marks } from "../store/marks.ts";

export interface HookRun {
  /** ISO 8601. */
  time: string;
  failure?: string;
}

export function noteHookRun(marks: Marks, host: HostId, failure?: string): void {
  try {
    marks.set(["last-hook-run", host], JSON.stringify({ time: new Date().toISOString(), failure }));
  } catch {
    // An unwritable data folder must not cost the host its answer, and `doctor` reports that by itself.
  }
}

export function lastHookRun(marks: Marks, host: HostId): HookRun | undefined {
  const { time, failure } = asObject(tryParseJson(marks.get(["last-hook-run", host]) ?? ""));
  return typeof time === "string" ? { time, failure: asString(failure) } : undefined;
}
