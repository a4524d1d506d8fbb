/** The characters that a digest may spend on ordinary lines, by how much else explains the outcome. */
export const BUDGET_CHARS = {
  /** The command succeeded, or its failures were recognised and are shown. */
  explained: 700,
  /** It failed, and there are error lines, but in no known format. */
  partlyExplained: 3000,
  /** It failed, and nothing says why. */
  unexplained: 12_000,
};

/** The budget for output in which no reducer recognised a failure. */
export function budgetOfOutcome(hasFailed: boolean, hasErrors: boolean): number {
  if (!hasFailed) return BUDGET_CHARS.explained;
  return hasErrors ? BUDGET_CHARS.partlyExplained : BUDGET_CHARS.unexplained;
}
