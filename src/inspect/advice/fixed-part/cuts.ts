// The settings that a month's sessions argue for. Nothing here writes.
import { existsSync } from "node:fs";
import { CtxkitError } from "../../../core/base/errors.ts";
import { quickHash } from "../../../core/base/hash.ts";
import { tr } from "../../../core/base/language.ts";
import type { FixedPartAdapter, OwnerKind } from "../../../hosts/api/fixed-part.ts";
import { isInForce, type SettingEdit } from "../../../hosts/settings/edits.ts";
import type { Site } from "../../../hosts/settings/host-settings.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { formatTokens } from "../../../sessions/ledger/format.ts";
import { knownUsd } from "../../../sessions/meter.ts";
import { COMPACTION_LIMIT_TOKENS, MIN_SAVED_SHARE } from "../../usage/compaction-estimate.ts";
import { asLabel, plural } from "../check.ts";
import { OWN_NAME } from "../own.ts";
import type { SessionFigures } from "./month.ts";
import {
  type Carrying,
  costOf,
  isStillCarried,
  newestTokens,
  type OwnerRecord,
  partsOf,
  sessionsOf,
  usesOf,
} from "./owners.ts";
import type { Cut } from "./views.ts";

/** In fewer sessions, a thing has hardly had the chance to be needed. */
export const MIN_SESSIONS = 3;
/** Something installed since the period began gets this long to be used. */
const TRIAL_MS = 7 * 86_400_000;
const ID_DIGITS = 6;

export interface Evidence {
  host: string;
  adapter: FixedPartAdapter;
  site: Site;
  /** The latest to start first: of all projects, and of the current one. */
  sessions: readonly SessionFigures[];
  here: readonly SessionFigures[];
}

export interface PlannedCut {
  cut: Cut;
  host: string;
  edits: SettingEdit[];
  /** What it takes out of requests. */
  carryings: readonly Carrying[];
  /** What it puts into each in exchange. */
  addedTokens?: number;
}

const REMEDIES: Partial<Record<OwnerKind, [string, string]>> = {
  plugin: ["Disable the plugin. It stays installed.", "停用该插件，不会卸载。"],
  skill: ["Take the skill off the model's list. Its files stay.", "不再向模型列出该技能，文件保留。"],
  agent: ["Take the agent off the model's list. Its file stays.", "不再向模型列出该子代理，文件保留。"],
  server: ["Switch the server off. Its entry stays.", "关闭该服务器，配置保留。"],
  tool: ["Deny the tool, so that its definition is not sent.", "禁用该工具，不再发送它的定义。"],
};

export function planned(
  { host, site }: Evidence,
  facts: Omit<Cut, "id" | "state">,
  draftEdits: () => SettingEdit[],
  carryings: readonly Carrying[] = [],
): PlannedCut[] {
  const { kind, name, scope } = facts;
  const hash = quickHash([host, kind, name, scope === "project" ? site.projectRoot : ""].join("\n")).slice(-ID_DIGITS);
  const id = `${`${kind}-${name}`.replace(/[^A-Za-z0-9]+/g, "-").slice(0, 40)}-${hash}`.replace("--", "-");
  try {
    const edits = draftEdits();
    const state = edits.every((edit) => isInForce(site.draft, edit)) ? "applied" : "ready";
    return edits.length > 0 ? [{ cut: { id, ...facts, name: asLabel(name), state }, host, edits, carryings }] : [];
  } catch (error) {
    // Settings that cannot be read cannot be edited. `ctxkit doctor` names the fault.
    if (error instanceof CtxkitError) return [];
    throw error;
  }
}

/** Whether the owner is still there, has had its chance in `sessions`, and was never used in them. */
function isIdleIn(record: OwnerRecord, sessions: readonly SessionFigures[]): boolean {
  const among = new Set(sessions);
  const carriers = sessionsOf(record.carryings).filter((session) => among.has(session));
  const oldest = carriers.at(-1);
  if (!oldest || carriers.length < MIN_SESSIONS || usesOf(record, sessions) !== 0) return false;
  const isStillThere = isStillCarried(carriers, sessions);
  const wasAlwaysThere = sessions.findLast(({ project }) => project === oldest.project) === oldest;
  return isStillThere && (wasAlwaysThere || (sessions[0]?.startedAt ?? 0) - oldest.startedAt >= TRIAL_MS);
}

/** Without definitions that have been deferred since, which switching the owner off would not save again. */
function stillSent({ carryings }: OwnerRecord): Carrying[] {
  const isDefined = carryings.some(({ session, holding }) => holding.isDefinition && session === carryings[0]?.session);
  return carryings.filter(({ holding }) => isDefined || !holding.isDefinition);
}

