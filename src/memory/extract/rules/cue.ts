/** A kind of wording, in both languages, and how strongly it speaks for or against a lasting fact. */
export interface Cue {
  weight: number;
  pattern: RegExp;
}

/** Matches any of the English alternatives as whole words, or any of the Chinese ones. White space separates lines only. */
export function anyOf(english: string, chinese: string): RegExp {
  const alternatives = (list: string): string => list.trim().replace(/\s*\n\s*/g, "|");
  return new RegExp(`(?<![\\w-])(?:${alternatives(english)})(?![\\w-])|${alternatives(chinese)}`, "i");
}
