// Every host cuts long tool output by itself. A saving counts from what would have been left.
import type { HostId } from "../base/host-id.ts";

export type OutputKind = "shell" | "failedShell" | "mcp";

/** Output over `limit` bytes is cut to that length, or replaced by a preview and the path of a file. */
interface Cut {
  limit: number;
  previewBytes?: number;
}

const SHELL_WITH_PREVIEW = { shell: { limit: 30_000, previewBytes: 2300 }, failedShell: { limit: 10_000 } };
const everywhere = (limit: number): Record<OutputKind, Cut> => ({
  shell: { limit },
  failedShell: { limit },
  mcp: { limit },
});

const CUTS: Record<HostId, Record<OutputKind, Cut>> = {
  "claude-code": { ...SHELL_WITH_PREVIEW, mcp: { limit: 100_000, previewBytes: 2300 } },
  zcode: { ...SHELL_WITH_PREVIEW, mcp: { limit: 50_000 } },
  codex: everywhere(40_000),
  dsh: everywhere(50_000),
};
const UNKNOWN_HOST = everywhere(30_000);

const cutOf = (host: HostId | undefined, kind: OutputKind): Cut => (CUTS[host ?? ""] ?? UNKNOWN_HOST)[kind];

/** The most that the host shows uncut. */
export function hostLimit(host: HostId | undefined, kind: OutputKind): number {
  return cutOf(host, kind).limit;
}

/** How much of `bytes` of output the host would put before the model. */
export function hostWouldShow(host: HostId | undefined, kind: OutputKind, bytes: number): number {
  const { limit, previewBytes = limit } = cutOf(host, kind);
  return bytes <= limit ? bytes : previewBytes;
}
