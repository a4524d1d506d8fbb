// `advise --apply` and `--undo`.

import { usageError } from "../../../core/base/errors.ts";
import { tr } from "../../../core/base/language.ts";
import { print, printJson } from "../../../core/cli/command.ts";
import { stripControlCodes } from "../../../core/text/control-codes.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import type { Session } from "../../../sessions/session.ts";
import { canAsk, type PlanOptions } from "../../../setup/apply-plans.ts";
import { renderDiff } from "../../../setup/diff.ts";
import { advise } from "../../advice/advise.ts";
import { appliedIds, fixableFinding, planApply, planUndoOf } from "../../advice/apply.ts";
import { MIN_SESSIONS } from "../../advice/fixed-part/cuts.ts";
import { calledToolsOf, type HostSurvey } from "../../advice/fixed-part/survey.ts";
import type { FixPlan } from "../../advice/fixes.ts";
import type { WasteFinding } from "../../advice/views.ts";
import { joinBlocks, Screen } from "../screen.ts";
import { listCuts } from "./render-fixed-part.ts";

export interface ChangeOptions extends PlanOptions {
  except?: string;
}

/** Naming the fix is the consent of a script. Only a person at a terminal is asked again. */
async function isConfirmed({ changes }: FixPlan, options: ChangeOptions): Promise<boolean> {
  if (options.dryRun) return false;
  if (changes.length === 0 || !canAsk(options)) return true;
  return (await import("../../../setup/questions.ts")).askYesOrNo(tr("Make this change?", "执行这项改动吗？"), true);
}

async function carryOut(plan: FixPlan, id: string, options: ChangeOptions, whenDone: string): Promise<void> {
  const diff = stripControlCodes(renderDiff(plan.changes));
  if (!options.json && diff) print(`${diff}\n\n`);
  const isGoing = await isConfirmed(plan, options);
  if (isGoing) await plan.carryOut();
  const written = isGoing && plan.changes.length > 0;
  if (options.json) printJson({ id, written, files: plan.changes.map(({ path }) => path), diff });
  else if (!diff) print(tr("The settings are already so.", "设置已经如此，无需改动。"));
  else print(written ? whenDone : tr("Nothing was written.", "未写入任何内容。"));
}

const ALL = "all";

const idsIn = (list = ""): string[] => list.split(/[,\s]+/).filter(Boolean);

/** A mistyped exception would apply the very thing that it was to spare. */
function allBut(ids: readonly string[], except: string | undefined): string[] {
  const unknown = idsIn(except).find((id) => !ids.includes(id));
  if (unknown === undefined) return ids.filter((id) => !idsIn(except).includes(id));
  throw usageError(
    tr(`--except names "${unknown}", which is not among them.`, `--except 中的“${unknown}”不在其列。`),
    tr("`ctxkit advise --all` lists the ids.", "可用 `ctxkit advise --all` 查看编号。"),
  );
}

/**
 * `all` leaves switching a server off to its cut, which asks for more evidence than a finding does. It hides tools only
 * on as many sessions as a cut needs, and not where a cut takes their definitions out anyway.
 */
function belongsInAll({ host, fix }: WasteFinding, surveys: readonly HostSurvey[]): boolean {
  if (fix?.action !== "hideTools") return fix?.action !== "disableServer";
  const survey = surveys.find(({ view }) => view.host === host);
  if (!survey || survey.view.sessions < MIN_SESSIONS) return false;
  const taken = survey.cuts.flatMap(({ carryings }) => carryings);
  return !taken.some(({ holding }) => holding.kind === "server" && holding.name === fix.server);
}

/** `choice` is `all`, or ids with commas between them. */
export async function applyRemedies(
  workspace: Workspace,
  { sessions, surveys }: { sessions: readonly Session[]; surveys: readonly HostSurvey[] },
  choice: string,
  options: ChangeOptions,
): Promise<void> {
  const { findings } = await advise(workspace, sessions, calledToolsOf(surveys));
  const offered = surveys.flatMap(({ cuts }) => cuts);
  const ready = [...offered.map(({ cut }) => cut), ...findings.filter((each) => belongsInAll(each, surveys))]
    .filter(({ state }) => state === "ready")
    .map(({ id }) => id);
  const ids = allBut(choice === ALL ? ready : idsIn(choice), options.except);
  const cuts = offered.filter(({ cut }) => ids.includes(cut.id));
  const fixes = ids.filter((id) => !cuts.some(({ cut }) => cut.id === id)).map((id) => fixableFinding(findings, id));
  const plan = await planApply(workspace, sessions, fixes, cuts);
  if (!options.json && ids.length > 0) {
    const screen = new Screen(workspace.env);
    const listed = listCuts(
      screen,
      cuts.map(({ cut }) => cut),
    );
    const told = fixes.map(({ id, culprit, title, remedy }) =>
      [`${culprit}  ${id}`, title, remedy].flatMap((text) => screen.wrap(text)),
    );
    print(`${joinBlocks([listed, ...told])}\n\n`);
  }
  const undo = `ctxkit advise --undo ${ids.length === 1 ? ids[0] : tr("ID (or all)", "编号（或 all）")}`;
  const whenDone = tr(
    `Applied. After your next session, \`ctxkit advise\` says what it really saved.\nTo take it back: ${undo}`,
    `已应用。下一个会话之后，\`ctxkit advise\` 会给出实际节省了多少。\n撤销：${undo}`,
  );
  await carryOut(plan, choice, options, whenDone);
}

export function undoRemedies(workspace: Workspace, choice: string, options: ChangeOptions): Promise<void> {
  const ids = allBut(choice === ALL ? appliedIds(workspace.home) : idsIn(choice), options.except);
  return carryOut(planUndoOf(workspace, ids), choice, options, tr("Undone.", "已撤销。"));
}
