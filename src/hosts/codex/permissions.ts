import { join, parse, resolve } from "node:path";
import { parse as parseToml } from "smol-toml";
import { type Environment, resolveUserPath, userHome } from "../../core/base/environment.ts";
import { messageOf } from "../../core/base/errors.ts";
import { isInside, readIfPresent } from "../../core/base/files.ts";
import { asArray, asObject, asString, type JsonObject } from "../../core/base/json.ts";
import type { PathRule } from "../../core/path-rules.ts";
import type { SimpleCommand } from "../../core/shell/command-line.ts";
import { invocationOf } from "../../core/shell/invocation.ts";
import { decodeUtf8 } from "../../core/text/utf8.ts";
import { attempt, filesIn, foldersDownTo } from "../permissions/files.ts";
import { globRule, sparing } from "../permissions/globs.ts";
import { type CommandRule, judgeLine, restrictedCommands } from "../permissions/judge.ts";
import type { HostPermissions, PermissionQuery, PermissionsReader } from "../permissions/rules.ts";
import { parseRulesFile, prefixRule } from "./permission-rules.ts";

const POLICIES_THAT_RUN_UNLISTED_COMMANDS = new Set<unknown>(["never", "on-request", "on-failure"]);
const DESTRUCTIVE_GIT_COMMANDS = new Set(["branch", "clean", "push", "reset", "rm"]);

function systemFolder(env: Environment, platform: NodeJS.Platform): string {
  return platform === "win32" ? join(env.ProgramData ?? "C:\\ProgramData", "OpenAI", "Codex") : "/etc/codex";
}

const readText = (file: string): string => decodeUtf8(readIfPresent(file) ?? new Uint8Array());

function readToml(file: string, problems: string[]): JsonObject {
  try {
    return parseToml(readText(file));
  } catch (error) {
    // The parser's message goes on to quote the file, which may hold a key.
    problems.push(`${file} cannot be read: ${messageOf(error).split("\n")[0]}`);
    return {};
  }
}

function rulesIn(folder: string, problems: string[]): CommandRule[] {
  const files = attempt(problems, () => filesIn(join(folder, "rules"), ".rules")) ?? [];
  return files.flatMap((file) => attempt(problems, () => parseRulesFile(readText(file), file, problems)) ?? []);
}

function requiredRules(requirements: JsonObject, file: string): CommandRule[] {
  return asArray(asObject(requirements.rules).prefix_rules)
    .map(asObject)
    .flatMap(({ pattern, decision }) => {
      const items = asArray(pattern).map((item) => asObject(item).token ?? asObject(item).any_of);
      return prefixRule(items, decision, file);
    });
}

/** Codex stops some commands whatever its mode, by a list of its own that changes between versions. */
function mayCountAsDangerous({ words }: SimpleCommand): boolean {
  const { program, args } = invocationOf(words);
  if (program === "git") return args.some((arg) => DESTRUCTIVE_GIT_COMMANDS.has(arg));
  return program === "rm" || words.includes("sudo");
}

