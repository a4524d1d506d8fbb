// What each kind of confinement is given, and what it gives back.
import type { ChildProcess } from "node:child_process";
import type { Environment } from "../../core/base/environment.ts";
import type { SandboxLease } from "./lease.ts";
import type { DomainProxy } from "./proxy.ts";
import type { Link, Zone } from "./zones.ts";

export interface LaunchRequest {
  argv: string[];
  cwd: string;
  env: Environment;
  zones: readonly Zone[];
  links: readonly Link[];
  /** Names that may not be created or replaced, for a confinement that can forbid a name. */
  watched: readonly string[];
  network: "closed" | "open" | DomainProxy;
  allowUnixSockets: boolean;
  lease: SandboxLease;
}

export interface Launch {
  argv: string[];
  env: Environment;
  /** The child's descriptors from 3 on. A string is a file to open for reading. */
  extraStdio?: ({ file: string } | "ipc" | "pipe" | "ignore")[];
  onSpawn?(child: ChildProcess): void;
}

/**
 * Ends the child's process group when ctxkit dies, even by SIGKILL: the watcher's read returns when our end of
 * descriptor 3 closes. bubblewrap does this by itself.
 */
export function killedWithParent(launch: Launch, platform = process.platform): Launch {
  if (platform === "win32") return launch;
  const script = '( (read -r _ <&3; kill -9 0) >/dev/null 2>&1 & ); exec "$@" 3<&-';
  return { ...launch, argv: ["/bin/sh", "-c", script, "sh", ...launch.argv], extraStdio: ["pipe"] };
}
