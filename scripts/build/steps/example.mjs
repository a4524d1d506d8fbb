// The made-up session that ctxkit reports on when there is no real one, laid out as a Claude Code data folder.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { exampleFiles, PROJECT } from "../../example/story.mjs";
import { dist } from "../layout.mjs";

export function build() {
  for (const [path, rows] of Object.entries(exampleFiles())) {
    const file = join(dist, "example/projects", PROJECT.replaceAll("/", "-"), path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  }
}
