import { quickHash } from "../../base/hash.ts";
import type { MomentOf, Reaction } from "../../hosts/moment.ts";
import { MAX_SOURCE_CHARACTERS } from "../../memory/capture.ts";
import { cleanText } from "../../memory/clean.ts";
import { bothEnds } from "../../memory/recall/terms.ts";
import { currentBranch } from "../../workspace/project.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { Visit } from "./visit.ts";

async function recall(visit: Visit, query: string): Promise<void> {
  const { memory, place, state, workspace } = visit;
  const maxSourceBytes = Math.max(0, workspace.config.memory.sourceBytesPerContext - state.sourceBytes);
  visit.inject(await memory.prepare({ place, query, held: state.held, maxSourceBytes }));
}

/**
 * A hook that is registered twice hears each prompt twice, and not every host numbers its turns. So a prompt's key
 * follows from the key before it: the same words again at once are one source, and later in the session another.
 */
function keyOf({ state, trace }: Visit, text: string, turnId: string | undefined): string {
  const hash = quickHash(`${turnId}\0${text}`);
  if (state.last?.hash !== hash) {
    const before = state.last?.key ?? `${trace.host}\0${trace.session ?? trace.time}`;
    state.last = { hash, key: `prompt:${quickHash(`${before}\0${hash}`)}` };
  }
  return state.last.key;
}

async function capture(visit: Visit, text: string, { caller, turnId }: MomentOf<"prompt">): Promise<void> {
  const { memory, place, workspace, trace } = visit;
  const source = {
    key: keyOf(visit, text, turnId),
    text,
    host: caller.host,
    session: caller.sessionId,
    branch: currentBranch(workspace.project),
  };
  const [receipt] = await memory.capture({ place, sources: [source] });
  trace.captured = receipt?.status === "added" ? `s${receipt.position}` : (receipt?.status ?? "empty");
}

export async function onPrompt(moment: MomentOf<"prompt">, workspace: Workspace): Promise<Reaction | undefined> {
  // What an agent tells its subagent is not the user speaking, and a subagent does not hold its session's context.
  if (moment.caller.isSubagent) return undefined;
  const settings = workspace.config.memory;
  const visit = new Visit(moment, workspace);
  // Cleaned before it is cut, or the cut could take the start of a private span and leave its end.
  const text = bothEnds(cleanText(moment.prompt), MAX_SOURCE_CHARACTERS, "\n[…]\n");
  if (settings.promptBytes > 0) await visit.stage("recall", () => recall(visit, text));
  if (settings.capture) await visit.stage("capture", () => capture(visit, text, moment));
  else visit.trace.captured = "off";
  return visit.finish();
}
