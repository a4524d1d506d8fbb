/** A list of patterns as one. A line break stands for `|`, so that a long list can be wrapped. */
export const alternatives = (list: string): string => list.trim().replace(/\s*\n\s*/g, "|");

/** Matches any of the English alternatives as whole words, or any of the Chinese ones. */
export function anyOf(english: string, chinese: string): RegExp {
  return new RegExp(`(?<![\\w-])(?:${alternatives(english)})(?![\\w-])|${alternatives(chinese)}`, "i");
}
