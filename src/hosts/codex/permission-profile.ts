// Reads the permission profile that Codex sends with each MCP call: its sandbox as it is now, flags included.
import { join, parse, relative, resolve, sep } from "node:path";
import { asArray, asObject, asString, type JsonObject } from "../../base/json.ts";
import type { PathRule } from "../../sandbox/path-rules.ts";
import type { HostPermissions } from "../permissions/rules.ts";

type FileLimits = Pick<HostPermissions, "unreadable" | "unwritable" | "isReadOnly">;

const SOURCE = "Codex's permission profile";

export function globRule(glob: string, base: string, source: string): PathRule {
  const absolute = resolve(base, glob);
  const { root } = parse(absolute);
  return { base: root, pattern: `/${relative(root, absolute).replaceAll(sep, "/")}`, source };
}

function ruleFor(path: JsonObject, cwd: string): PathRule[] {
  const special = asObject(path.value);
  const pattern = asString(path.pattern);
  const literal = special.kind === "project_roots" ? join(cwd, asString(special.subpath) ?? "") : asString(path.path);
  if (pattern) return [globRule(pattern, cwd, SOURCE)];
  return literal ? [{ base: literal, source: SOURCE }] : [];
}

export function limitsOfProfile(profile: JsonObject, cwd: string): FileLimits {
  const fileSystem = asObject(profile.file_system);
  const entries = asArray(fileSystem.entries).map(asObject);
  const rulesWith = (...accesses: unknown[]): PathRule[] =>
    entries.filter(({ access }) => accesses.includes(access)).flatMap(({ path }) => ruleFor(asObject(path), cwd));
  const writable = rulesWith("write");
  const writesEverywhere = entries.some(
    ({ access, path }) => access === "write" && asObject(asObject(path).value).kind === "root",
  );
  return {
    unreadable: rulesWith("none", "deny"),
    // The narrowest entry wins, so a readable folder around a writable one does not lock it.
    unwritable: rulesWith("read").filter(
      ({ base, pattern }) => pattern || !writable.some((inner) => `${inner.base}${sep}`.startsWith(join(base, sep))),
    ),
    isReadOnly: fileSystem.type === "restricted" && writable.length === 0 && !writesEverywhere,
  };
}
