import { existsSync } from "node:fs";
import { resolveUserPath } from "../../../core/base/environment.ts";
import { usageError } from "../../../core/base/errors.ts";
import { tr } from "../../../core/base/language.ts";
import { printResult, warn } from "../../../core/cli/command.ts";
import { findProject } from "../../../core/workspace/project.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import type { SessionScope } from "../../../sessions/find-session.ts";
import { periodOf } from "../../usage/period.ts";
import { usageFor } from "../../usage/usage.ts";
import type { Grouping } from "../../usage/views.ts";
import { toCsv, USAGE_COLUMNS } from "../csv.ts";
import { joinBlocks, Screen } from "../screen.ts";
import { groupTable, usageCaveats, usageHeadline, whyTable } from "./render.ts";
import { describeNoUsage, describePeriod, folderName } from "./words.ts";

const DEFAULT_LIMIT = 31;

interface Options extends SessionScope {
  since?: string;
  until?: string;
  by: Grouping;
  project?: string;
  limit?: number;
  json?: boolean;
  csv?: boolean;
}

/** `name` is a folder, or else a project as the table names it, whose folder may be gone. */
async function projectNamed(workspace: Workspace, name: string, scope: SessionScope): Promise<string> {
  const folder = resolveUserPath(name, workspace.cwd, workspace.env);
  if (existsSync(folder)) return findProject(folder).folder;
  const projects = (await usageFor(workspace, scope)).groups("project").map(({ key }) => key);
  const matches = projects.filter((key) => key === folder || key === name || folderName(key) === name);
  if (matches.length === 1) return matches[0] as string;
  throw usageError(
    matches.length === 0
      ? tr(`"${name}" is neither a folder nor a project with sessions.`, `“${name}”既不是目录，也不是有会话的项目。`)
      : tr(`Several projects are named "${name}". Give its whole path.`, `有多个项目名为“${name}”，请给出完整路径。`),
    tr("`ctxkit usage --by project` lists them.", "可用 `ctxkit usage --by project` 查看。"),
  );
}

export async function runUsage(workspace: Workspace, options: Options): Promise<void> {
  const { host, root, by, limit = DEFAULT_LIMIT } = options;
  const project = options.project ? await projectNamed(workspace, options.project, { host, root }) : undefined;
  const usage = await usageFor(workspace, { host, root, project, ...periodOf(options) });
  for (const problem of usage.problems) warn(problem);
  const report = usage.report(by);
  if (options.csv) {
    process.stdout.write(toCsv(report.groups, USAGE_COLUMNS));
    return;
  }
  printResult(report, options, () => {
    if (report.total.requests === 0) return describeNoUsage(usage.listing);
    const screen = new Screen(workspace.env);
    return joinBlocks([
      usageHeadline(screen, describePeriod(report), report.total),
      groupTable(screen, by, report.groups, limit),
      whyTable(screen, report),
      usageCaveats(screen, report),
    ]);
  });
}
