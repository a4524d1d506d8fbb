// Confinement on Linux. sandbox-runtime is not used for it: that keeps one policy per process, tied to the process's
// working folder, and the placeholders that it mounts make `git add -A` fail.
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { Server } from "node:net";
import { join } from "node:path";
import { builtFile } from "../../base/build.ts";
import type { Launch, LaunchRequest } from "../launch.ts";
import { mountArguments } from "./mounts.ts";
import { unixSocketFilter } from "./seccomp.ts";

export interface Bubblewrap {
  kind: "bubblewrap";
  program: string;
  /** Some containers forbid a new /proc. Code then gets an empty one, since ours would show our environment. */
  canMountProc: boolean;
}

/** The sandbox has a network of its own, so no other program can have this port. */
const PROXY_PORT = 3128;
const PROBE_TIMEOUT_MS = 30_000;

function isolation({ canMountProc }: Bubblewrap): string[] {
  // There is no --new-session: the child is spawned into a session of its own, and one signal must reach all of it.
  const namespaces = ["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"];
  return [...namespaces, "--dev", "/dev", canMountProc ? "--proc" : "--tmpfs", "/proc"];
}

/** bubblewrap's own complaint, or undefined if it works. */
function tryOut(bubblewrap: Bubblewrap): Promise<string | undefined> {
  const args = ["--ro-bind", "/", "/", ...isolation(bubblewrap), "/bin/sh", "-c", ":"];
  return new Promise((resolve, reject) => {
    execFile(bubblewrap.program, args, { env: {}, cwd: "/", timeout: PROBE_TIMEOUT_MS }, (error, _, stderr) => {
      // A busy machine is no reason to run code unconfined.
      if (error && typeof error.code !== "number") reject(error);
      else resolve(error ? stderr.trim().split("\n")[0] : undefined);
    });
  });
}

/** How `program` can be used here, or why it cannot. */
export async function probeBubblewrap(program: string): Promise<Bubblewrap | string> {
  const usual: Bubblewrap = { kind: "bubblewrap", program, canMountProc: true };
  if ((await tryOut(usual)) === undefined) return usual;
  const inContainer = { ...usual, canMountProc: false };
  return (await tryOut(inContainer)) ?? inContainer;
}

export function launchInBubblewrap(bubblewrap: Bubblewrap, request: LaunchRequest): Launch {
  const { cwd, zones, network, lease } = request;
  const filter = request.allowUnixSockets ? undefined : unixSocketFilter();
  const filterFile = join(lease.folder, "seccomp");
  if (filter) writeFileSync(filterFile, filter);
  const filterStdio = filter ? { file: filterFile } : "ignore";
  const start = [
    ...[bubblewrap.program, ...mountArguments(zones, lease), ...isolation(bubblewrap), "--chdir", cwd],
    ...(network === "open" ? ["--share-net"] : []),
    ...(filter ? ["--seccomp", "3"] : []),
    "--",
  ];
  if (typeof network === "string")
    return { argv: [...start, ...request.argv], env: request.env, extraStdio: [filterStdio] };

  // A helper opens a port inside the sandbox and hands us its socket, over a channel that the code never gets.
  const script = `"$1" "$2" ${PROXY_PORT} || exit; shift 2; unset NODE_CHANNEL_FD NODE_CHANNEL_SERIALIZATION_MODE; exec "$@" 4<&-`;
  return {
    argv: [
      ...start,
      "/bin/sh",
      "-c",
      script,
      "sh",
      process.execPath,
      builtFile("sandbox", "open-port.cjs"),
      ...request.argv,
    ],
    env: network.variables(request.env, PROXY_PORT),
    extraStdio: [filterStdio, "ipc"],
    onSpawn: (child) =>
      child.once("message", (_, listener) => {
        if (listener instanceof Server) network.serve(listener);
        if (child.connected) child.disconnect();
      }),
  };
}
