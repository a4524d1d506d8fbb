// The built-in compression profiles: as written, compiled to JSON for the hooks, and their schema.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { dist, root } from "../layout.mjs";
import { loadModule } from "../load-module.mjs";

const sources = join(root, "profiles");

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
