import { groupBy } from "../../core/base/group-by.ts";
import { tr } from "../../core/base/language.ts";
import { printResult, warn } from "../../core/cli/command.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { type Listing, type SessionScope, whereItLooked } from "../../sessions/find-session.ts";
import { formatCost, formatTokens } from "../../sessions/ledger/format.ts";
import { localTime, periodOf } from "../usage/period.ts";
import { type BilledSessionRow, billedSessions } from "../usage/session-rows.ts";
import { countUsage } from "../usage/usage.ts";
import type { SessionOrder } from "../usage/views.ts";
import { joinBlocks, Screen } from "./screen.ts";
import { folderName } from "./usage/words.ts";

const DEFAULT_LIMIT = 20;
const MIN_ID_CHARS = 13;
/** On a narrower screen, the host and the tokens give way to the title. */
const ROOMY_CELLS = 100;

export async function sessions(
  workspace: Workspace,
  options: SessionScope & { since?: string; sort?: SessionOrder; limit?: number; json?: boolean },
): Promise<void> {
  const { host, root, sort, limit = options.json ? 0 : DEFAULT_LIMIT } = options;
  const { since } = periodOf(options);
  const { rows, count, listing, problems } = await countUsage(workspace, { host, root }, (store, { sessions }) =>
    billedSessions(sessions, store, { since, sort, limit }),
  );
  for (const problem of problems) warn(problem);
  printResult(rows, options, () => render(new Screen(workspace.env), rows, count, listing));
}

function render(screen: Screen, rows: readonly BilledSessionRow[], count: number, listing: Listing): string {
  if (listing.sessions.length === 0) {
    return `${tr("There are no sessions.", "没有找到会话。")} ${whereItLooked(listing.folders)}`;
  }
  if (rows.length === 0) return tr("No session is that recent.", "这段时间内没有会话。");
  const ifRoomy = <Cell>(cell: Cell): Cell[] => (screen.width >= ROOMY_CELLS ? [cell] : []);
  const columns = [
    { title: tr("session", "会话") },
    ...ifRoomy({ title: tr("host", "宿主") }),
    { title: tr("updated", "更新时间") },
    ...ifRoomy({ title: tr("tokens", "token"), align: "right" as const }),
    { title: tr("cost", "费用"), align: "right" as const },
    { title: tr("project", "项目") },
    { title: tr("title", "标题"), shrinks: true },
  ];
  const shortId = shortIds(listing.sessions.map(({ ref }) => ref.sessionId));
  const cells = rows.map((row) => [
    shortId(row.sessionId),
    ...ifRoomy(row.host),
    localTime(Date.parse(row.updatedAt ?? "")),
    ...ifRoomy(formatTokens(row.inputTokens + row.outputTokens)),
    formatCost(row),
    screen.line(row.inThisProject ? tr("(this one)", "（本项目）") : folderName(row.cwd ?? ""), 16),
    row.title ?? "",
  ]);
  const more = count - rows.length;
  const rest = tr(`${more} more: --limit 0 lists all.`, `另有 ${more} 个：用 --limit 0 列出全部。`);
  return joinBlocks([screen.table(columns, cells), more > 0 ? [screen.dim(rest)] : []]);
}

/** A function that cuts an id to a start that `inspect` will take for it alone. */
function shortIds(ids: readonly string[]): (id: string) => string {
  const alike = groupBy(ids, (id) => id.slice(0, MIN_ID_CHARS));
  return (id) => {
    let length = MIN_ID_CHARS;
    const others = alike.get(id.slice(0, length))?.filter((other) => other !== id) ?? [];
    while (length < id.length && others.some((other) => other.startsWith(id.slice(0, length)))) length++;
    return id.slice(0, length);
  };
}
