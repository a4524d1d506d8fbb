// A mod can edit the conversation only when the host is about to compact it. So when a fold is due, the mod lowers
// the host's threshold for compacting, for that one request. At all other times the host's own settings stand.
import { asString } from "../../core/base/json.ts";
import { mediaOf } from "../../fold/entries.ts";
import { newestWorkOf, reachesOpening } from "../../fold/keep.ts";
import type { FoldReason } from "../../fold/schedule.ts";
import { BLOCKS_IN_CACHE_REACH, BLOCKS_TO_LOAD_TOOLS } from "../../hosts/claude-code/fold/limits.ts";
import type { Appended, Engine } from "../../hosts/claude-code/fold/mod-api.ts";
import { ask } from "./ask.ts";
import { currentSession, isCacheLost, knownSession, type ModSession } from "./session.ts";

interface Threshold {
  window: string | undefined;
  percent: string | undefined;
}

/** The smallest window that the host accepts starts it at about 67,000 tokens, and the percentage sooner. */
const LOWEST: Threshold = { window: "100000", percent: "1" };
const MAX_REFUSALS = 3;
const HOST_ROW = /^(?:<local-command-|<command-name>|\[Request interrupted)/;
const HOST_MARKUP = /<((?:local-)?command-\w+)>.*?<\/\1>|\[Request interrupted[^\]]*\]/gs;
/** After this long no request is coming, and background agents must be able to compact again. */
const MAX_LOWERED_MS = 30_000;
/** The time that a background agent may take from meeting the lowered threshold to asking the mod. */
const AGENT_DELAY_MS = 2000;

/** Set while the threshold is lowered, with the one that the user had. */
let lowered: { reason: FoldReason; own: Threshold; time: number } | undefined;
let restoredAt = -Infinity;

async function setThreshold($: Engine, { window, percent }: Threshold): Promise<void> {
  await Promise.all([
    $.env.set("CLAUDE_CODE_AUTO_COMPACT_WINDOW", window),
    $.env.set("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE", percent),
  ]);
}

/** Returns the reason for which the threshold was lowered, if it was. */
export async function restoreThreshold($: Engine): Promise<FoldReason | undefined> {
  if (lowered) restoredAt = await $.clock.now();
  const was = lowered;
  lowered = undefined;
  if (was) await setThreshold($, was.own);
  return was?.reason;
}

/** Background agents share the threshold that is lowered for the main one. */
export async function isLoweredForMain($: Engine): Promise<boolean> {
  const now = await $.clock.now();
  if (lowered && now - lowered.time > MAX_LOWERED_MS) await restoreThreshold($);
  return lowered !== undefined || now - restoredAt < AGENT_DELAY_MS;
}

async function reasonToFold($: Engine, session: ModSession): Promise<FoldReason | undefined> {
  const { schedule, prices, isOn, recent } = session;
  // A call that is still running, such as a subagent, would inherit the lowered threshold.
  if (!isOn || recent.hasRunningCalls || session.hasFailed || session.refusals >= MAX_REFUSALS) return undefined;
  const newest = newestWorkOf(recent.entries, schedule.caution);
  // The host cannot rebuild a result's image, so a fold waits until the last one has left the newest work.
  if (newest.some((entry) => mediaOf(entry).length > 0)) return undefined;
  const maxBlocks = BLOCKS_IN_CACHE_REACH - (recent.hasLoadedTools ? BLOCKS_TO_LOAD_TOOLS : 0);
  const isKnown = newest.length < recent.entries.length;
  return schedule.due(await $.clock.now(), prices, {
    isCacheLost: isCacheLost(session),
    reachesOpening: isKnown && reachesOpening(newest, maxBlocks),
  });
}

/** No request follows an interruption, or a command that the host runs itself, such as `/context`. */
function opensRequest({ door, message }: Appended): boolean {
  if (door !== "command" && door !== "prompt") return door === "tool-result" || door === "delivery";
  const text = message.content.map((block) => asString(block.text) ?? "").join("");
  // A prompt can open with the same marks, as when a client sends a command's output along with it.
  return !HOST_ROW.test(text) || text.replace(HOST_MARKUP, "").trim() !== "";
}

const contextTokens = async ($: Engine): Promise<number> => (await $.session.usage()).context.tokens ?? 0;

/** The host does not announce a rewind, which shows only as a context that has shrunk between turns without a fold. */
async function noteRewind($: Engine, session: ModSession): Promise<void> {
  const { schedule, tokensAfterTurn } = session;
  session.tokensAfterTurn = 0;
  if (tokensAfterTurn === 0 || schedule.state.unmeasured) return;
  const tokens = await contextTokens($);
  if (tokens < tokensAfterTurn) schedule.noteRewound(tokens);
}

export async function afterTurn($: Engine): Promise<void> {
  // An interrupt can end the turn between a due fold and its request.
  await restoreThreshold($);
  const session = knownSession();
  if (session) session.tokensAfterTurn = await contextTokens($);
}

export async function afterAppend($: Engine, row: Appended): Promise<void> {
  if (row.agentId !== undefined) return;
  knownSession()?.recent.noteRow(row);
  if (row.door === "response") await restoreThreshold($);
  if (!opensRequest(row)) return;
  const session = await currentSession($);
  await noteRewind($, session);
  const reason = await reasonToFold($, session);
  if (!reason) await restoreThreshold($);
  if (!reason || lowered) return;
  const window = await $.env.get("CLAUDE_CODE_AUTO_COMPACT_WINDOW");
  const percent = await $.env.get("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE");
  const time = await $.clock.now();
  // Results can arrive together, and the second must not take the lowered threshold for the user's own.
  if (lowered) return;
  lowered = { reason, own: { window, percent }, time };
  await setThreshold($, LOWEST);
}

/** A threshold that is still lowered when requests go out means that the host's automatic compaction is off. */
export async function beforeRequest($: Engine, session: ModSession): Promise<void> {
  session.recent.noteRequest();
  if (!(await restoreThreshold($))) return;
  session.refusals += 1;
  if (session.refusals === MAX_REFUSALS) await ask($, "refused", {});
}
