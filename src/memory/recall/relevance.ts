/** When an entry is relevant enough to be injected unasked. Every injected byte is paid for on each later request. */
import type { Source } from "../records.ts";
import type { Match } from "./matcher.ts";
import { isTopic } from "./topics.ts";

const ORDER_OR_QUESTION =
  /^(?:please |now |ok,? )?(?:add|bump|can|change|check|could|create|delete|draft|explain|find|fix|generate|help|implement|look|make|move|open|read|refactor|remove|rename|rerun|review|rewrite|run|show|summari[sz]e|translate|try|update|write)\b|^(?:请|帮|麻烦|把|给|写|改|加|删|看|查|跑|解释|翻译|生成|实现|修)|[?？]$|[吗呢]。?$|为什么|怎么|什么|^```/i;

/** Whether the user tells something in it, instead of only asking or ordering. */
function statesSomething({ speaker, text }: Source): boolean {
  if (speaker !== undefined) return false;
  const prose = text.replace(/```[\s\S]*?```/g, "");
  return prose
    .split(/(?<=[。！？\n])|(?<=[.!?])\s+/)
    .some((sentence) => Buffer.byteLength(sentence) > 24 && !ORDER_OR_QUESTION.test(sentence.trim()));
}

export function isRelevantMemory({ evidence, coverage }: Match): boolean {
  return evidence >= 2 || (evidence >= 0.45 && coverage >= 0.14);
}

/** A raw source may be an old one-off order, so it must match much more of the prompt than a memory. */
export function isRelevantSource(source: Source, match: Match): boolean {
  const { evidence, coverage, terms } = match;
  const words = terms.filter(({ term }) => !isTopic(term)).reduce((sum, { weight }) => sum + weight, 0);
  if (words >= 1.9 && evidence >= 0.8 && coverage >= 0.55) return true;
  return evidence >= 0.55 && coverage >= 0.18 && statesSomething(source);
}

/** Sharing much with the prompt counts most, and a long text shares words by chance. */
export function strength({ evidence, coverage }: Match, entry: { terms: string[] }): number {
  return (evidence + coverage) / (1 + entry.terms.length / 150);
}
