const WORD_OR_CJK_RUN =
  /[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|(?:(?![\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])[\p{L}\p{N}])+/gu;
/** Compiling the Unicode classes above costs a hook a millisecond, which plain text need not pay. */
const ASCII_WORD = /[A-Za-z0-9]+/g;
const NON_ASCII = /[\u0080-\uffff]/;
const CJK = /^[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]/;
const HUMP = /[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}/;
const IDENTIFIER_PART = /[A-Z]+\d*(?![a-z]{2})|[A-Z]?[a-z]+\d*/g;
/** Anything longer is encoded data, whose humps mean nothing. */
const MAX_IDENTIFIER_LENGTH = 64;

export function isCjk(term: string): boolean {
  return CJK.test(term);
}

/** `parseHTTPHeader` gives `parse`, `HTTP` and `Header`; a plain word gives nothing. */
export function identifierParts(word: string): string[] {
  if (word.length > MAX_IDENTIFIER_LENGTH || !HUMP.test(word)) return [];
  return word.match(IDENTIFIER_PART)?.filter((part) => part.length > 1) ?? [];
}

/**
 * The terms by which a text is indexed and a query is matched, in lower case, in order and with repeats.
 * Chinese has no spaces, so each run gives its characters and their overlapping pairs.
 * An identifier in camel case gives itself, then its parts.
 */
export function searchTerms(text: string): string[] {
  const runs = NON_ASCII.test(text) ? text.normalize("NFKC").match(WORD_OR_CJK_RUN) : text.match(ASCII_WORD);
  const terms: string[] = [];
  for (const run of runs ?? []) {
    if (isCjk(run)) addCharactersAndPairs(terms, run);
    else addWordAndParts(terms, run);
  }
  return terms;
}

function addCharactersAndPairs(terms: string[], run: string): void {
  for (let at = 0; at < run.length; at++) {
    terms.push(run.charAt(at));
    if (at + 1 < run.length) terms.push(run.slice(at, at + 2));
  }
}

function addWordAndParts(terms: string[], word: string): void {
  const lower = word.toLowerCase();
  terms.push(lower);
  if (lower === word) return;
  for (const part of identifierParts(word)) terms.push(part.toLowerCase());
}
