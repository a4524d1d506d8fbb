// Makes release/ from dist/: the self-contained folder, its zip, the npm tarball, and their SHA-256 sums.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { join, relative, resolve } from "node:path";
import { zipSync } from "fflate";
import { dist, manifest, root } from "./build/layout.mjs";

const { name, version } = manifest;
const release = resolve(process.argv[2] ?? join(root, "release"));
const folder = join(release, name);
const archives = [`${name}-${version}.tgz`, `${name}-${version}.zip`];

/** A fixed date, so that one build always gives one zip. */
const ZIP_DATE = new Date(2000, 0, 1);
const MADE_ON_UNIX = 3;

function zipOf(top) {
  const files = readdirSync(top, { recursive: true }).map((path) => join(top, path));
  const entries = files
    .filter((file) => statSync(file).isFile())
    .sort()
    .map((file) => {
      const mode = statSync(file).mode & 0o100 ? 0o755 : 0o644;
      const path = `${name}/${relative(top, file).replaceAll("\\", "/")}`;
      return [path, [readFileSync(file), { os: MADE_ON_UNIX, attrs: mode << 16 }]];
    });
  return zipSync(Object.fromEntries(entries), { mtime: ZIP_DATE });
}

function sumLine(file) {
  const sum = createHash("sha256").update(readFileSync(join(release, file)));
  return `${sum.digest("hex")}  ${file}\n`;
}

await rm(folder, { recursive: true, force: true });
await cp(dist, folder, { recursive: true });
writeFileSync(join(release, `${name}-${version}.zip`), zipOf(folder));
execSync(`npm pack ./${name} --offline --no-update-notifier --loglevel=error`, {
  cwd: release,
  stdio: ["ignore", "ignore", 2],
});
writeFileSync(join(release, "SHA256SUMS"), archives.map(sumLine).join(""));
console.log([name, ...archives, "SHA256SUMS"].map((file) => join(release, file)).join("\n"));
