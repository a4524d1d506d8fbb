// Folding fails silently, so it leaves notes of how it last went: for `doctor`, and for the hooks that stand in for it.
import { asObject, asString, tryParseJson } from "../core/base/json.ts";
import type { HookState } from "../core/store/hook-state.ts";
import type { Caller } from "../hosts/api/hook-event.ts";

export interface FoldStatus {
  /** ISO 8601. */
  time: string;
  failure?: string | undefined;
}

const sessionKey = (topic: string, { host = "", sessionId = "" }: Caller): string[] => [topic, host, sessionId];

export function noteFoldStatus(hookState: HookState, caller: Caller, failure?: string): void {
  try {
    hookState.set(["last-fold-run", caller.host ?? ""], JSON.stringify({ time: new Date().toISOString(), failure }));
    if (failure) hookState.delete(sessionKey("folding-live", caller));
    else hookState.set(sessionKey("folding-live", caller), "");
  } catch {
    // An unwritable data folder must not cost the host its answer, and `doctor` reports that by itself.
  }
}

export function lastFoldStatus(hookState: HookState, host: string): FoldStatus | undefined {
  const { time, failure } = asObject(tryParseJson(hookState.get(["last-fold-run", host]) ?? ""));
  return typeof time === "string" ? { time, failure: asString(failure) } : undefined;
}

export function isFoldingLive(hookState: HookState, caller: Caller): boolean {
  return hookState.get(sessionKey("folding-live", caller)) !== undefined;
}

/** Notes the time if the caller's session is not folding, which only a hook can see when the host loads no mod. */
export function noteIfNotFolding(hookState: HookState, caller: Caller): void {
  if (!isFoldingLive(hookState, caller)) hookState.set(["not-folding", caller.host ?? ""], new Date().toISOString());
}

export function lastSeenNotFolding(hookState: HookState, host: string): string | undefined {
  return hookState.get(["not-folding", host]);
}

/** A host reports a fold to its hooks as a compaction. This lets them tell the two apart. */
export function noteJustFolded(hookState: HookState, caller: Caller): void {
  hookState.set(sessionKey("just-folded", caller), "");
  noteMeasureDue(hookState, caller, 0);
}

export function takeJustFolded(hookState: HookState, caller: Caller): boolean {
  const wasFolded = hookState.get(sessionKey("just-folded", caller)) !== undefined;
  if (wasFolded) hookState.delete(sessionKey("just-folded", caller));
  return wasFolded;
}

/** From this time on, a folded session's savings are to be measured at the end of a turn. */
export function noteMeasureDue(hookState: HookState, caller: Caller, time: number): void {
  hookState.set(sessionKey("fold-measure-due", caller), String(time));
}

export function hasFoldedSinceLastTurn(hookState: HookState, caller: Caller): boolean {
  return hookState.get(sessionKey("fold-measure-due", caller)) === "0";
}

export function isMeasureDue(hookState: HookState, caller: Caller): boolean {
  return Number(hookState.get(sessionKey("fold-measure-due", caller)) ?? Infinity) <= Date.now();
}

/** The status line has no time to open a store. */
export function noteFoldSaving(hookState: HookState, caller: Caller, usd: number): void {
  hookState.set(sessionKey("fold-saving", caller), String(usd));
}

export function lastFoldSaving(hookState: HookState, caller: Caller): number | undefined {
  return Number(hookState.get(sessionKey("fold-saving", caller))) || undefined;
}
