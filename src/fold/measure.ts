// What a session's folds saved, from the whole of its record.
import type { Classifier } from "../hosts/api/actions.ts";
import type { FoundSession } from "../sessions/find-session.ts";
import { analyse, everySubagent } from "../sessions/ledger/analysis.ts";
import { Session } from "../sessions/session.ts";
import { type FoldSavings, foldSavingsIn, totalSavings } from "./savings.ts";

/** Undefined if the record shows no fold. */
export async function measureFolds(
  found: FoundSession,
  classifier: Classifier,
  windowTokens: number | undefined,
): Promise<FoldSavings | undefined> {
  const session = await Session.open(found);
  try {
    const { timeline, prices } = session.analysis();
    const parts = [timeline, ...everySubagent(timeline).map((agent) => agent.timeline)]
      .filter(({ events }) => events.some(({ kind }) => kind === "fold"))
      .map((each) => foldSavingsIn(analyse(each, prices), classifier, windowTokens));
    return parts.length === 0 ? undefined : totalSavings(parts);
  } finally {
    session.close();
  }
}
