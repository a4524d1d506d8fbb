// The parts of a usage report, which `ctxkit usage` and bare `ctxkit` put together.
import stringWidth from "fast-string-width";
import { groupBy } from "../../../core/base/group-by.ts";
import { tr } from "../../../core/base/language.ts";
import { renderTable, type TableColumn } from "../../../core/text/table.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { formatCost, formatShare, formatTokens, formatUsd } from "../../../sessions/ledger/format.ts";
import { BILL_CAUSE_NAMES } from "../../labels.ts";
import { BLOCK_MS, blockStartAt, isOverTime } from "../../usage/groups.ts";
import { CAUSES, type Grouping, type UsageFigures, type UsageGroup, type UsageSummary } from "../../usage/views.ts";
import type { Screen } from "../screen.ts";
import { counted } from "../words.ts";
import { describeSaving, folderName, GROUPING_NAMES } from "./words.ts";

const BAR_CELLS = { least: 6, most: 30 };
const EIGHTHS = " ▏▎▍▌▋▊▉";
/** On a narrower screen, only what matters most is shown. */
const ROOMY_CELLS = 72;
const SESSION_ID_CHARS = 13;

const figure = (english: string, chinese: string): TableColumn => ({ title: tr(english, chinese), align: "right" });

export function usageHeadline(screen: Screen, period: string, total: UsageFigures): string[] {
  const [input, output] = [formatTokens(total.inputTokens), formatTokens(total.outputTokens)];
  const cached = formatShare(total.cacheReadTokens, total.inputTokens);
  const facts = [
    counted(total.sessions, "session", "个会话"),
    counted(total.requests, "request", "次请求"),
    tr(`${input} tokens in (${cached} cached)`, `输入 ${input} token（缓存命中 ${cached}）`),
    tr(`${output} out`, `输出 ${output}`),
  ];
  const cost = total.costUsd === null ? tr("Cost unknown", "费用未知") : formatCost(total);
  return [
    screen.bold(screen.line(`${cost} · ${period}`)),
    ...screen.wrap(facts.join(" · ")).map((line) => screen.dim(line)),
  ];
}

/** A project goes by its folder's name, unless two have the same. */
function namer(by: Grouping, groups: readonly UsageGroup[]): (group: UsageGroup) => string {
  const namesakes = groupBy(new Set(groups.map(({ project }) => project ?? "")), folderName);
  const projectName = (project: string): string =>
    namesakes.get(folderName(project))?.length === 1 ? folderName(project) : project;
  const unknown = tr("(unknown)", "（未知）");
  return ({ key, project, firstAt }) => {
    const where = projectName(project ?? "");
    if (by === "project") return where || unknown;
    if (by === "branch") return `${where} ${key.slice(key.lastIndexOf(":") + 1) || unknown}`.trim();
    if (by === "session") return `${key.slice(0, SESSION_ID_CHARS)} ${where}`;
    const isOpen = by === "block" && Date.now() < blockStartAt(Date.parse(firstAt)) + BLOCK_MS;
    return isOpen ? key + tr(" (now)", "（当前）") : key || unknown;
  };
}

function bar(share: number, cells: number): string {
  const eighths = Math.max(share > 0 ? 1 : 0, Math.round(8 * share * cells));
  return ("█".repeat(eighths >> 3) + EIGHTHS.charAt(eighths % 8)).trimEnd();
}

function sumUp(groups: readonly UsageFigures[]): UsageFigures {
  const [first] = groups as [UsageFigures];
  const names = Object.keys(first) as (keyof UsageFigures)[];
  const sums = Object.fromEntries(names.map((name) => [name, sumOf(groups, (group) => Number(group[name]))]));
  const isPriced = groups.some(({ costUsd }) => costUsd !== null);
  return { ...first, ...sums, ...(isPriced ? {} : { costUsd: null }) };
}

