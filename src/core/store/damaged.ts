// The files that `ctxkit doctor --repair` keeps beside a store that it has rebuilt.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";

export const newDamagedCopyOf = (file: string): string =>
  `${file}.damaged-${new Date().toISOString().replace(/\D/g, "")}`;

/** Their write-ahead logs are among them. */
export function damagedCopiesOf(file: string): string[] {
  const folder = dirname(file);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith(`${basename(file)}.damaged-`))
    .map((name) => join(folder, name));
}
