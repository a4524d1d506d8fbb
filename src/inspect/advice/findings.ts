// Runs the checks, and prices what they find.

import { loadProfiles } from "../../compress/profiles/load.ts";
import { quickHash } from "../../core/base/hash.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { Item } from "../../hosts/api/timeline.ts";
import { type Conversation, positionAt, projectOf } from "../../sessions/conversation.ts";
import { sumOf } from "../../sessions/ledger/apportion.ts";
import type { Stay } from "../../sessions/ledger/ledger.ts";
import { type Amount, knownUsd, totalOf } from "../../sessions/meter.ts";
import {
  asLabel,
  type CalledTools,
  type Culprit,
  groupsOf,
  labelOf,
  type Surcharge,
  type Survey,
  type Waste,
} from "./check.ts";
import { CHECKS, NOTE_CHECKS } from "./checks/index.ts";
import type { Advice, AdviceNote, ChargeView, CheckRun, FindingKind, WasteFinding } from "./views.ts";

/** A smaller finding is not worth anyone's attention. */
const MIN_FINDING_TOKENS = 2000;
const MIN_FINDING_SHARE = 0.005;
/** Tokens that missed the cache cost ten times the others or more, so a few can be a fair share of the bill. */
const MIN_COST_SHARE = 0.01;
const EVIDENCE_ROWS = 20;
const ID_DIGITS = 6;

export type Review = Pick<Advice, "findings" | "notes" | "checks">;

interface Priced extends Amount {
  charge: Culprit | Surcharge;
  stays: readonly Stay[];
}

function priced(charge: Culprit | Surcharge): Priced {
  if (!("item" in charge)) return { charge, stays: [charge.stay], tokens: charge.tokens, usd: charge.usd };
  const { meter, ledger } = charge.conversation;
  const stays = ledger.staysOf(charge.item).map(({ from, to }) => ({ from, to: Math.min(to, ledger.entries.length) }));
  return { charge, stays, ...meter.carrying(charge.item) };
}

function evidenceOf({ charge, stays, tokens }: Priced, culprit: string): ChargeView {
  const requests = sumOf(stays, ({ from, to }) => to - from);
  const [item, label] = "item" in charge ? [charge.item, labelOf(charge)] : [charge.cause, charge.label || culprit];
  const place = positionAt(charge.conversation, stays[0]?.from ?? 0, item);
  return { ...place, label: asLabel(label), tokens: Math.round(tokens / Math.max(1, requests)), requests };
}

function requestsCarrying(charges: readonly Priced[]): number {
  return sumOf(new Set(charges.map(({ charge }) => charge.conversation)), (conversation) => {
    const isCarrying = new Uint8Array(conversation.timeline.requests.length);
    const stays = charges.flatMap((each) => (each.charge.conversation === conversation ? each.stays : []));
    for (const { from, to } of stays) isCarrying.fill(1, from, to);
    return sumOf(isCarrying, Number);
  });
}

function findingOf(kind: FindingKind, waste: Waste, { host }: Survey, project: string): WasteFinding {
  const { culprit, key = culprit, title, remedy, avoidableShare, fix = null } = waste;
  const charges = waste.charges.map(priced).sort((a, b) => b.tokens - a.tokens);
  const { tokens, usd } = totalOf(charges);
  const hash = quickHash([host, project, key].join("\n")).slice(-ID_DIGITS);
  return {
    id: `${kind.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}-${hash}`,
    kind,
    host,
    culprit: asLabel(culprit),
    title,
    remedy,
    tokens,
    requests: requestsCarrying(charges),
    costUsd: knownUsd(usd),
    avoidableTokens: avoidableShare === undefined ? null : Math.round(avoidableShare * tokens),
    evidence: charges.slice(0, EVIDENCE_ROWS).map((charge) => evidenceOf(charge, culprit)),
    evidenceCount: charges.length,
    fix,
    state: "manual",
  };
}

function findingsIn(survey: Survey & { claimed: Set<Item> }, project: string): WasteFinding[] {
  const input = totalOf(survey.conversations.map(({ meter }) => meter.whole()));
  const matters = ({ tokens, usd }: Amount): boolean =>
    tokens >= MIN_FINDING_TOKENS && (tokens >= MIN_FINDING_SHARE * input.tokens || usd > MIN_COST_SHARE * input.usd);
  const findings: WasteFinding[] = [];
  for (const check of CHECKS.filter(({ hasData }) => hasData?.(survey) ?? true)) {
    for (const waste of check.find(survey)) {
      if (!matters(totalOf(waste.charges.map(priced)))) continue;
      findings.push(findingOf(check.kind, waste, survey, project));
      for (const charge of waste.charges) if ("item" in charge) survey.claimed.add(charge.item);
    }
  }
  return findings;
}

function notesOn(survey: Survey): AdviceNote[] {
  return NOTE_CHECKS.flatMap(({ kind, hasData, observe }) => {
    const note = (hasData?.(survey) ?? true) ? observe(survey) : undefined;
    return note ? { kind, ...note } : [];
  });
}

/** Each host is judged apart, since each has its own tools and settings. No finding has a `state` but `manual` yet. */
export async function review(
  workspace: Workspace,
  conversations: readonly Conversation[],
  calledTools?: CalledTools,
): Promise<Review> {
  const common = { config: workspace.config, profiles: await loadProfiles(workspace) };
  const surveys = groupsOf(conversations, ({ ref }) => ref.host).map(([host, own]) => {
    const sessions = own.filter(({ agent }) => agent === null);
    return {
      ...common,
      host,
      conversations: own,
      sessions,
      calledElsewhere: calledTools?.get(host) ?? [],
      claimed: new Set<Item>(),
    };
  });
  const hasData = [...CHECKS, ...NOTE_CHECKS].map(
    (check) =>
      surveys.some((survey) => check.hasData?.(survey) ?? true) &&
      surveys.every((survey) => check.isComplete?.(survey) ?? true),
  );
  const findings = surveys.flatMap((survey) => findingsIn(survey, projectOf(workspace, survey.conversations).root));
  const notes = surveys.flatMap(notesOn);
  const found = new Set([...findings, ...notes].map(({ kind }) => kind));
  const checks = [...CHECKS, ...NOTE_CHECKS].map(({ kind, name }, at): CheckRun => {
    const quiet = hasData[at] ? "clean" : "noData";
    return { kind, name: name(), status: found.has(kind) ? "found" : quiet };
  });
  return { findings: findings.sort((a, b) => b.tokens - a.tokens), notes, checks };
}
