import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";

/** Every folder, link and file in the user's home, but for ctxkit's own folder and the project. */
export function snapshot({ home }) {
  const visit = (folder) =>
    readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      const name = relative(home, path);
      if ([".ctxkit", "project", "tmp"].includes(name)) return [];
      if (entry.isDirectory()) return [[name, "folder"], ...visit(path)];
      return [[name, entry.isSymbolicLink() ? readlinkSync(path) : readFileSync(path, "utf8")]];
    });
  return Object.fromEntries(visit(home));
}

export const readText = (user, path) => readFileSync(join(user.home, path), "utf8");
export const readJson = (user, path) => JSON.parse(readText(user, path));
