import { groupBy } from "../../../core/base/group-by.ts";
import { tr } from "../../../core/base/language.ts";
import { hostById } from "../../../hosts/list.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { formatShare, formatUsd } from "../../../sessions/ledger/format.ts";
import { MIN_SESSIONS } from "../../advice/fixed-part/cuts.ts";
import type { Cut, FixedPart, OwnerView } from "../../advice/fixed-part/views.ts";
import { localDate } from "../../usage/period.ts";
import type { Screen } from "../screen.ts";
import { counted } from "../words.ts";
import { about } from "./words.ts";

const MAX_OWNERS = 12;
const NAMED_CUTS = 4;

const KINDS: Record<OwnerView["kind"], [string, string]> = {
  plugin: ["plugin", "插件"],
  skill: ["skill", "技能"],
  agent: ["agent", "子代理"],
  server: ["MCP server", "MCP 服务器"],
  tool: ["built-in tool", "内置工具"],
  instructions: ["instructions", "指令文件"],
  hook: ["hook", "钩子"],
  host: ["host", "宿主"],
};

const HOST_PARTS: Record<string, [string, string]> = {
  system: ["system prompt", "系统提示词"],
  injected: ["its own notices", "宿主自己的提示"],
  unrecorded: ["not recorded", "未记录的部分"],
};

const REASONS: Record<Cut["scope"] | "deferral", [string, string]> = {
  everywhere: ["never used, to be switched off", "从未使用，可以关闭"],
  project: ["used only in other projects, to be off in this one", "只在其他项目用过，可在本项目关闭"],
  deferral: ["seldom or never used, to be loaded on demand", "很少或从未使用，可改为按需加载"],
};

const price = (usd: number | null): string => (usd === null ? "?" : formatUsd(usd));
const totalUsd = (amounts: readonly (number | null)[]): number | null =>
  amounts.includes(null) ? null : sumOf(amounts, (usd) => usd ?? 0);

function ownerRow({ kind, name, tokens, costUsd, uses }: OwnerView): string[] {
  const words = kind === "host" ? HOST_PARTS[name] : undefined;
  const used = uses === 0 ? tr("never", "从未") : String(uses ?? "");
  return [tr(...KINDS[kind]), words ? tr(...words) : name, tokens ? about(tokens) : "", price(costUsd), used];
}

/** The owners that are not listed by name, as one row for each kind. */
function restOf(owners: readonly OwnerView[]): OwnerView[] {
  return [...groupBy(owners, ({ kind }) => kind)].map(([kind, group]) => {
    const first = group[0] as OwnerView;
    if (group.length === 1) return first;
    return {
      kind,
      name: tr(`${group.length} more`, `其余 ${group.length} 个`),
      tokens: sumOf(group, ({ tokens }) => tokens),
      costUsd: totalUsd(group.map(({ costUsd }) => costUsd)),
      uses: first.uses === null ? null : sumOf(group, ({ uses }) => uses ?? 0),
      sessions: first.sessions,
    };
  });
}

function describeCuts(cuts: readonly Cut[]): string {
  const { kind, scope, remedy } = cuts[0] as Cut;
  const usd = totalUsd(cuts.map(({ savedUsd }) => savedUsd));
  const saving = usd === null ? "" : `≈${formatUsd(usd)} · `;
  if (kind === "toolSearch" || kind === "cacheLifetime" || kind === "compactionLimit") return saving + remedy;
  const names = [...cuts.slice(0, NAMED_CUTS).map(({ name }) => name), ...(cuts.length > NAMED_CUTS ? ["…"] : [])];
  const [english, chinese] = KINDS[kind === "deferral" ? "server" : kind];
  const what = counted(cuts.length, english, `个${chinese.replace(/^\w/, " $&")}`);
  const where = tr(...REASONS[kind === "deferral" ? kind : scope]);
  return tr(`${saving}${what} ${where}: ${names.join(", ")}`, `${saving}${what}${where}：${names.join("、")}`);
}

