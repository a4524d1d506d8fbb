// Ranking past work. A question is answered by what the agent concluded, though it often shares more words with the
// prompt, error or command that led there. So a passage is scored with what stands around it, and by its role.
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { type Filter, sqlFilterOf } from "../filter.ts";
import type { FullTextIndex } from "../full-text.ts";
import { weigh } from "../ranking/matches.ts";
import type { QueryTerm } from "../ranking/query.ts";
import { type Ranked, rankChunks } from "../ranking/rank.ts";
import { loadChunks, type StoredChunk } from "../stored-chunks.ts";
import { ACTION_ROLES, type Role } from "./passages.ts";
import { termsOfQuestion } from "./question.ts";

const ROLE_WEIGHTS: Record<Role, number> = {
  conclusion: 1,
  decision: 1,
  remark: 1,
  report: 0.55,
  prompt: 0.6,
  error: 0.6,
  command: 0.6,
  edit: 0.6,
};
/** For a question that asks for a command, a command that worked is as good as a conclusion. */
const ASKS_FOR_COMMAND = /\bcommand\b|\bhow (?:do|can|to)\b|\b(?:i|we) run\b|命令|怎么(?:跑|运行|启动|执行)/i;
export const FINDING =
  /\b(?:found|root cause|the (?:issue|problem|bug|fix|reason|cause)|because|turns out|that's why|there it is|fixed)\b|原因|根因|因为|问题(?:是|在|出在)|找到了|已修复/i;
const FINDING_WEIGHT = 1.15;
/** A remark that only says what the agent is about to do. */
const ANNOUNCEMENT =
  /^(?:(?:now|next|ok|good|first)\W+)*(?:let me|let's|i['’]ll|i need to|i['’]m going to|让我|我来|我先|接下来)[^\n]{0,200}$/i;
const ANNOUNCEMENT_WEIGHT = 0.6;

/** What was said and what was done are picked apart, or commands and their output would take every place. */
const CANDIDATES = { prose: 60, code: 20 };
/** This many of the best matches bring in the replies that followed them. */
const MAX_LEADS = 12;
const REPLIES_PER_LEAD = 3;
/** What a term counts for in the next passage of the turn. It fades with distance, but a prompt's never below `PROMPT_SHARE`. */
const CONTEXT_SHARE = 0.8;
const FADING = { before: 0.9, after: 0.7 };
/** The start of a conclusion answers the prompt, however much work lies between them. */
const PROMPT_SHARE = { answer: 0.8, other: 0.4 };
const ABOVE_ITS_LEAD = 1.01;

type Match = Ranked<StoredChunk>;

function repliesAfter(workspace: Workspace, matches: readonly Match[]): number[] {
  const next = workspace
    .store("content.db")
    .prepare<{ chunk: number }>(
      `SELECT chunk FROM past_passages WHERE turn = ? AND chunk > ? AND role = ? ORDER BY chunk LIMIT ${REPLIES_PER_LEAD}`,
    );
  return matches
    .slice(0, MAX_LEADS)
    .flatMap(({ chunk }) => ["remark", "conclusion"].flatMap((role) => next.all(chunk.turn, chunk.id, role)))
    .map(({ chunk }) => chunk);
}

/** For each term of the query, how near to this passage its turn has it, from 0 to 1. */
function termsAround({ chunk, reading }: Match, matches: readonly Match[]): number[] {
  const promptShare = chunk.role === "conclusion" && chunk.firstLine === 1 ? PROMPT_SHARE.answer : PROMPT_SHARE.other;
  const shares = reading.counts.map(() => 0);
  for (const other of matches.filter((match) => match.chunk.turn === chunk.turn && match.chunk !== chunk)) {
    const distance = Math.abs(chunk.id - other.chunk.id);
    const faded = CONTEXT_SHARE * FADING[other.chunk.id < chunk.id ? "before" : "after"] ** distance;
    const share = other.chunk.role === "prompt" ? Math.max(faded, promptShare) : faded;
    other.reading.counts.forEach((count, term) => {
      shares[term] = Math.max(shares[term] ?? 0, share * Math.min(1, count));
    });
  }
  return shares;
}

const isOutcome = ({ role, text }: StoredChunk): boolean =>
  role === "conclusion" || (role === "remark" && FINDING.test(text));

function weightOf({ role, text }: StoredChunk, asksForCommand: boolean): number {
  if (!role) return 0;
  if (role === "command" && asksForCommand) return ROLE_WEIGHTS.conclusion;
  if (ACTION_ROLES.includes(role) || role === "prompt") return ROLE_WEIGHTS[role];
  if (FINDING.test(text)) return ROLE_WEIGHTS[role] * FINDING_WEIGHT;
  return ROLE_WEIGHTS[role] * (ANNOUNCEMENT.test(text) ? ANNOUNCEMENT_WEIGHT : 1);
}

/** Of two passages that match alike, the shorter leaves room for another. */
const brevityOf = ({ text }: StoredChunk): number => (600 / (200 + text.length)) ** 0.2;

interface PastRanking {
  /** Best first. None scores above the best plain match, so that past work does not crowd documents out. */
  ranking: (Match & {
    /** For each term: 1 if the passage has it, and less if only its turn does. */ shares: number[];
  })[];
  /** The question's own terms. */
  terms: QueryTerm[];
}

export function rankPastWork(
  workspace: Workspace,
  index: FullTextIndex,
  question: string,
  filter: Filter,
): PastRanking {
  const { own, equivalents } = termsOfQuestion(question);
  const { terms, candidates } = index.weigh([...own, ...equivalents]);
  const ids = (filter.contentType ? [filter.contentType] : (["prose", "code"] as const)).flatMap((contentType) =>
    candidates(sqlFilterOf(workspace, { ...filter, among: "sessions", contentType }), CANDIDATES[contentType]),
  );
  const chunks = loadChunks(workspace, ids);
  const direct = rankChunks(chunks, terms);
  const replies =
    filter.contentType === "code" ? [] : repliesAfter(workspace, direct).filter((id) => !ids.includes(id));
  const matches =
    replies.length === 0 ? direct : rankChunks([...chunks, ...loadChunks(workspace, [...new Set(replies)])], terms);
  const asksForCommand = ASKS_FOR_COMMAND.test(question);
  const scored = matches.map((match) => {
    const around = termsAround(match, matches);
    const held = (term: number): number => Math.min(1, match.reading.counts[term] ?? 0);
    const context = weigh(terms, (term) => (around[term] ?? 0) * (1 - held(term)));
    const score = (match.score + context) * weightOf(match.chunk, asksForCommand) * brevityOf(match.chunk);
    return { ...match, score, shares: own.map((_, term) => Math.max(held(term), around[term] ?? 0)) };
  });
  // The first finding or conclusion after a prompt or an error ranks above it.
  for (const lead of scored.filter(({ chunk }) => chunk.role === "prompt" || chunk.role === "error")) {
    const outcome = scored
      .filter(({ chunk }) => chunk.turn === lead.chunk.turn && chunk.id > lead.chunk.id && isOutcome(chunk))
      .sort((a, b) => a.chunk.id - b.chunk.id)[0];
    if (outcome) outcome.score = Math.max(outcome.score, lead.score * ABOVE_ITS_LEAD);
  }
  scored.sort((a, b) => b.score - a.score || b.chunk.saidAt - a.chunk.saidAt);
  const scale = Math.min(1, (matches[0]?.score ?? 0) / (scored[0]?.score || 1));
  const ranking = scored.map((match) => ({ ...match, score: match.score * scale }));
  return { ranking, terms: terms.slice(0, own.length) };
}