function switchingOff(evidence: Evidence, record: OwnerRecord): PlannedCut[] {
  const { adapter, site, sessions, here } = evidence;
  const { owner } = record;
  const remedy = REMEDIES[owner.kind];
  const scope = isIdleIn(record, sessions) ? "everywhere" : "project";
  if (!remedy || (scope === "project" && !isIdleIn(record, here))) return [];
  const carryings = stillSent(record).filter(({ session }) => scope === "everywhere" || here.includes(session));
  // Some settings are kept for each project, so "everywhere" is asked of every checkout that carried the owner.
  const roots = scope === "project" ? [] : sessionsOf(carryings).map(({ root }) => root);
  const sites = [...new Set([site.projectRoot, ...roots.filter(existsSync)])].map((projectRoot) => ({
    ...site,
    projectRoot,
  }));
  const { kind, name } = owner;
  const facts = { kind, name, scope, remedy: tr(...remedy), tokens: newestTokens(carryings) } as const;
  const draftEdits = (): SettingEdit[] => sites.flatMap((each) => adapter.switchOff(each, owner, scope));
  return planned(evidence, { ...facts, savedUsd: costOf(carryings) }, draftEdits, carryings);
}

export const isForeign = ({ owner }: OwnerRecord): boolean => !owner.name.toLowerCase().includes(OWN_NAME);

/** A plugin goes whole if it can. Otherwise its unused parts go, where the host has a setting for them. */
export function cutsOfUnused(evidence: Evidence, records: readonly OwnerRecord[]): PlannedCut[] {
  return records.filter(isForeign).flatMap((record) => {
    const whole = switchingOff(evidence, record);
    return whole.length > 0 ? whole : partsOf(record).flatMap((part) => switchingOff(evidence, part));
  });
}

export function unusedWithoutCut(
  { sessions }: Evidence,
  records: readonly OwnerRecord[],
  cuts: readonly PlannedCut[],
): string[] {
  const taken = new Set(cuts.flatMap(({ carryings }) => carryings));
  return records
    .filter((record) => ["plugin", "server"].includes(record.owner.kind) && isForeign(record))
    .filter((record) => isIdleIn(record, sessions) && stillSent(record).some((each) => !taken.has(each)))
    .map(({ owner }) => asLabel(owner.name));
}

function isWorthwhile(savedUsd: number, { sessions }: Evidence): boolean {
  return savedUsd > MIN_SAVED_SHARE * sumOf(sessions, ({ inputUsd }) => inputUsd);
}

export function cacheLifetimeCut(evidence: Evidence): PlannedCut[] {
  const { adapter, site, sessions } = evidence;
  const costs = sessions.flatMap(({ lifetime }) => lifetime ?? []);
  const current = costs[0]?.current;
  if (!current || costs.length < MIN_SESSIONS) return [];
  const other = current === "long" ? "short" : "long";
  const savedUsd = sumOf(costs, (each) => each[current] - each[other]);
  if (!isWorthwhile(savedUsd, evidence)) return [];
  const pauses = sumOf(costs, (each) => each.pauses);
  const remedy =
    other === "long"
      ? tr(
          `Keep the cache for an hour. Writes cost more, but ${plural(pauses, "pause")} of 5 to 60 minutes cost more still.`,
          `将缓存保留一小时。写入更贵，但 ${pauses} 次 5 至 60 分钟的停顿代价更高。`,
        )
      : tr(
          `Keep the cache for five minutes. An hour's dearer writes do not pay for ${plural(pauses, "pause")} of 5 to 60 minutes.`,
          `将缓存保留五分钟。5 至 60 分钟的停顿只有 ${pauses} 次，不值得为一小时的缓存多付写入费用。`,
        );
  const facts = { kind: "cacheLifetime", name: other, scope: "everywhere", remedy, tokens: 0 } as const;
  return planned(
    evidence,
    { ...facts, savedUsd: knownUsd(savedUsd) },
    () => adapter.setCacheLifetime?.(site, other) ?? [],
  );
}

export function compactionLimitCut(evidence: Evidence): PlannedCut[] {
  const { adapter, site, sessions } = evidence;
  const savedUsd = sumOf(sessions, (each) => each.compactionSavedUsd);
  if (!isWorthwhile(savedUsd, evidence)) return [];
  const name = formatTokens(COMPACTION_LIMIT_TOKENS);
  const remedy = tr(
    `Have the host compact at ${name} tokens. Long sessions cost less, and are summarised sooner.`,
    `让宿主在 ${name} token 时压缩。长会话更省钱，但会更早被摘要。`,
  );
  const facts = { kind: "compactionLimit", name, scope: "everywhere", remedy, tokens: 0 } as const;
  const draftEdits = (): SettingEdit[] => adapter.setCompactionLimit?.(site, COMPACTION_LIMIT_TOKENS) ?? [];
  return planned(evidence, { ...facts, savedUsd: knownUsd(savedUsd) }, draftEdits);
}
