import { type Dirent, readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import ignore from "ignore";
import { isInside, realPathOf } from "./base/files.ts";

/** Some paths, each with all that lies below it. */
export interface PathRule {
  base: string;
  /** A `.gitignore` pattern that starts at `base`. Without one, the rule is about `base` itself. */
  pattern?: string;
  /** Folders inside that the rule leaves alone. */
  except?: readonly string[];
  /** Where the rule comes from, for the model to read. */
  source: string;
}

const WILDCARD = /[*?[\\]/;

/** Moves the pattern's leading plain folders into the base, so that a search starts as deep as it can. */
export function narrowed({ base, pattern }: PathRule): { base: string; pattern: string | undefined } {
  if (pattern === undefined || /^\/?(\*\*)?$/.test(pattern)) return { base, pattern: undefined };
  const trimmed = pattern.replace(/\/$/, "");
  if (!trimmed.includes("/")) return { base, pattern: `/**/${trimmed}` };
  const segments = trimmed.replace(/^\/|\/\*\*$/g, "").split("/");
  const firstWild = segments.findIndex((segment) => WILDCARD.test(segment));
  if (firstWild < 0) return { base: join(base, ...segments), pattern: undefined };
  return { base: join(base, ...segments.slice(0, firstWild)), pattern: `/${segments.slice(firstWild).join("/")}` };
}

/** A test of absolute paths. It knows the rule's base both as written and with its symlinks resolved. */
export function matcherOf(rule: PathRule): (path: string) => boolean {
  const { base, pattern } = narrowed(rule);
  const bases = [...new Set([base, realPathOf(base)])];
  const patterns = pattern === undefined ? undefined : ignore({ allowRelativePaths: true }).add(pattern);
  const spared = rule.except?.flatMap((path) => [path, realPathOf(path)]) ?? [];
  return (path) =>
    bases.some((from) => isInside(from, path) && (patterns?.ignores(routeOf(from, path) || ".") ?? true)) &&
    !spared.some((folder) => isInside(folder, path));
}

const routeOf = (from: string, path: string): string => relative(from, path).replaceAll(sep, "/");

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return []; // Sandboxed code cannot list a folder that we cannot.
  }
}
