// A month's sessions, turned round: each owner with the sessions that carried it and those that used it.
import { groupBy } from "../../../core/base/group-by.ts";
import type { Owner } from "../../../hosts/api/fixed-part.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { knownUsd } from "../../../sessions/meter.ts";
import { asLabel } from "../check.ts";
import { type Holding, ownerKey, useKey } from "./itemise.ts";
import type { SessionFigures } from "./month.ts";
import type { OwnerView } from "./views.ts";

export interface Carrying {
  session: SessionFigures;
  holding: Holding;
}

export interface OwnerRecord {
  owner: Owner;
  /** The newest session first. A plugin has several in one session: one for each of its parts. */
  carryings: Carrying[];
}

const pluginOrSelf = (owner: Owner): Owner => (owner.plugin ? { kind: "plugin", name: owner.plugin } : owner);

function recordsOf(carryings: readonly Carrying[], ownerOf: (holding: Holding) => Owner): OwnerRecord[] {
  const groups = groupBy(carryings, ({ holding }) => ownerKey(ownerOf(holding)));
  return [...groups.values()].map((group) => ({ owner: ownerOf((group[0] as Carrying).holding), carryings: group }));
}

export function ownersIn(sessions: readonly SessionFigures[]): OwnerRecord[] {
  const carryings = sessions.flatMap((session) => session.holdings.map((holding) => ({ session, holding })));
  return recordsOf(carryings, pluginOrSelf);
}

/** A plugin's skills, agents and servers. */
export function partsOf({ carryings }: OwnerRecord): OwnerRecord[] {
  return recordsOf(
    carryings.filter(({ holding }) => holding.plugin),
    (holding) => holding,
  );
}

/** A session whose host lost count of its calls gives NaN, which never passes for unused. */
export function usesOf({ owner, carryings }: OwnerRecord, sessions: readonly SessionFigures[]): number {
  const parts = [...new Set(carryings.map(({ holding }) => useKey(holding)))].filter((key) => key !== useKey(owner));
  // A call that names both a plugin and its part is counted under both.
  return sumOf(sessions, ({ uses }) =>
    uses
      ? Math.max(
          uses[useKey(owner)] ?? 0,
          sumOf(parts, (key) => uses[key] ?? 0),
        )
      : NaN,
  );
}

export const sessionsOf = (carryings: readonly Carrying[]): SessionFigures[] => [
  ...new Set(carryings.map(({ session }) => session)),
];

const tokensIn = (carryings: readonly Carrying[], session: SessionFigures | undefined): number =>
  sumOf(carryings, (each) => (each.session === session ? each.holding.tokens : 0));

export const newestTokens = (carryings: readonly Carrying[]): number =>
  Math.round(tokensIn(carryings, carryings.find(({ holding }) => holding.tokens > 0)?.session));

export const costOf = (carryings: readonly Carrying[]): number | null =>
  knownUsd(sumOf(carryings, ({ holding }) => holding.usd ?? NaN));

/** Whether the newest session of some project is among `carriers`. `sessions` are the newest first. */
export function isStillCarried(carriers: readonly SessionFigures[], sessions: readonly SessionFigures[]): boolean {
  return carriers.some((each) => sessions.find(({ project }) => project === each.project) === each);
}

export function ownerView(record: OwnerRecord, sessions: readonly SessionFigures[]): OwnerView {
  const { owner, carryings } = record;
  const uses = ["instructions", "hook", "host"].includes(owner.kind) ? NaN : usesOf(record, sessions);
  return {
    kind: owner.kind,
    name: asLabel(owner.name),
    tokens: isStillCarried(sessionsOf(carryings), sessions) ? newestTokens(carryings) : 0,
    costUsd: costOf(carryings),
    uses: Number.isNaN(uses) ? null : uses,
    sessions: sessionsOf(carryings).length,
  };
}
