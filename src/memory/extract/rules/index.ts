export interface ExtractedFact {
  /** The user's own words, one fact. */
  text: string;
  /** A preference of the user's that holds in every project. */
  personal: boolean;
  /** Its wording says that it changes an earlier rule. */
  corrects: boolean;
}

export function extractFacts(prompt: string): ExtractedFact[] {
  return prompt
    .split(/(?<=[。！？]|[.!?]\s)|\n/)
    .map((sentence) => sentence.trim())
    .filter(
      (sentence) => /from now on|always|never|we use|以后|一律|这个项目/i.test(sentence) && !/[?？]$/.test(sentence),
    )
    .map((text) => ({ text, personal: false, corrects: /instead|no longer|改用|改成/i.test(text) }));
}
