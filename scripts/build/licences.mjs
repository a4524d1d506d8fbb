import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dist, root } from "./layout.mjs";

const PACKAGE_FOLDER = /^.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** Writes our licence, and that of every package that one of `shippedFiles` belongs to. */
export function writeLicences(shippedFiles) {
  const folders = new Set(shippedFiles.flatMap((file) => file.match(PACKAGE_FOLDER) ?? []));
  const notices = [...folders].map(notice).sort();
  writeFileSync(join(dist, "THIRD-PARTY-LICENSES.txt"), `${notices.join(`\n\n${"-".repeat(80)}\n\n`)}\n`);
  copyFileSync(join(root, "LICENSE"), join(dist, "LICENSE"));
}
