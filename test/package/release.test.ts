import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { publint } from "publint";
import { expect, test } from "vitest";
import { checkout, newUser } from "../support/user.mjs";

test("the release's zip is a package that needs Node alone, and its sums are right", async () => {
  const user = newUser();
  const release = join(user.home, "release");
  const place = { env: user.env, cwd: user.project, encoding: "utf8" };
  execFileSync(process.execPath, [join(checkout, "scripts/package.mjs"), release], place);

  const sums = readFileSync(join(release, "SHA256SUMS"), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split("  "));
  const [tarball, zip] = sums.map(([, name]) => readFileSync(join(release, name)));
  expect([tarball, zip].map((bytes) => createHash("sha256").update(bytes).digest("hex"))).toEqual(
    sums.map(([sum]) => sum),
  );
  expect((await publint({ pack: { tarball: new Uint8Array(tarball).buffer }, level: "warning" })).messages).toEqual([]);

  for (const [path, bytes] of Object.entries(unzipSync(zip))) user.write(`~/我的 tools/${path}`, bytes);
  const folder = join(user.home, "我的 tools/ctxkit");
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  expect(Object.keys(manifest).filter((field) => /scripts|dependencies/i.test(field))).toEqual([]);
  for (const host of ["claude", "codex", "zcode"]) {
    expect(JSON.parse(readFileSync(join(folder, `.${host}-plugin/plugin.json`), "utf8")).version).toBe(
      manifest.version,
    );
  }
  expect(execFileSync(process.execPath, [join(folder, manifest.bin.ctxkit), "doctor"], place)).toContain("FTS5");
});
