// The built-in compression profiles: as written, compiled to JSON for the hooks, and their schema.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { compileFunction } from "node:vm";
import { build as bundle } from "rolldown";
import { dist, root } from "../layout.mjs";

const sources = join(root, "profiles");

/** Node 20 cannot import TypeScript, so the product's own module is bundled in memory. */
async function loadModule(path) {
  const { output } = await bundle({
    input: join(root, path),
    platform: "node",
    external: ["yaml", "zod"],
    write: false,
    output: { format: "cjs" },
  });
  const exports = {};
  compileFunction(output[0].code, ["exports", "require"])(exports, createRequire(import.meta.url));
  return exports;
}

export async function build() {
  const { compileProfile } = await loadModule("src/compress/profiles/compile.ts");
  const files = readdirSync(sources).sort();
  const profiles = files
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => {
      const { profile, problem } = compileProfile(basename(file, ".yaml"), readFileSync(join(sources, file), "utf8"));
      if (problem) throw new Error(`profiles/${file}: ${problem}`);
      return profile;
    });
  mkdirSync(join(dist, "profiles"));
  for (const file of files) copyFileSync(join(sources, file), join(dist, "profiles", file));
  writeFileSync(join(dist, "profiles/compiled.json"), JSON.stringify(profiles));
}
