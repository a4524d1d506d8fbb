// What must hold before any code runs.
import { CtxkitError, usageError } from "../../../core/base/errors.ts";
import { realPathOf } from "../../../core/base/files.ts";
import { isFolder } from "../../../core/path-kinds.ts";
import type { ShellSyntax } from "../../../core/shell/command-line.ts";
import { parseScript } from "../../../core/shell/scripts.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import type { ToolCall } from "../../../hosts/api/tool.ts";
import type { HostPermissions } from "../../../hosts/permissions/rules.ts";
import { ruleOnNamedPath, suspectedRule } from "../../../hosts/permissions/suspicion.ts";
import { findConfinement } from "../../sandbox/confinement.ts";
import { configuredRules } from "../../sandbox/hidden-paths.ts";
import { isEnforcedByMask } from "../../sandbox/restricted-programs.ts";
import { findShell, LANGUAGES, type ScriptLanguage } from "../../sandbox/runtimes.ts";
import type { Code } from "../../sandbox/script.ts";
import { readAccess } from "../access.ts";

const OTHER_NAMES: Record<ScriptLanguage, string[]> = {
  javascript: ["js", "node"],
  typescript: ["ts"],
  python: ["py", "python3"],
  shell: ["bash", "sh", "zsh"],
};

export function languageNamed(name: string): ScriptLanguage {
  const wanted = name.trim().toLowerCase();
  const language = LANGUAGES.find((known) => known === wanted || OTHER_NAMES[known].includes(wanted));
  if (language) return language;
  throw usageError(
    `"${name.slice(0, 40)}" is not one of ${LANGUAGES.join(", ")}.`,
    "Nothing was run. For another language, start its interpreter from shell.",
  );
}

export async function workingFolder(cwd: string | undefined, { workspace, caller }: ToolCall): Promise<string> {
  const folder = cwd ? (await readAccess(workspace, caller)).resolve(cwd) : workspace.cwd;
  if (isFolder(folder)) return realPathOf(folder);
  throw usageError(`${folder} is not a folder.`, "Nothing was run. Give another cwd.");
}

/** The lines that the agent would have given its own shell tool, to run this code. */
function asCommandLines({ language, text }: Code): string[] {
  if (language === "shell") return [text];
  return language === "python" ? ["python3 -", "python -"] : ["node -"];
}

function cannotJudge(rule: string): CtxkitError {
  return new CtxkitError(
    "HOST_ASKS",
    `Nothing was run: this code may fall under ${rule}, and cannot be judged against it.`,
    "Write its commands out as plain shell code, or use your own shell tool, which applies the rule.",
  );
}

/** Throws if the code may break a rule in a way that neither its syntax nor this system's confinement would stop. */
async function checkUnjudged(
  code: Code,
  syntax: ShellSyntax,
  host: HostPermissions,
  cwd: string,
  workspace: Workspace,
): Promise<void> {
  const { restrictedCommands = [] } = host;
  const isConfined = (await findConfinement(workspace)).kind !== "none";
  const lines = code.language === "shell" ? [parseScript({ line: code.text, syntax })] : undefined;
  const open = restrictedCommands.filter((rule) => !isConfined || !isEnforcedByMask(rule, code.text, workspace));
  const suspected = suspectedRule({ text: code.text, lines, isPathGuarded: process.platform !== "win32" }, open);
  if (suspected) throw cannotJudge(suspected.source);
  if (isConfined) return;

  const ours = [...configuredRules(workspace, "denyRead"), ...configuredRules(workspace, "denyWrite")];
  const where = { folders: [cwd], env: workspace.env, mustExist: true };
  const pathRule = ruleOnNamedPath([code.text], [...host.unreadable, ...host.unwritable, ...ours], where);
  if (pathRule) throw cannotJudge(pathRule.source);
}

/** Throws if a rule of the host denies the code, or wants the user asked: a tool has no way to ask. */
export async function checkHostRules(
  code: Code,
  permissions: HostPermissions,
  cwd: string,
  workspace: Workspace,
): Promise<void> {
  const isPowerShell = process.platform === "win32" && findShell(workspace.env).name === "PowerShell";
  const syntax: ShellSyntax = isPowerShell ? "powershell" : "posix";
  for (const { verdict, rule } of asCommandLines(code).map((line) => permissions.judge(line, syntax))) {
    if (verdict === "deny") {
      throw new CtxkitError(
        "HOST_DENIES",
        `Nothing was run: ${rule} denies it.`,
        "Only the user can change that rule.",
      );
    }
    if (verdict === "ask") {
      throw new CtxkitError(
        "HOST_ASKS",
        `Nothing was run: ${rule} needs the user's approval.`,
        "Run it with your own shell tool, which can ask.",
      );
    }
  }
  await checkUnjudged(code, syntax, permissions, cwd, workspace);
}
