// Cuts that keep tools within the model's reach: a request then holds only their names, until the model loads one.
import { tr } from "../../../core/base/language.ts";
import { knownUsd } from "../../../sessions/meter.ts";
import { type Evidence, isForeign, MIN_SESSIONS, type PlannedCut, planned } from "./cuts.ts";
import { useKey } from "./itemise.ts";
import type { SessionFigures } from "./month.ts";
import { type Carrying, costOf, isStillCarried, newestTokens, type OwnerRecord, sessionsOf } from "./owners.ts";

/** Loading a tool takes a request of its own, which costs more than a small server's definitions if it is often needed. */
const MAX_USING_SHARE = 0.2;

const isDefinition = ({ holding }: Carrying): boolean => holding.isDefinition === true;
const wasIdle = ({ session: { uses }, holding }: Carrying): boolean => uses !== undefined && !uses[useKey(holding)];

function searchesTools({ adapter }: Evidence, { holdings }: SessionFigures): boolean {
  return holdings.some(({ kind, name }) => kind === "tool" && name === adapter.deferral?.searchTool);
}

/** For servers that are sent whole although the host could defer them, and that few sessions call. */
export function serverDeferrals(evidence: Evidence, records: readonly OwnerRecord[]): PlannedCut[] {
  const { adapter, site, sessions } = evidence;
  return records.filter(isForeign).flatMap(({ owner: { kind, name }, carryings: all }) => {
    const carryings = all.filter(isDefinition);
    const newest = carryings[0]?.session;
    if (kind !== "server" || !newest || !searchesTools(evidence, newest)) return [];
    const idle = carryings.filter(wasIdle);
    const isSeldomUsed = carryings.length - idle.length <= MAX_USING_SHARE * carryings.length;
    if (!isStillCarried([newest], sessions) || !isSeldomUsed || idle.length < MIN_SESSIONS) return [];
    const remedy = tr(
      "Defer the server's tools. It stays on, and the model loads one when it needs it.",
      "延迟加载该服务器的工具。服务器保持开启，模型需要时再加载。",
    );
    const facts = { kind: "deferral", name, scope: "everywhere", remedy, tokens: newestTokens(carryings) } as const;
    const draftEdits = () => adapter.deferral?.deferServer(site, name) ?? [];
    return planned(evidence, { ...facts, savedUsd: costOf(idle) }, draftEdits, carryings);
  });
}

/** For a host whose search for tools is off, so that it sends them all whole. What `others` take out is not counted again. */
export function toolSearchCut(
  evidence: Evidence,
  records: readonly OwnerRecord[],
  others: readonly PlannedCut[],
): PlannedCut[] {
  const { adapter, site, sessions } = evidence;
  const { deferral } = adapter;
  if (!deferral || !sessions[0] || searchesTools(evidence, sessions[0])) return [];
  const taken = new Set(others.flatMap(({ carryings }) => carryings));
  const isDeferrable = ({ holding: { kind, name } }: Carrying): boolean =>
    kind === "server" || deferral.builtInTools.includes(name);
  const carryings = records
    .filter(isForeign)
    .flatMap((record) => record.carryings)
    .filter((each) => isDefinition(each) && isDeferrable(each) && !taken.has(each))
    .filter(({ session }) => !searchesTools(evidence, session))
    .sort((a, b) => b.session.startedAt - a.session.startedAt);
  const definedTokens = newestTokens(carryings);
  const tokens = definedTokens - deferral.searchTokens;
  if (tokens <= 0 || sessionsOf(carryings).length < MIN_SESSIONS) return [];
  const idleUsd = costOf(carryings.filter(wasIdle));
  const savedUsd = idleUsd && knownUsd((idleUsd * tokens) / definedTokens);
  const remedy = tr(
    "Switch tool search on, so that MCP tools and the host's rarer tools load only when the model needs them.",
    "开启工具搜索：MCP 工具和宿主不常用的工具只在模型需要时才加载。",
  );
  const facts = { kind: "toolSearch", name: "on", scope: "everywhere", remedy, tokens, savedUsd } as const;
  return planned(evidence, facts, () => deferral.switchSearchOn(site), carryings).map((cut) => ({
    ...cut,
    addedTokens: deferral.searchTokens,
  }));
}
