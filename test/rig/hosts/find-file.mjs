import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

export function findFile(root, ending) {
  const names = existsSync(root) ? readdirSync(root, { recursive: true }) : [];
  const name = names.find((candidate) => candidate.endsWith(ending));
  if (!name) throw new Error(`No file under ${root} ends with ${ending}.`);
  return join(root, name);
}
