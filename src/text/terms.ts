const WORD_OR_CJK_RUN =
  /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|(?:(?![\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])[\p{L}\p{N}])+/gu;
const CJK = /^[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;

/**
 * The terms by which a text is indexed and a query is matched, in order and with repeats.
 * Chinese has no spaces, so each run gives its characters and their overlapping pairs.
 */
export function searchTerms(text: string): string[] {
  const terms: string[] = [];
  for (const run of text.normalize("NFKC").toLowerCase().match(WORD_OR_CJK_RUN) ?? []) {
    if (!CJK.test(run)) {
      terms.push(run);
      continue;
    }
    for (let at = 0; at < run.length; at++) {
      terms.push(run.charAt(at));
      if (at + 1 < run.length) terms.push(run.slice(at, at + 2));
    }
  }
  return terms;
}
