// Checks that give a note: something worth knowing that has no price of its own.

import { tr } from "../../../core/base/language.ts";
import { textOf } from "../../../hosts/api/timeline.ts";
import { capabilitiesOf } from "../../../hosts/list.ts";
import { type Conversation, compactionsIn, positionAt } from "../../../sessions/conversation.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { formatShare, formatTokens } from "../../../sessions/ledger/format.ts";
import { type NoteCheck, plural, type Survey } from "../check.ts";

const MIN_SESSIONS = 4;

const hasBaseline = ({ sessions }: Survey): boolean => sessions.length >= MIN_SESSIONS;

function medianOf(figures: readonly number[]): number {
  return figures.toSorted((a, b) => a - b)[figures.length >> 1] ?? 0;
}

const FILLING_SHARE = 0.6;

/** Only the newest session can still be going on. */
function windowOf({ sessions: [newest] }: Survey): number | undefined {
  const latest = newest?.timeline.requests.at(-1);
  return latest && newest?.prices.windowOf(latest);
}

export const windowFilling: NoteCheck = {
  kind: "windowFilling",
  name: () => tr("a filling window", "窗口将满"),
  hasData: (survey) => windowOf(survey) !== undefined,
  observe(survey) {
    const [[session], windowTokens] = [survey.sessions, windowOf(survey)];
    if (!session || !windowTokens) return undefined;
    const sizes = session.ledger.entries.slice(compactionsIn(session).at(-1)).map((entry) => entry.inputTokens);
    const [first = 0, latest = 0] = [sizes[0], sizes.at(-1)];
    if (latest < FILLING_SHARE * windowTokens) return undefined;
    const share = formatShare(latest, windowTokens);
    const left = Math.max(0, Math.floor(((windowTokens - latest) * (sizes.length - 1)) / (latest - first)));
    const outlook =
      latest > first
        ? tr(`, with room for about ${plural(left, "more request")}`, `，大约还能容纳 ${left} 次请求`)
        : "";
    const text = tr(
      `The newest session's window is ${share} full${outlook}. If you go on with it, compact or start afresh at a pause.`,
      `最新会话的窗口已用 ${share}${outlook}。若要继续，请在停顿时压缩或重新开始。`,
    );
    return { text, place: positionAt(session, session.timeline.requests.length - 1) };
  },
};

const COSTLY_FACTOR = 2;
/** A smaller session is cheap even at twice the usual size. */
const MIN_COSTLY_TOKENS = 1_000_000;

export const costlySession: NoteCheck = {
  kind: "costlySession",
  name: () => tr("costly sessions", "开销异常的会话"),
  hasData: hasBaseline,
  observe({ sessions }) {
    const totals = sessions.map(({ meter }) => meter.whole().tokens);
    const [most, usual] = [Math.max(...totals), medianOf(totals)];
    if (most < Math.max(MIN_COSTLY_TOKENS, COSTLY_FACTOR * usual)) return undefined;
    const session = sessions[totals.indexOf(most)] as Conversation;
    const edited = session.calls.some(({ edits }) => edits.length > 0);
    const outcome = edited ? "" : tr(", and edited no file", "，且没有修改任何文件");
    const text = tr(
      `One session took ${formatTokens(most)} input tokens, against the usual ${formatTokens(usual)}${outcome}. Split such work into shorter sessions.`,
      `有一个会话用了 ${formatTokens(most)} 输入 token，而通常是 ${formatTokens(usual)}${outcome}。这类工作最好拆成几个较短的会话。`,
    );
    return { text, place: positionAt(session, session.timeline.requests.length - 1) };
  },
};

const GROWN_FACTOR = 1.4;
const MIN_GROWTH_TOKENS = 2000;

/** What a session writes to the cache before anything has been said. */
function openingOf({ ledger: { entries } }: Conversation): number {
  return sumOf(entries.slice(0, 1), ({ categories: c }) => c.system + c.toolDefinitions + c.injected + c.unrecorded);
}

export const cacheWrites: NoteCheck = {
  kind: "cacheWrites",
  name: () => tr("a grown fixed part", "固定部分变大"),
  hasData: hasBaseline,
  observe({ sessions: [newest, ...earlier] }) {
    const [now, usual] = [newest ? openingOf(newest) : 0, medianOf(earlier.map(openingOf))];
    if (!newest || now < Math.max(GROWN_FACTOR * usual, usual + MIN_GROWTH_TOKENS)) return undefined;
    const text = tr(
      `The newest session opened with ${formatTokens(now)} tokens to write to the cache, against the usual ${formatTokens(usual)}. Look for a new server, skill or host version in its first request.`,
      `最新的会话一开始就要向缓存写入 ${formatTokens(now)} token，而通常是 ${formatTokens(usual)}。请查看它的第一次请求中是否多了服务器、技能，或宿主换了版本。`,
    );
    return { text, place: positionAt(newest, 0) };
  },
};

const LOWER_CAP_CHARACTERS = 15_000;
const MIN_RESULTS = 3;
/** A result with fewer tokens is far below the cap, so its text need not be read. */
const MIN_TOKENS = LOWER_CAP_CHARACTERS / 8;

export const shellOutputCap: NoteCheck = {
  kind: "shellOutputCap",
  name: () => tr("the cap on shell output", "命令输出上限"),
  hasData: ({ host }) => capabilitiesOf(host).shellCutVariable !== undefined,
  observe({ host, conversations }) {
    const places = conversations.flatMap((conversation) =>
      conversation.calls
        .filter(({ tool, result }) => tool.kind === "shell" && conversation.ledger.tokensOf(result) >= MIN_TOKENS)
        .filter(({ result }) => (textOf(result)?.length ?? 0) > LOWER_CAP_CHARACTERS)
        .map(({ index, result }) => positionAt(conversation, index, result)),
    );
    if (places.length < MIN_RESULTS) return undefined;
    const setting = `${capabilitiesOf(host).shellCutVariable}=${LOWER_CAP_CHARACTERS}`;
    const text = tr(
      `${places.length} commands showed over ${LOWER_CAP_CHARACTERS} characters. Even without ctxkit, ${setting} would cut them, though blindly.`,
      `有 ${places.length} 条命令的输出超过 ${LOWER_CAP_CHARACTERS} 个字符。即使不用 ctxkit，也可设置 ${setting} 截断它们，但不会区分内容。`,
    );
    return { text, place: places[0] ?? null };
  },
};
