// `npm run bench [-- NAME…]`: runs the benchmarks in this folder. Each exports `run()`, and uses a scratch home.
import { readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { cleanUp } from "../test/support/user.mjs";

const all = readdirSync(new URL(".", import.meta.url))
  .filter((file) => file.endsWith(".mjs") && !["run.mjs", "support.mjs"].includes(file))
  .map((file) => file.slice(0, -".mjs".length));
const names = process.argv.length > 2 ? process.argv.slice(2) : all;

console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}`);
for (const name of names) {
  console.log(`\n## ${name}\n\n| What | Measured | Target |\n|---|---|---|`);
  try {
    await (await import(`./${name}.mjs`)).run();
  } finally {
    await cleanUp();
  }
}
