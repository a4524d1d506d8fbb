// Makes dist/ a package of its own, and a plugin and a marketplace for every host.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { cp } from "node:fs/promises";
import { dirname, join } from "node:path";
import { dist, manifest, root } from "../layout.mjs";
import { loadModule } from "../load-module.mjs";

/** Fields of the source's manifest that would make a package manager build or install something. */
const SOURCE_ONLY = ["scripts", "devDependencies", "files"];

function builtManifest() {
  const fields = Object.entries(manifest).filter(([field]) => !SOURCE_ONLY.includes(field));
  const withoutDist = (_, value) => (typeof value === "string" ? value.replace(/^(\.\/)?dist\//, "$1") : value);
  return JSON.parse(JSON.stringify(Object.fromEntries(fields)), withoutDist);
}

export async function build() {
  const { name, version, description } = manifest;
  const { pluginFiles } = await loadModule("src/setup/plugins.ts");
  const files = { "package.json": builtManifest(), ...(await pluginFiles({ name, version, description })) };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dist, path)), { recursive: true });
    writeFileSync(join(dist, path), `${JSON.stringify(content, null, 2)}\n`);
  }
  if (existsSync(join(root, "README.md"))) await cp(join(root, "README.md"), join(dist, "README.md"));
  await cp(join(root, "skills"), join(dist, "skills"), { recursive: true });
  await cp(join(root, "src/setup/launcher"), join(dist, "launcher"), { recursive: true });
}
