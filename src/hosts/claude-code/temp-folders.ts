import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Environment } from "../../core/base/environment.ts";

/** Where Claude Code may keep its temporary files. Its sandbox points the variables at that very folder. */
export function tempFolders(env: Environment): string[] {
  const name = process.getuid ? `claude-${process.getuid()}` : "claude";
  const parents = new Set(env.CLAUDE_CODE_TMPDIR ? [env.CLAUDE_CODE_TMPDIR] : [tmpdir(), "/tmp"]);
  return [...parents].map((parent) => (basename(parent) === name ? parent : join(parent, name)));
}
