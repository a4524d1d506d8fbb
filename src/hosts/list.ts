import { usageError } from "../base/errors.ts";
import { tr } from "../base/language.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import { dsh } from "./dsh/index.ts";
import type { Host } from "./host.ts";
import { zcode } from "./zcode/index.ts";

export const HOSTS: readonly Host[] = [zcode, dsh, claudeCode, codex];

export function hostById(id: string): Host {
  const host = HOSTS.find((candidate) => candidate.id === id);
  if (host) return host;
  const known = HOSTS.map((candidate) => candidate.id).join(", ");
  throw usageError(
    tr(`"${id}" is not a host.`, `“${id}”不是已知的宿主。`),
    tr(`Use one of: ${known}.`, `可选：${known}。`),
  );
}
