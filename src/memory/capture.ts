import { CtxkitError } from "../core/base/errors.ts";
import { tr } from "../core/base/language.ts";
import { cleanText } from "./clean.ts";
import type { MemoryContext } from "./context.ts";
import { indexTerms } from "./recall/terms.ts";
import type { SourceInput } from "./records.ts";
import type { NewSource, SourceReceipt } from "./store/store.ts";

export const MAX_SOURCE_CHARACTERS = 200_000;

type IncomingSource = SourceInput & { outdated?: boolean };

/** A source is found by its speaker's name too. */
export const sourceTerms = (text: string, speaker: string | undefined): string[] =>
  indexTerms(speaker ? `${speaker}\n${text}` : text);

function sourceToStore({ author, now }: MemoryContext, source: IncomingSource): NewSource | undefined {
  if (source.text.length > MAX_SOURCE_CHARACTERS) {
    throw new CtxkitError(
      "SOURCE_TOO_LARGE",
      tr(
        `A source of ${source.text.length} characters is over the limit of ${MAX_SOURCE_CHARACTERS}.`,
        `来源长达 ${source.text.length} 个字符，超过上限 ${MAX_SOURCE_CHARACTERS}。`,
      ),
      tr("Split it, or put it in the knowledge base with `ctxkit index`.", "请拆分，或用 `ctxkit index` 放入知识库。"),
    );
  }
  const text = cleanText(source.text);
  if (!text) return undefined;
  const speaker = /^(user|human|)$/i.test(source.speaker ?? "") ? undefined : cleanText(source.speaker ?? "");
  return {
    key: source.key,
    text,
    speaker,
    host: source.host,
    session: source.session,
    branch: source.branch,
    time: new Date(source.time ?? now()).toISOString(),
    author,
    outdated: source.outdated ?? false,
    terms: sourceTerms(text, speaker),
  };
}

export async function captureSources(
  context: MemoryContext,
  scopeId: string,
  sources: IncomingSource[],
): Promise<(SourceReceipt | null)[]> {
  const cleaned = sources.map((source) => sourceToStore(context, source));
  const toStore = cleaned.filter((source) => source !== undefined);
  const receipts = toStore.length > 0 ? await context.store.appendSources(scopeId, toStore) : [];
  let next = 0;
  return cleaned.map((source) => (source && receipts[next++]) ?? null);
}
