// Installs what is missing and builds, so that `npm start` and `npm test` work on a fresh clone.
// It reports on stderr, because stdout belongs to the command that follows.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const stamp = "node_modules/.ctxkit-lock-hash";
const lockHash = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lockHash) {
  execSync("npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error", { stdio: ["ignore", 2, 2] });
  writeFileSync(stamp, lockHash);
}
await import("./build.mjs");
