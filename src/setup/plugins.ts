// The build calls this: see scripts/build/steps/package.mjs.
import type { JsonObject } from "../base/json.ts";
import type { PluginFacts } from "../hosts/settings/host-settings.ts";
import { loadTargets } from "./targets.ts";

/** The manifests that make the self-contained folder a plugin and a marketplace for every host, by path. */
export async function pluginFiles(about: PluginFacts): Promise<Record<string, JsonObject>> {
  return Object.assign({}, ...(await loadTargets()).map(({ settings }) => settings.pluginFiles?.(about)));
}
