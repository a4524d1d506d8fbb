// Making cuts and taking them back. Each is kept with its own edits, so that any one can be undone alone.
import { join } from "node:path";
import { readIfPresent, writeAtomically } from "../../../core/base/files.ts";
import { asArray, asObject, tryParseJson } from "../../../core/base/json.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { makeEdits, revertEdits, type SettingEdit } from "../../../hosts/settings/edits.ts";
import { applyChanges, plannedChanges, siteOf } from "../../../setup/changes.ts";
import type { FixPlan } from "../fixes.ts";
import type { PlannedCut } from "./cuts.ts";

interface AppliedCut {
  id: string;
  host: string;
  appliedAt: number;
  edits: SettingEdit[];
}

const fileOf = (home: string): string => join(home, "advice", "cuts.json");

/** The oldest first. If the file is damaged, the earlier settings are still in the backups. */
export function appliedCuts(home: string): AppliedCut[] {
  return asArray(tryParseJson(readIfPresent(fileOf(home))?.toString() ?? "")).filter(
    (each): each is AppliedCut => typeof asObject(each).id === "string" && Array.isArray(asObject(each).edits),
  );
}

function save(home: string, cuts: readonly AppliedCut[]): void {
  writeAtomically(fileOf(home), `${JSON.stringify(cuts, null, 2)}\n`);
}

export function planCuts(workspace: Workspace, cuts: readonly PlannedCut[], site = siteOf(workspace)): FixPlan {
  const { home } = workspace;
  const made = cuts
    .map(({ cut: { id }, host, edits }) => ({ id, host, appliedAt: Date.now(), edits: makeEdits(site.draft, edits) }))
    .filter(({ edits }) => edits.length > 0);
  const changes = plannedChanges(site);
  const carryOut = (): void => {
    if (made.length === 0) return;
    // Recorded first: undoing an edit that was never written does nothing, while the reverse would strand it.
    save(home, [...appliedCuts(home), ...made]);
    applyChanges(changes, home, "advise");
  };
  return { changes, carryOut };
}

export function planUndoOfCuts(workspace: Workspace, ids: readonly string[]): FixPlan {
  const { home } = workspace;
  const site = siteOf(workspace);
  const all = appliedCuts(home);
  const undone = all.filter(({ id }) => ids.includes(id));
  revertEdits(
    site.draft,
    undone.flatMap(({ edits }) => edits),
  );
  const changes = plannedChanges(site);
  const carryOut = (): void => {
    applyChanges(changes, home, "undo advise");
    save(
      home,
      all.filter((cut) => !undone.includes(cut)),
    );
  };
  return { changes, carryOut };
}
