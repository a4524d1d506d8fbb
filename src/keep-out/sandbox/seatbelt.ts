// Confinement on macOS. sandbox-runtime writes the Seatbelt profile, but for its rules on files: it would read a path
// such as `app/[id]` as a glob.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { wrapCommandWithSandboxMacOS } from "@anthropic-ai/sandbox-runtime/dist/sandbox/macos-sandbox-utils.js";
import { quote } from "@anthropic-ai/sandbox-runtime/dist/utils/shell-quote.js";
import { parseCommandLine } from "../../core/shell/parse.ts";
import { foldersUpFrom } from "../../core/workspace/project.ts";
import { killedWithParent, type Launch, type LaunchRequest } from "./launch.ts";
import type { DomainProxy } from "./proxy.ts";
import type { Zone } from "./zones.ts";

const DEVICES = ["/dev/stdout", "/dev/stderr", "/dev/null", "/dev/tty", "/dev/dtracehelper", "/dev/autofs_nowait"];

async function serveOnLoopback(proxy: DomainProxy): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  proxy.serve(listener);
  return (listener.address() as AddressInfo).port;
}

const READ = "file-read* process-exec";
const RULES: Record<Zone["access"], string[]> = {
  none: [`deny ${READ} file-write*`],
  read: [`allow ${READ}`, "deny file-write*"],
  write: [`allow ${READ} file-write*`],
};

const text = (path: string): string => `"${path.replace(/["\\]/g, "\\$&")}"`;

/** The last rule that matches decides, and zones come outer before inner. */
function fileRules({ zones, links, watched }: LaunchRequest): string[] {
  const above = (paths: string[]): string[] => [...new Set(paths.flatMap((path) => foldersUpFrom(path).slice(1)))];
  const shown = [...zones.filter(({ access }) => access !== "none"), ...links].map(({ path }) => path);
  const restricted = zones.filter(({ access }) => access !== "write").map(({ path }) => path);
  return [
    ...zones.flatMap(({ path, access }) => RULES[access].map((rule) => `(${rule} (subpath ${text(path)}))`)),
    // Resolving a path looks at each folder and link on the way.
    ...above(shown).map((folder) => `(allow file-read-metadata (literal ${text(folder)}))`),
    ...links.map(({ path }) => `(allow file-read* (literal ${text(path)}))`),
    ...watched.map((path) => `(deny file-write* (literal ${text(path)}))`),
    // Renaming a folder would take what is in it out of its zone.
    ...above(restricted).map((folder) => `(deny file-write-unlink (literal ${text(folder)}))`),
  ];
}

export async function launchInSeatbelt(request: LaunchRequest): Promise<Launch> {
  const { network } = request;
  const port = typeof network === "string" ? undefined : await serveOnLoopback(network);
  const env = typeof network === "string" || !port ? request.env : network.variables(request.env, port);
  // The library sets these to values of its own, so they are set again inside.
  const ours = Object.entries(env).filter(([name]) => /^TMPDIR$|_proxy$/i.test(name));

  const command = wrapCommandWithSandboxMacOS({
    command: `exec ${quote(["/usr/bin/env", ...ours.map(([name, value]) => `${name}=${value}`), ...request.argv])}`,
    commandId: "ctxkit",
    binShell: "/bin/sh",
    needsNetworkRestriction: network !== "open",
    httpProxyPort: port,
    allowAllUnixSockets: request.allowUnixSockets,
    readConfig: undefined,
    writeConfig: { allowOnly: DEVICES, denyWithinAllow: [] },
  });
  // The line starts with a bare `env`, which must not be looked up in a PATH that code can write to.
  const [, ...args] = parseCommandLine(command).commands[0]?.words ?? [];
  const profileAt = args.indexOf("/usr/bin/sandbox-exec") + 2;
  if (args[profileAt - 1] !== "-p") throw new Error("sandbox-runtime gave no Seatbelt profile.");
  args[profileAt] = [args[profileAt], ...fileRules(request)].join("\n");
  return killedWithParent({ argv: ["/usr/bin/env", ...args], env }, "darwin");
}
