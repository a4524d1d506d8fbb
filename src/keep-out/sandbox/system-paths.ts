// The parts of the system that code may read. All else on the machine is hidden: other projects and other people's
// files lie in /srv, /mnt, /tmp, /var/www or a folder of any name.
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { entriesOf } from "../../core/path-rules.ts";
import { below, holds, isCheckout, words } from "./toolchains.ts";

/** Shown whole. Every other entry of the root is hidden, but for `SYSTEM_PARTS`. */
const SYSTEM_ROOTS = new Set(
  words("bin dev etc gnu lib lib32 lib64 libx32 nix proc sbin snap sys usr", "Applications Library System"),
);
/** On macOS `/etc` and `/var` are links into `/private`. Elsewhere, too, any of these may be a link. */
const SYSTEM_PARTS = [
  ...words("/etc /etc/resolv.conf /usr/local /home/linuxbrew /opt/homebrew /opt/google /opt/microsoft"),
  ...below("/run", words("current-system opengl-driver systemd/resolve")),
  ...below("/var", words("cache/fontconfig db/dyld db/timezone db/xcode_select_link log run/resolv.conf select")),
  ...below("/var/lib", words("alternatives apt ca-certificates dpkg gems ghc pacman rpm snapd/snap texmf")),
];
/** Inside the system's folders, and not the system's. Images put the application in `/usr/src/app`. */
const NOT_SYSTEM = words("/usr/home /usr/src/app /usr/local/src /usr/local/var /usr/share/nginx /System/Volumes/Data");

/** In a container the user is often root, and could read these. */
export const SYSTEM_CREDENTIALS = [
  ...below("/etc", words("shadow shadow- gshadow gshadow- environment ssh ssl/private pki/tls/private letsencrypt")),
  ...below("/etc", words("kubernetes rancher wireguard NetworkManager/system-connections")),
  "/run/secrets",
];

/** A link needs no hiding, since its target decides. */
export function hiddenSystemPaths(): string[] {
  if (process.platform === "win32") return [];
  const others = entriesOf("/").filter((entry) => !entry.isSymbolicLink() && !SYSTEM_ROOTS.has(entry.name));
  return [...others.map(({ name }) => `/${name}`), ...NOT_SYSTEM];
}

/** Where servers listen. */
function socketPaths(): string[] {
  const inFolder = (folder: string): string[] =>
    entriesOf(folder).flatMap((entry) => (entry.isSocket() ? join(folder, entry.name) : []));
  return ["/run", "/var/run", "/tmp/.X11-unix", ...["/tmp", tmpdir()].flatMap(inFolder)];
}

/** People install programs in /opt, and also deploy their projects there. */
function installedIn(folder: string, depth: number): string[] {
  const folders = depth > 0 ? entriesOf(folder).map(({ name }) => join(folder, name)) : [];
  return folders
    .filter((path) => !isCheckout(path))
    .flatMap((path) => (holds(path, "bin", "lib", "lib64") ? path : installedIn(path, depth - 1)));
}

export function shownSystemPaths(allowUnixSockets: boolean): string[] {
  const paths = [...SYSTEM_PARTS, ...installedIn("/opt", 2), ...(allowUnixSockets ? socketPaths() : [])];
  return paths.filter((path) => existsSync(path));
}
