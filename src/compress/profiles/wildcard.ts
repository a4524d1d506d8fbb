/** `*` stands for any text, and case is ignored. Unlike a regular expression, a user's pattern cannot backtrack. */
export function matchesWildcard(text: string, pattern: string): boolean {
  const subject = text.toLowerCase();
  const [head = "", ...pieces] = pattern.toLowerCase().split("*");
  const tail = pieces.pop();
  if (tail === undefined) return subject === head;
  if (!subject.startsWith(head)) return false;
  let from = head.length;
  for (const piece of pieces) {
    const found = subject.indexOf(piece, from);
    if (found < 0) return false;
    from = found + piece.length;
  }
  return subject.length - tail.length >= from && subject.endsWith(tail);
}

export function matchesAny(text: string, patterns: readonly string[] | undefined): boolean {
  return patterns?.some((pattern) => matchesWildcard(text, pattern)) ?? false;
}
