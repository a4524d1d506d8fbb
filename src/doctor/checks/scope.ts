import { existsSync } from "node:fs";
import { codeOf } from "../../base/errors.ts";
import { tr } from "../../base/language.ts";
import { openMemory, placeOf } from "../../memory/open.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Finding, ok, warning } from "../finding.ts";

export async function checkScope(workspace: Workspace, session: string | undefined): Promise<Finding[]> {
  if (!workspace.config.features.memory) return [];
  if (!existsSync(workspace.storeFile("memory.db"))) return [ok("scope", tr("nothing is remembered yet", "尚无记忆"))];
  try {
    const { scope, jobs } = await openMemory(workspace).status({ place: placeOf(workspace, { session }) });
    const failing = jobs.filter(({ lastError }) => lastError);
    const fix = tr(
      "Check the model's endpoint, then run `ctxkit memory flush`.",
      "请检查模型端点，再运行 `ctxkit memory flush`。",
    );
    return [
      ok("scope", `${scope.id} (${scope.via})`),
      ...failing.map(({ name, lastError }) => warning("scope", `${name}: ${lastError}`, fix)),
    ];
  } catch (error) {
    if (codeOf(error)?.startsWith("STORE_")) return []; // The store's own check has reported it.
    throw error;
  }
}
