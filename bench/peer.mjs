// ctxkit beside context-mode, which is no dependency of ours. Install it anywhere else, and name its folder:
//   npm install --ignore-scripts --prefix /tmp/peer context-mode
//   CTXKIT_BENCH_PEER=/tmp/peer/node_modules/context-mode npm run bench -- peer
import { spawnSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { findProgram } from "../test/support/needs.mjs";
import { onCleanUp } from "../test/support/user.mjs";
import { report } from "./support.mjs";

function obstacle(peer) {
  if (!peer) return "set CTXKIT_BENCH_PEER to the folder of an installed context-mode";
  if (Number.parseInt(process.versions.node, 10) < 24) return "without its native module, context-mode needs Node 24";
  return findProgram("bwrap") ? undefined : "it needs bubblewrap";
}

/** The peer looks for updates and repairs its own install. So the whole comparison runs offline and read-only. */
export function run() {
  const peer = process.env.CTXKIT_BENCH_PEER;
  const reason = obstacle(peer);
  if (reason) return report("Beside context-mode", `not run: ${reason}`);

  const scratch = mkdtempSync(join(realpathSync(tmpdir()), "ctxkit-peer-"));
  onCleanUp(() => rmSync(scratch, { recursive: true, force: true }));
  const mounts = ["--ro-bind", "/", "/", "--dev", "/dev", "--bind", scratch, scratch];
  const compare = [process.execPath, fileURLToPath(new URL("peer/compare.mjs", import.meta.url)), realpathSync(peer)];
  const { status } = spawnSync(findProgram("bwrap"), [...mounts, "--unshare-net", "--die-with-parent", ...compare], {
    env: { PATH: process.env.PATH, HOME: scratch, TMPDIR: scratch },
    stdio: "inherit",
  });
  if (status !== 0) throw new Error("The comparison with context-mode failed.");
}
