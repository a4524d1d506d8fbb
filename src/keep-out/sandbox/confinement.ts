// Finds out what confinement this system offers.
import { existsSync } from "node:fs";
import { tr } from "../../core/base/language.ts";
import { findSystemProgram, withCompletePath } from "../../core/base/programs.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type Bubblewrap, probeBubblewrap } from "./linux/bubblewrap.ts";
import { findRuntime, LANGUAGES, type Runtime, type ScriptLanguage } from "./runtimes.ts";

export interface NoConfinement {
  kind: "none";
  cause: "platform" | "missing" | "refused";
  /** bubblewrap's own words, when it was refused. */
  detail?: string;
}

export type Confinement = Bubblewrap | { kind: "seatbelt" } | NoConfinement;

/** Probe results by the program's path. What the kernel permits is the same for every project. */
const probes = new Map<string, Promise<Bubblewrap | string>>();

export async function findConfinement(workspace: Workspace, platform = process.platform): Promise<Confinement> {
  if (platform === "darwin" && existsSync("/usr/bin/sandbox-exec")) return { kind: "seatbelt" };
  if (platform !== "linux") return { kind: "none", cause: "platform" };
  const program = findSystemProgram("bwrap", workspace.env, workspace.project.root);
  if (!program) return { kind: "none", cause: "missing" };

  const probe = probes.get(program) ?? probeBubblewrap(program);
  probes.set(program, probe);
  probe.catch(() => probes.delete(program));
  const result = await probe;
  return typeof result === "string" ? { kind: "none", cause: "refused", detail: result } : result;
}

/** Why there is no confinement, and what the user can do: each in English and Chinese. */
export function explainAbsence({ cause, detail }: NoConfinement): Record<"reason" | "remedy", [string, string]> {
  switch (cause) {
    case "platform":
      return {
        reason: ["this system has neither bubblewrap nor Seatbelt", "此系统没有 bubblewrap 或 Seatbelt"],
        remedy: [
          "On Windows, run the agent in WSL 2 to have one.",
          "在 Windows 上，可在 WSL 2 中运行智能体以获得沙箱。",
        ],
      };
    case "missing":
      return {
        reason: ["bubblewrap is not installed", "未安装 bubblewrap"],
        remedy: ["Install the bubblewrap package.", "请安装 bubblewrap 软件包。"],
      };
    case "refused":
      return {
        reason: [`bubblewrap cannot start (${detail})`, `bubblewrap 无法启动（${detail}）`],
        remedy: [
          "Permit unprivileged user namespaces for bwrap, then restart the agent.",
          "请允许 bwrap 使用非特权用户命名空间，然后重启智能体。",
        ],
      };
  }
}

interface SandboxStatus {
  confinement: Confinement["kind"];
  /** Set only when there is no confinement, in the user's language. */
  problem?: { reason: string; remedy: string };
  /** Whether code is refused for want of confinement. */
  refusesToRun: boolean;
  /** `runtime` is undefined for a language that cannot be run here. */
  runtimes: { language: ScriptLanguage; runtime: Runtime | undefined }[];
}

/** How code would be confined here, and what would run it. bubblewrap is really started, to be sure. */
export async function sandboxStatus(workspace: Workspace): Promise<SandboxStatus> {
  const confinement = await findConfinement(workspace);
  const absence = confinement.kind === "none" ? explainAbsence(confinement) : undefined;
  const env = withCompletePath(workspace.env);
  return {
    confinement: confinement.kind,
    problem: absence && { reason: tr(...absence.reason), remedy: tr(...absence.remedy) },
    refusesToRun: absence !== undefined && workspace.config.sandbox.required === true,
    runtimes: LANGUAGES.map((language) => ({ language, runtime: findRuntime(language, env) })),
  };
}
