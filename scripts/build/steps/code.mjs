import { chmodSync } from "node:fs";
import { join } from "node:path";
import { bundleForNode } from "../bundle.mjs";
import { dist } from "../layout.mjs";

export async function build() {
  const modules = await bundleForNode({ "bin/ctxkit": "src/bin.ts" }, "lib");
  chmodSync(join(dist, "bin/ctxkit.cjs"), 0o755);
  return modules;
}
