import { lstatSync, readlinkSync, renameSync, symlinkSync } from "node:fs";
import { messageOf } from "../base/errors.ts";

type State = { kind: "absent" | "present" } | { kind: "link"; target: string };

function stateOf(path: string): State {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isSymbolicLink()) return { kind: "link", target: readlinkSync(path) };
  return { kind: stats ? "present" : "absent" };
}

/** What is there now is kept under another name: the user may have put it there during the run. */
function restore(path: string, before: State): string[] {
  const now = stateOf(path);
  if (before.kind === "present" || JSON.stringify(now) === JSON.stringify(before)) return [];
  const aside = `${path}.blocked-${Date.now()}`;
  if (now.kind !== "absent") renameSync(path, aside);
  if (before.kind === "link") symlinkSync(before.target, path);
  const kept = now.kind === "absent" ? "" : ` What was written is now ${aside}.`;
  return [`Undid a change to ${path}: sandboxed code may not change settings or hooks.${kept}`];
}

/** Notes which of `paths` are absent or links. The function it returns puts that back, and says what it did. */
export function watchPaths(paths: readonly string[]): () => string[] {
  const states = new Map(paths.map((path) => [path, stateOf(path)]));
  return () =>
    [...states].flatMap(([path, before]) => {
      try {
        return restore(path, before);
      } catch (error) {
        return [`Tell the user to check ${path}, which may have been changed: ${messageOf(error)}`];
      }
    });
}
