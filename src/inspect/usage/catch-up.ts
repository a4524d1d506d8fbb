// Brings the kept figures up to date with the hosts' records, reading only those that have changed.
import { isAbsolute } from "node:path";
import { VERSION } from "../../core/base/build.ts";
import { describeError } from "../../core/base/errors.ts";
import { quickHash } from "../../core/base/hash.ts";
import type { Config } from "../../core/config/settings.ts";
import { findProject } from "../../core/workspace/project.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { capabilitiesOf } from "../../hosts/list.ts";
import { statOf } from "../../hosts/sessions/files.ts";
import type { SessionRef } from "../../hosts/sessions/reader.ts";
import { type FoundSession, listSessions } from "../../sessions/find-session.ts";
import { Prices } from "../../sessions/ledger/prices.ts";
import { lastTimeOf, readBill } from "./read-bill.ts";
import { type Pricing, recordKey, UsageStore } from "./store.ts";
import { totalsOf } from "./totals.ts";

/** A subagent may work on while its parent's record stands still, so a session this fresh is always read again. */
const RUNNING_MS = 3_600_000;
/** For a hook, which the user waits for: the sessions that it looks at, and how long it may take. */
const IN_HOOK = { endedForMs: 86_400_000, budgetMs: 1000 };

const stampOf = ({ updatedAt, bytes }: SessionRef): string => `${updatedAt} ${bytes}`;

/** Oldest first, so that a call is claimed by the session that made it, and not by a fork of that. */
function changedAmong(sessions: readonly FoundSession[], store: UsageStore): FoundSession[] {
  const stamps = store.stamps();
  const bornAt = ({ path, updatedAt, bytes }: SessionRef): number =>
    Math.min((bytes && statOf(path)?.birthtimeMs) || Infinity, updatedAt);
  return sessions
    .filter(({ ref }) => stamps.get(recordKey(ref)) !== stampOf(ref))
    .map((session) => ({ session, bornAt: bornAt(session.ref) }))
    .sort((a, b) => a.bornAt - b.bornAt)
    .map(({ session }) => session);
}

const pricingName = ({ prices }: Config): string => quickHash(VERSION + JSON.stringify(prices));

function pricingWith(prices: Prices, name: string): Pricing {
  return { name, totalsOf: (host, calls, copies) => totalsOf(calls, copies, prices, capabilitiesOf(host)) };
}

/** Returns why any session could not be read. Past `deadline`, the rest are left for the next time. */
export async function catchUp(
  store: UsageStore,
  config: Config,
  sessions: readonly FoundSession[],
  deadline = Infinity,
): Promise<string[]> {
  const changed = changedAmong(sessions, store);
  const name = pricingName(config);
  const mispriced = store.pricedOtherwise(name);
  if (changed.length + mispriced.length === 0) return [];

  const known = store.listings(name);
  const prices = mispriced.length > 0 ? await Prices.load(config) : new Prices(config, known);
  const pricing = pricingWith(prices, name);
  for (const id of mispriced) if (Date.now() < deadline) store.reprice(id, pricing);
  const projects = new Map([["", ""]]);
  const problems: string[] = [];
  for (const session of changed) {
    if (Date.now() >= deadline) break;
    const { ref } = session;
    const { cwd = "" } = ref;
    const bill = store.billOf(ref);
    try {
      readBill(session, bill);
      if (!projects.has(cwd)) projects.set(cwd, projectAt(cwd));
    } catch (error) {
      problems.push(describeError(error));
      continue;
    }
    await prices.cover(bill.calls.values());
    const isRunning = Math.abs(Date.now() - (lastTimeOf(bill) ?? 0)) < RUNNING_MS;
    store.save({ ...ref, project: projects.get(cwd) ?? "", stamp: isRunning ? null : stampOf(ref) }, bill, pricing);
  }
  if (prices.listings.length > known.length) store.keepListings(name, prices.listings);
  return problems;
}

/** Keeps the figures of a host's sessions that have ended, oldest first, as far as a hook has time for. */
export async function keepEndedSessions(workspace: Workspace, host: string): Promise<void> {
  const deadline = Date.now() + IN_HOOK.budgetMs;
  const { sessions } = await listSessions(workspace, { host });
  const ended = sessions.filter(({ ref }) => ref.updatedAt < Date.now() - IN_HOOK.endedForMs);
  if (ended.length > 0) await catchUp(new UsageStore(workspace.store("usage.db")), workspace.config, ended, deadline);
}

/** A session from another system names a folder that cannot be resolved on this one. */
function projectAt(cwd: string): string {
  return isAbsolute(cwd) ? findProject(cwd).folder : cwd;
}
