import { tr } from "../../../core/base/language.ts";
import { stripControlCodes } from "../../../core/text/control-codes.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { formatCost, formatMark, formatShare, formatTokens, formatUsd } from "../../../sessions/ledger/format.ts";
import type { Advice, ChargeView, CheckRun, FixOutcome, WasteFinding } from "../../advice/views.ts";
import { joinBlocks, type Screen } from "../screen.ts";
import { counted } from "../words.ts";
import { type AdviceScope, adviseCommand, inspectCommand } from "./target.ts";
import { about, describeFreshStarts } from "./words.ts";

const MAX_FINDINGS = 8;
const INDENT = "   ";

const VERDICTS: Record<FixOutcome["verdict"], [string, string]> = {
  waiting: ["nothing to measure yet", "尚无可测量的会话"],
  kept: ["promise kept", "达到预期"],
  partly: ["promise partly kept", "部分达到预期"],
  notKept: ["promise not kept", "未达到预期"],
};

const paragraph = (screen: Screen, text: string): string[] =>
  screen.wrap(text, screen.width - INDENT.length).map((line) => INDENT + line);

/** A command is never wrapped or cut, so that it can be copied. */
const command = (line: string): string => `${INDENT}$ ${stripControlCodes(line)}`;

function describeEvidence(largest: ChargeView, count: number): string {
  const charge = `${formatTokens(largest.tokens)} × ${counted(largest.requests, "request", "次请求")}`;
  const rest = count > 1 ? tr(`, and ${count - 1} more`, `，另有 ${count - 1} 处`) : "";
  return tr(`${charge} from ${formatMark(largest)}${rest}`, `自 ${formatMark(largest)} 起 ${charge}${rest}`);
}

/** They come by size, which ranks a cache break far below what it cost. That order stays if a price is unknown. */
export function dearestFirst(findings: readonly WasteFinding[]): readonly WasteFinding[] {
  const isPriced = findings.every(({ costUsd }) => costUsd !== null);
  return isPriced ? findings.toSorted((a, b) => (b.costUsd ?? 0) - (a.costUsd ?? 0)) : findings;
}

/** A finding's price and culprit, what happened, and what to do. */
export function renderFinding(screen: Screen, finding: WasteFinding, rank: number, inputTokens: number): string[] {
  const { tokens, costUsd, culprit, title, remedy } = finding;
  const price = [
    ...(costUsd === null ? [] : [formatUsd(costUsd)]),
    `${about(tokens)} (${formatShare(tokens, inputTokens)})`,
  ];
  return [
    screen.bold(screen.line(`${`${rank}.`.padEnd(2)} ${price.join(" · ")}  ${culprit}`)),
    ...paragraph(screen, tr(`${title} ${remedy}`, title + remedy)),
  ];
}

function followUps(
  screen: Screen,
  { id, evidence: [largest], evidenceCount, state }: WasteFinding,
  target: AdviceScope,
): string[] {
  const evidence = largest
    ? [...paragraph(screen, describeEvidence(largest, evidenceCount)), command(inspectCommand(target, largest))]
    : [];
  const applied = paragraph(screen, tr("The settings already have this fix.", "设置中已包含这项修复。"));
  const fix = { ready: [command(adviseCommand(target, "--apply", id))], applied, manual: [] }[state];
  // The user may have a server with the same name as one of the example's.
  return [...evidence.map((line) => screen.dim(line)), ...(target.example ? [] : fix)];
}

function header(screen: Screen, advice: Advice): string[] {
  const { sessions, requests, inputTokens, costUsd, findings } = advice;
  const facts = [
    counted(sessions.length, "session", "个会话"),
    counted(requests, "request", "次请求"),
    tr(`${formatTokens(inputTokens)} input tokens`, `${formatTokens(inputTokens)} 输入 token`),
    ...(costUsd === null ? [] : [tr(`${formatCost(advice)} at list prices`, `按标价 ${formatCost(advice)}`)]),
  ];
  const share = formatShare(
    sumOf(findings, ({ tokens }) => tokens),
    inputTokens,
  );
  const verdict = findings.length
    ? tr(
        `${counted(findings.length, "finding", "")}, on ${share} of the input`,
        `${findings.length} 项发现，涉及 ${share} 的输入`,
      )
    : tr("No waste found", "没有发现浪费");
  return [screen.bold(screen.line(verdict)), ...screen.wrap(facts.join(" · ")).map((line) => screen.dim(line))];
}

function describeOutcome({
  culprit,
  per,
  beforeTokens,
  promisedTokens,
  afterTokens,
  sessionsSince,
  verdict,
}: FixOutcome): string {
  const [before, promised] = [formatTokens(beforeTokens), formatTokens(promisedTokens)];
  const sessions = counted(sessionsSince, "session", "个会话");
  const after =
    afterTokens === null
      ? ""
      : tr(
          `; ${formatTokens(afterTokens)} in ${sessions} since`,
          `；此后 ${sessions}中为 ${formatTokens(afterTokens)}`,
        );
  return tr(
    `${culprit}: ${VERDICTS[verdict][0]}. It took ${before} tokens a ${per}, and was to take ${promised}${after}.`,
    `${culprit}：${VERDICTS[verdict][1]}。原先每次${per === "call" ? "调用" : "请求"} ${before} token，预期 ${promised}${after}。`,
  );
}

function checksRun(screen: Screen, checks: readonly CheckRun[]): string[] {
  const list = (status: CheckRun["status"], introduction: string): string[] => {
    const names = checks.filter((check) => check.status === status).map(({ name }) => name);
    return names.length > 0 ? screen.wrap(introduction + names.join(tr("; ", "；"))) : [];
  };
  return [
    ...list("clean", tr("Checked, with nothing found: ", "已检查，未发现问题：")),
    ...list("noData", tr("Not checked, for lack of data: ", "缺少数据，未检查：")),
  ].map((line) => screen.dim(line));
}

export function renderAdvice(screen: Screen, advice: Advice, target: AdviceScope, showsAll: boolean): string {
  const { findings, notes, freshStart, outcomes, inputTokens } = advice;
  const shown = dearestFirst(findings).slice(0, showsAll ? undefined : MAX_FINDINGS);
  const hidden = findings.length - shown.length;
  const section = (title: string, note: string, lines: string[]): string[] =>
    lines.length > 0 ? [screen.heading(title, note), ...lines] : [];
  return joinBlocks([
    header(screen, advice),
    ...shown.map((each, at) => [
      ...renderFinding(screen, each, at + 1, inputTokens),
      ...followUps(screen, each, target),
    ]),
    hidden > 0 ? screen.wrap(tr(`--all shows ${hidden} more.`, `用 --all 查看其余 ${hidden} 项。`)) : [],
    section(
      tr("A fresh start", "重新开始"),
      tr("overlaps the findings", "与上述发现有重叠"),
      freshStart ? paragraph(screen, describeFreshStarts(freshStart, inputTokens)) : [],
    ),
    section(
      tr("Also", "另外"),
      "",
      notes.flatMap(({ text, place }) => [
        ...paragraph(screen, text),
        ...(place ? [screen.dim(command(inspectCommand(target, place)))] : []),
      ]),
    ),
    section(
      tr("Applied fixes", "已应用的修复"),
      "",
      outcomes.flatMap((each) => [
        ...paragraph(screen, describeOutcome(each)),
        screen.dim(command(`ctxkit advise --undo ${each.id}`)),
      ]),
    ),
    checksRun(screen, advice.checks),
  ]);
}