/** The latest `limit` periods, or the costliest groups, each with a bar. One more row holds the rest. */
export function groupTable(screen: Screen, by: Grouping, groups: readonly UsageGroup[], limit: number): string[] {
  const count = limit || groups.length;
  const shown = isOverTime(by) ? groups.slice(-count) : groups.slice(0, count);
  const rest = groups.filter((group) => !shown.includes(group));
  const nameOf = namer(by, groups);
  const rows = shown.map((group): [string, UsageFigures] => [nameOf(group), group]);
  if (rest.length > 0 && isOverTime(by))
    rows.unshift([tr(`${rest.length} earlier`, `更早 ${rest.length} 项`), sumUp(rest)]);
  else if (rest.length > 0) rows.push([tr(`${rest.length} more`, `其余 ${rest.length} 项`), sumUp(rest)]);

  const isRoomy = screen.width >= ROOMY_CELLS;
  const fitted = <Cell>([name, requests, input, cached, output, cost]: Cell[]): Cell[] =>
    (isRoomy ? [name, requests, input, cached, output, cost] : [name, input, cost]) as Cell[];
  const columns = fitted<TableColumn>([
    { title: tr(...GROUPING_NAMES[by]), shrinks: true },
    figure("requests", "请求"),
    figure("input", "输入"),
    figure("cached", "缓存命中"),
    figure("output", "输出"),
    figure("cost", "费用"),
  ]);
  const cells = rows.map(([name, usage]) =>
    fitted([
      name,
      String(usage.requests),
      formatTokens(usage.inputTokens),
      formatShare(usage.cacheReadTokens, usage.inputTokens),
      formatTokens(usage.outputTokens),
      formatCost(usage),
    ]),
  );
  const [header = "", ...lines] = renderTable(columns, cells, screen.width - BAR_CELLS.least - 1).split("\n");
  const barCells = Math.min(BAR_CELLS.most, screen.width - stringWidth(header) - 1);
  const isPriced = shown.some(({ costUsd }) => costUsd);
  const sizeOf = (usage: UsageFigures): number => (isPriced ? (usage.costUsd ?? 0) : usage.inputTokens);
  const largest = shown.reduce((most, group) => Math.max(most, sizeOf(group)), Number.MIN_VALUE);
  const barOf = (usage: UsageFigures | undefined): string =>
    usage && barCells > 0 && shown.includes(usage as UsageGroup) ? bar(sizeOf(usage) / largest, barCells) : "";
  return [
    screen.dim(screen.line(header)),
    ...lines.map((line, at) =>
      `${screen.line(line)} ${screen.inColourOf("toolResults", barOf(rows[at]?.[1]))}`.trimEnd(),
    ),
  ];
}

interface CauseRow {
  figures: string[];
  saving: string;
  command: string;
}

function causeRows({ causes, savings, compactionWouldSaveUsd }: UsageSummary, costUsd: number): CauseRow[] {
  const rows = CAUSES.map((cause) => ({
    figures: [tr(...BILL_CAUSE_NAMES[cause]), formatUsd(causes[cause]), formatShare(causes[cause], costUsd)],
    saving: describeSaving(savings[cause]),
    command: savings[cause].command,
  }));
  const [history, ...others] = rows;
  if (!history || !compactionWouldSaveUsd) return rows;
  // The history's second remedy has a line of its own, unless it is the only one.
  const usd = `≈${formatUsd(compactionWouldSaveUsd)}`;
  const compacting = { saving: tr(`would save ${usd}`, `可省 ${usd}`), command: "ctxkit advise" };
  return history.saving
    ? [history, { figures: ["", "", ""], ...compacting }, ...others]
    : [{ ...history, ...compacting }, ...others];
}

export function whyTable(screen: Screen, summary: UsageSummary): string[] {
  if (!summary.total.costUsd) return [];
  const rows = causeRows(summary, summary.total.costUsd);
  const columns = [{ title: tr("why", "原因"), shrinks: true }, figure("cost", "费用"), figure("share", "占比")];
  const wide = renderTable(
    [...columns, { title: tr("with ctxkit", "使用 ctxkit") }, { title: "" }],
    rows.map(({ figures, saving, command }) => [...figures, saving, command]),
  ).split("\n");
  if (wide.every((line) => stringWidth(line) <= screen.width)) return wide.with(0, screen.dim(wide[0] ?? ""));
  const [header = "", ...lines] = screen.table(
    columns,
    rows.map(({ figures }) => figures),
  );
  const remedyLines = ({ saving, command }: CauseRow): string[] =>
    saving ? screen.wrap(`${saving}: ${command}`, screen.width - 2).map((line) => screen.dim(`  ${line}`)) : [];
  return [header, ...rows.flatMap((row, at) => [lines[at] ?? "", ...remedyLines(row)])].filter((line) => line.trim());
}

export function usageCaveats(screen: Screen, { total, unpricedModels }: UsageSummary): string[] {
  const notes = [tr("At list prices: a subscription is billed otherwise.", "按标价计算，订阅的计费方式不同。")];
  if (total.unrecordedOutputTokens > 0) {
    const tokens = formatTokens(total.unrecordedOutputTokens, "estimated");
    notes.push(
      tr(
        `The cost includes ${tokens} tokens of output that the host did not record.`,
        `费用包含宿主未记录的 ${tokens} token 输出。`,
      ),
    );
  }
  if (unpricedModels.length > 0) {
    const models = unpricedModels.map((model) => model || "?").join(", ");
    notes.push(
      tr(
        `No price is known for ${models}: add it under "prices" in the config.`,
        `${models} 没有已知价格：可在配置的“prices”中添加。`,
      ),
    );
  }
  return screen.wrap(notes.join(tr(" ", ""))).map((line) => screen.dim(line));
}
