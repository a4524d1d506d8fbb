import { findProfileProblems, listProfiles } from "../../../compress/profiles/load.ts";
import { tr } from "../../../core/base/language.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { sandboxStatus } from "../../../keep-out/sandbox/confinement.ts";
import { type DoctorFinding, failure, ok, warning } from "../finding.ts";

export async function checkSandbox(workspace: Workspace): Promise<DoctorFinding[]> {
  if (!workspace.config.features.keepOut) return [];
  const { confinement, problem, refusesToRun, runtimes } = await sandboxStatus(workspace);
  const languages = (isPresent: boolean): string =>
    runtimes.flatMap(({ language, runtime }) => (Boolean(runtime) === isPresent ? [language] : [])).join(", ");

  const findings = [ok("runtimes", languages(true))];
  if (languages(false)) {
    const message = tr(`no runtime for ${languages(false)}`, `缺少 ${languages(false)} 的运行时`);
    findings.push(warning("runtimes", message, tr("Install one and put it on PATH.", "请安装并加入 PATH。")));
  }
  if (!problem)
    return [...findings, ok("sandbox", tr(`code is confined by ${confinement}`, `代码由 ${confinement} 隔离`))];
  const { reason, remedy } = problem;
  return [
    ...findings,
    refusesToRun
      ? failure("sandbox", tr(`code is refused: ${reason}`, `拒绝运行代码：${reason}`), remedy)
      : warning(
          "sandbox",
          tr(
            `code runs unconfined, or not at all in a host with a sandbox: ${reason}`,
            `代码未被隔离，宿主自带沙箱时则拒绝运行：${reason}`,
          ),
          remedy,
        ),
  ];
}

export async function checkProfiles(workspace: Workspace): Promise<DoctorFinding[]> {
  if (!workspace.config.features.compress) return [];
  const profiles = await listProfiles(workspace);
  const active = profiles.filter(({ state }) => state === "active").length;
  const untrusted = profiles.filter(({ state }) => state === "untrusted");
  return [
    ok("profiles", tr(`${active} active`, `${active} 个生效`)),
    ...(await findProfileProblems(workspace)).map(({ path, problem }) =>
      failure(
        "profiles",
        `${path}: ${problem}`,
        tr("Correct it. Until then it is passed over.", "请修正；修正前它会被忽略。"),
      ),
    ),
    ...untrusted.map(({ path }) =>
      warning(
        "profiles",
        tr(`${path} is not trusted, so it does not apply`, `${path} 未被信任，因此不生效`),
        tr("Read it, then run `ctxkit profiles trust`.", "请先阅读，再运行 `ctxkit profiles trust`。"),
      ),
    ),
  ];
}
