// How much a statement sounds like something that will still be true next month.
import * as lasting from "./lasting.ts";
import { ABOUT_THE_PROJECT, ABOUT_THE_USER, CORRECTION, MEANT_TO_LAST } from "./markers.ts";
import * as passing from "./passing.ts";

/** At this much evidence a statement is taken for a lasting fact. */
export const ENOUGH_EVIDENCE = 3;

/** Each kind of wording counts once, however often it occurs. */
const WEIGHTS: [wording: RegExp, weight: number][] = [
  [MEANT_TO_LAST, 4],
  [ABOUT_THE_USER, 3.5],
  [CORRECTION, 3],
  [lasting.TELLS_A_HABIT, 3],
  [lasting.TELLS_A_DECISION, 3],
  [lasting.DEFINES_A_WORD, 3],
  [lasting.ALLOWS_NO_EXCEPTION, 3],
  [ABOUT_THE_PROJECT, 2],
  [lasting.NAMES_A_RULE, 2],
  [lasting.DESCRIBES_THE_SETUP, 2],
  [lasting.OBLIGES, 1.5],
  [lasting.COVERS_ALL_CASES, 1.5],
  [lasting.NAMES_A_PARTICULAR, 1],
  [lasting.TIMELESS_PRESENT, 1],
  [lasting.NAMES_A_LASTING_PART, 1],
  [lasting.GIVES_A_REASON, 1],
  [passing.TELLS_OF_AN_EVENT, -1.5],
  [passing.DESCRIBES_THE_MATERIAL, -2],
  [passing.SPECIFIES_A_FEATURE, -2],
  [passing.WAIVES_A_CHORE, -2],
  [passing.POINTS_AT_THE_WORK, -2],
  [passing.DESCRIBES_A_SCREEN, -2],
  [passing.TELLS_OF_PROGRESS, -2.5],
  [passing.REPORTS_TROUBLE, -2.5],
  [passing.SMALL_TALK, -3],
];

export function evidenceIn(statement: string): number {
  return WEIGHTS.reduce((sum, [wording, weight]) => sum + (wording.test(statement) ? weight : 0), 0);
}