function read({ env, cwd, projectRoot, caller }: PermissionQuery): HostPermissions {
  const problems: string[] = [];
  const system = systemFolder(env, process.platform);
  const home = env.CODEX_HOME || join(userHome(env), ".codex");
  const projectFolders = foldersDownTo(projectRoot, cwd).map((folder) => join(folder, ".codex"));
  const configIn = (folder: string): JsonObject => readToml(join(folder, "config.toml"), problems);

  const userConfig = { ...configIn(system), ...configIn(home) };
  const trust = asObject(asObject(userConfig.projects)[projectRoot]).trust_level;
  const config: JsonObject = Object.assign(
    userConfig,
    asObject(userConfig.profiles)[asString(userConfig.profile) ?? ""],
    ...(trust === "trusted" ? projectFolders.map(configIn) : []),
    readToml(join(system, "managed_config.toml"), problems),
  );
  const requirementsFile = join(system, "requirements.toml");
  const requirements = readToml(requirementsFile, problems);
  const rules = [
    ...requiredRules(requirements, requirementsFile),
    ...[system, home].flatMap((folder) => rulesIn(folder, problems)),
    ...projectFolders
      .flatMap((folder) => rulesIn(folder, problems))
      .filter(({ verdict }) => verdict !== "allow" || trust === "trusted"),
  ];

  const approvalPolicy = config.approval_policy ?? (trust === "untrusted" ? "untrusted" : "on-request");
  const runsUnlisted =
    caller.permissionMode === "bypassPermissions" || POLICIES_THAT_RUN_UNLISTED_COMMANDS.has(approvalPolicy);
  const limits = limitsOfProfile(caller.permissionProfile ?? {}, cwd, projectRoot);
  const deniedByAdmin = asArray(asObject(asObject(requirements.permissions).filesystem).deny_read)
    .filter((path) => typeof path === "string")
    .map((path) => globRule(resolveUserPath(path, system, env), `deny_read in ${requirementsFile}`));
  const isSetReadOnly = config.sandbox_mode === "read-only" || config.default_permissions === ":read-only";
  return {
    judge: (line, syntax = "posix") =>
      judgeLine(line, syntax, {
        rules,
        runsUnprompted: (command) => runsUnlisted && !mayCountAsDangerous(command),
        isInDoubt: () => problems.length > 0,
      }),
    restrictedCommands: restrictedCommands(rules),
    unreadable: [...limits.unreadable, ...deniedByAdmin],
    unwritable: limits.unwritable,
    deniedDomains: [],
    isReadOnly:
      caller.permissionMode === "read-only" || (caller.permissionProfile?.type ? limits.isReadOnly : isSetReadOnly),
    isSandboxed: caller.permissionProfile?.type
      ? caller.permissionProfile.type === "managed"
      : config.sandbox_mode === "workspace-write",
    problems,
  };
}

export const permissions: PermissionsReader = { read };

type FileLimits = Pick<HostPermissions, "unreadable" | "unwritable" | "isReadOnly">;

const PROFILE_SOURCE = "Codex's permission profile";

/** The path of a profile's entry. Undefined for one that does not bear on the project, such as the temporary folder. */
function profilePathOf({ path, pattern, value }: JsonObject, cwd: string): string | undefined {
  const { kind, subpath } = asObject(value);
  if (kind === "root") return parse(cwd).root;
  const isWorkspace = kind === "project_roots" || kind === "current_working_directory";
  const written = isWorkspace ? (asString(subpath) ?? ".") : asString(path ?? pattern);
  return written && resolve(cwd, written);
}

/** Reads the permission profile that Codex sends with each MCP call: its sandbox as it is now, flags included. */
function limitsOfProfile(profile: JsonObject, cwd: string, projectRoot: string): FileLimits {
  const fileSystem = asObject(profile.file_system);
  if (fileSystem.type !== "restricted") return { unreadable: [], unwritable: [], isReadOnly: false };
  const entries = asArray(fileSystem.entries).map(asObject);
  const pathsWith = (...accesses: unknown[]): string[] =>
    entries
      .filter(({ access }) => accesses.includes(access))
      .flatMap(({ path }) => profilePathOf(asObject(path), cwd) ?? []);
  const rule = (path: string, opened: string[]): PathRule => sparing(globRule(path, PROFILE_SOURCE), opened);

  const writable = pathsWith("write");
  const coversProject = writable.some((path) => isInside(path, projectRoot));
  const lockedInProject = [...pathsWith("read"), ...(coversProject ? [] : [projectRoot])].filter(
    (path) => isInside(projectRoot, path) && !writable.includes(path),
  );
  return {
    unreadable: pathsWith("none", "deny").map((path) => rule(path, pathsWith("read", "write"))),
    unwritable: lockedInProject.map((path) => rule(path, writable)),
    isReadOnly: !coversProject && !writable.some((path) => isInside(projectRoot, path)),
  };
}
