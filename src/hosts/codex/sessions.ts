import { join } from "node:path";
import { userHome } from "../../core/base/environment.ts";
import { groupBy } from "../../core/base/group-by.ts";
import { type Child, descendantsOf, Family } from "../sessions/family.ts";
import { fileFacts, statOf } from "../sessions/files.ts";
import type { SessionLookup, SessionReader, SessionRef } from "../sessions/reader.ts";
import { peekHeader } from "./sessions/header.ts";
import { foldersIn, type Rollout, rolloutAt, rolloutsIn, rolloutsNear } from "./sessions/rollouts.ts";
import { scanThread } from "./sessions/scan.ts";
import { Thread, type ThreadFiles } from "./sessions/thread.ts";
import { firstPromptIn, threadName } from "./sessions/titles.ts";

const HOST = "codex";
/** File names are in the writer's local time, which may be this far from UTC. */
const DAY_MS = 86_400_000;

export const reader: SessionReader = {
  host: HOST,
  folders: (lookup) => foldersIn(homeOf(lookup)),
  list: (lookup) => mainThreads(survey(lookup).threads),
  find(sessionId, lookup) {
    const rollouts = rolloutsIn(homeOf(lookup));
    const named = rollouts.findLast(({ threadId }) => threadId === sessionId);
    if (named) return refOf(named.path, { id: sessionId, cwd: peekHeader(named.path)?.cwd });
    const renamed = summarised(rollouts.filter(({ started }) => !started));
    return mainThreads(renamed).find((ref) => ref.sessionId === sessionId);
  },
  recognise(path) {
    const header = summaryOf(path);
    return header && refOf(path, header);
  },
  titleOf: ({ sessionId, path }) => threadName(sessionId, path) ?? firstPromptIn(path),
  open({ sessionId, path }) {
    const given = rolloutAt(path);
    const nearby = rolloutsNear(path);
    const sinceDay = (nearby.find(({ threadId }) => threadId === sessionId) ?? given)?.started.slice(0, 10);
    const later = (): Rollout[] => rolloutsNear(path, sinceDay);
    const thread = new Thread(sessionId, () => filesOf(given, later()) ?? { earlier: [], current: path });
    return new Family(sessionId, thread, subagentFinder(thread, later));
  },
  scanUsage({ sessionId, path }, lookup, bill) {
    const { byThread, byParent, byId } = surveys.get(lookup) ?? survey(lookup);
    const given = rolloutAt(path);
    const files = filesOf(given, byThread.get(given?.threadId ?? "") ?? []) ?? { earlier: [], current: path };
    const subagents = descendantsOf(sessionId, byParent);
    scanThread(sessionId, bill, { ...files, subagents, findRollout: (id) => byId.get(id) });
  },
};

type Summary = { id: string; cwd: string | undefined; parentId?: string | undefined };

interface Survey {
  threads: (Rollout & Summary)[];
  byThread: Map<string, Rollout[]>;
  byParent: Map<string | undefined, (Rollout & Summary)[]>;
  /** Each rollout's file. */
  byId: Map<string, string>;
}

/** A lookup lasts for one listing, and the home is walked once for all of its sessions. */
const surveys = new WeakMap<SessionLookup, Survey>();

function survey(lookup: SessionLookup): Survey {
  const rollouts = rolloutsIn(homeOf(lookup));
  const threads = summarised(rollouts);
  const found = {
    threads,
    byThread: groupBy(rollouts, ({ threadId }) => threadId),
    byParent: groupBy(threads, ({ parentId }) => parentId),
    byId: new Map(rollouts.map(({ rolloutId, path }) => [rolloutId, path])),
  };
  surveys.set(lookup, found);
  return found;
}

function summarised(rollouts: readonly Rollout[]): (Rollout & Summary)[] {
  return rollouts.flatMap((rollout) => {
    const summary = summaryOf(rollout.path);
    return summary ? { ...rollout, ...summary } : [];
  });
}

function homeOf({ root, env }: SessionLookup): string {
  return root ?? (env.CODEX_HOME || join(userHome(env), ".codex"));
}

/** A file whose first row is damaged is still known by its name. */
function summaryOf(path: string): Summary | undefined {
  const id = rolloutAt(path)?.threadId;
  return peekHeader(path) ?? (id && statOf(path)?.size ? { id, cwd: undefined } : undefined);
}

/** A subagent with no parent to count it was paid for all the same, so it is listed as a session of its own. */
function mainThreads(rollouts: readonly (Rollout & Summary)[]): SessionRef[] {
  const threads = [...new Map(rollouts.map((rollout) => [rollout.threadId, rollout])).values()];
  const ids = new Set(threads.map(({ id }) => id));
  return threads.flatMap((thread) => (ids.has(thread.parentId ?? "") ? [] : refOf(thread.path, thread)));
}

function refOf(path: string, header: { id: string; cwd: string | undefined }): SessionRef {
  return { host: HOST, sessionId: header.id, path, cwd: header.cwd, ...fileFacts(path) };
}

function filesOf(given: Rollout | undefined, rollouts: readonly Rollout[]): ThreadFiles | undefined {
  const earlier = rollouts
    .filter(({ threadId }) => threadId === given?.threadId)
    .map((rollout) => (rollout.rolloutId === given?.rolloutId && statOf(given.path) ? given.path : rollout.path));
  const current = earlier.pop();
  return current ? { earlier, current } : undefined;
}

/** Only a subagent's own header names its parent, so this looks once at each file begun in the thread's lifetime. */
function subagentFinder(thread: Thread, later: () => Rollout[]): () => Child[] {
  const seen = new Set<string>();
  const children: Child[] = [];
  return () => {
    const lastTime = thread.timeline.requests.at(-1)?.time;
    const until = lastTime === undefined ? "9999" : new Date(lastTime + DAY_MS).toISOString();
    for (const { path, started, rolloutId } of later()) {
      const header = seen.has(rolloutId) || started > until ? undefined : peekHeader(path);
      if (!header) continue;
      seen.add(rolloutId);
      const { id, parentId, label } = header;
      const open = (): Thread => new Thread(id, () => ({ earlier: [], current: path }));
      if (parentId) children.push({ id, parentId, label, open });
    }
    return children;
  };
}
