// Makes dist/, the self-contained folder that every kind of install uses. Each file in build/steps adds one part.
// Copy and remove with node:fs/promises: on Windows, `cpSync` and `rmSync` fail on Chinese paths in Node 22 and 24.
import { mkdirSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dist } from "./build/layout.mjs";
import { writeLicences } from "./build/licences.mjs";

await rm(dist, { recursive: true, force: true });
mkdirSync(dist);

const steps = new URL("build/steps/", import.meta.url);
const shippedFiles = await Promise.all(
  readdirSync(steps).map(async (name) => (await import(new URL(name, steps))).build()),
);
// A step returns the paths of the files it bundled or copied, which tells us whose licences to ship.
writeLicences(shippedFiles.flatMap((files) => files ?? []));
