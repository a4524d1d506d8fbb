import { createRequire } from "node:module";
import { join } from "node:path";
import { compileFunction } from "node:vm";
import { build } from "rolldown";
import { buildConstants, dist, root } from "./layout.mjs";

/** The exports of one of the product's modules. Node 20 cannot import TypeScript, so it is bundled in memory. */
export async function loadModule(path) {
  const { output } = await build({
    input: join(root, path),
    platform: "node",
    resolve: { mainFields: ["module", "main"] },
    transform: { define: buildConstants(JSON.stringify(dist)) },
    write: false,
    output: { format: "cjs", codeSplitting: false },
  });
  const exports = {};
  compileFunction(output[0].code, ["exports", "require"])(exports, createRequire(import.meta.url));
  return exports;
}