/** Every cut with its id, for a review. */
export function listCuts(screen: Screen, cuts: readonly Cut[]): string[] {
  return [...groupBy(cuts, ({ remedy, scope }) => remedy + scope).values()].flatMap((group) => {
    const { remedy, scope } = group[0] as Cut;
    const facts = ({ tokens, savedUsd }: Cut): string =>
      [...(tokens ? [about(tokens)] : []), price(savedUsd)].join(" · ");
    return [
      ...screen.wrap(scope === "project" ? tr(`In this project: ${remedy}`, `在本项目中：${remedy}`) : remedy),
      // An id is never cut, so that it can be copied.
      ...group.map(
        (cut) =>
          `  ${cut.id}  ${screen.dim(facts(cut))}${/^[ -~]*$/.test(cut.name) ? "" : `  ${screen.line(cut.name)}`}`,
      ),
    ];
  });
}

function offer(screen: Screen, part: FixedPart, showsAll: boolean): string[] {
  const ready = part.cuts.filter(({ state }) => state === "ready");
  const { firstRequestTokens: before, predictedTokens: after, problems, sessions } = part;
  const groups = [...groupBy(ready, ({ kind, scope }) => kind + scope).values()];
  const share = formatShare(before - after, before);
  const outlook = tr(
    `With these settings, the first request should fall from ${about(before)} to ${about(after)} tokens (−${share}).`,
    `采用这些设置后，第一次请求预计从 ${about(before)} 降到 ${about(after)} token（−${share}）。`,
  );
  const tooFew = tr(
    `Nothing counts as unused before ${MIN_SESSIONS} sessions.`,
    `至少要有 ${MIN_SESSIONS} 个会话，才能判断什么没有用到。`,
  );
  const unread = tr(
    `Nothing is offered as unused, since a session could not be read: ${problems[0]}`,
    `有会话无法读取，因此不建议关闭任何东西：${problems[0]}`,
  );
  const byHand = tr(
    `Never called either, but they have hooks or are set elsewhere, so switch them off in the host if you agree: ${part.unusedWithoutCut.join(", ")}`,
    `以下各项也从未调用，但它们带有钩子或配置在别处，如不需要请在宿主中关闭：${part.unusedWithoutCut.join("、")}`,
  );
  return [
    ...(showsAll ? listCuts(screen, ready) : groups.flatMap((group) => screen.wrap(describeCuts(group)))),
    ...(ready.length > 0 && after < before ? screen.wrap(outlook) : []),
    ...(part.unusedWithoutCut.length > 0 ? screen.wrap(byHand) : []),
    ...(sessions < MIN_SESSIONS ? screen.wrap(tooFew).map((line) => screen.dim(line)) : []),
    ...(problems.length > 0 ? screen.wrap(unread).map((line) => screen.warning(line)) : []),
  ];
}

export function renderFixedPart(screen: Screen, part: FixedPart, showsAll: boolean): string[][] {
  const { host, until, sessions, projects, firstRequestTokens, tokensBeforeCuts, owners } = part;
  const { name } = hostById(host);
  const [size, day] = [about(firstRequestTokens), localDate(Date.parse(until))];
  const facts = [
    tr(`30 days to ${day}`, `截至 ${day} 的 30 天`),
    counted(sessions, "session", "个会话"),
    counted(projects, "project", "个项目"),
    price(totalUsd(owners.map(({ costUsd }) => costUsd))),
  ];
  if (tokensBeforeCuts !== null) {
    facts.push(tr(`${about(tokensBeforeCuts)} tokens before the cuts`, `削减前为 ${about(tokensBeforeCuts)} token`));
  }
  const shown = showsAll ? owners : [...owners.slice(0, MAX_OWNERS), ...restOf(owners.slice(MAX_OWNERS))];
  const columns = [
    { title: tr("Owner", "归属") },
    { title: "", shrinks: true },
    { title: tr("Tokens", "token"), align: "right" },
    { title: tr("Cost", "费用"), align: "right" },
    { title: tr("Uses", "使用次数"), align: "right" },
  ] as const;
  const title = tr(`${name}'s fixed part: ${size} tokens a request`, `${name} 的固定部分：每次请求 ${size} token`);
  return [
    [
      screen.heading(title),
      ...screen.wrap(facts.join(" · ")).map((line) => screen.dim(line)),
      ...screen.table(columns, shown.map(ownerRow)),
    ],
    offer(screen, part, showsAll),
  ];
}
