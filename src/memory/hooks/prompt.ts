import { codeOf } from "../../core/base/errors.ts";
import { quickHash } from "../../core/base/hash.ts";
import { currentBranch } from "../../core/workspace/project.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { HandlerResult, HookEventOf } from "../../hosts/api/hook-event.ts";
import { ownWordsOf } from "../../hosts/list.ts";
import { MAX_SOURCE_CHARACTERS } from "../capture.ts";
import { cleanText } from "../clean.ts";
import { prepareForPrompt } from "../past-work/offer.ts";
import { bothEnds } from "../recall/terms.ts";
import { holdPrompt, storeHeldPrompts } from "./held-prompts.ts";
import { MemoryHookRun } from "./hook-run.ts";

const BACKLOG_BUDGET_MS = 500;
const PASSING_FAILURES = new Set(["STORE_BUSY", "STORE_DAMAGED", "STORE_TOO_NEW"]);

async function recall(run: MemoryHookRun, query: string): Promise<void> {
  const { memory, place, state, workspace } = run;
  const maxSourceBytes = Math.max(0, workspace.config.memory.sourceBytesPerContext - state.sourceBytes);
  run.inject(await prepareForPrompt(workspace, memory, { place, query, held: state.held, maxSourceBytes }));
}

/**
 * A hook that is registered twice hears each prompt twice, and not every host numbers its turns. So a prompt's key
 * follows from the key before it: the same words again at once are one source, and later in the session another.
 */
function keyOf({ state, trace }: MemoryHookRun, text: string, turnId: string | undefined): string {
  const hash = quickHash(`${turnId}\0${text}`);
  if (state.last?.hash !== hash) {
    const before = state.last?.key ?? `${trace.host}\0${trace.session ?? trace.time}`;
    state.last = { hash, key: `prompt:${quickHash(`${before}\0${hash}`)}` };
  }
  return state.last.key;
}

async function capture(run: MemoryHookRun, text: string, { caller, turnId }: HookEventOf<"prompt">): Promise<void> {
  const { memory, place, workspace, trace } = run;
  const branch = currentBranch(workspace.project);
  const source = { key: keyOf(run, text, turnId), text, host: caller.host, session: caller.sessionId, branch };
  try {
    await storeHeldPrompts(workspace, BACKLOG_BUDGET_MS);
    const [receipt] = await memory.capture({ place, sources: [source] });
    trace.captured = receipt?.status === "added" ? `s${receipt.position}` : (receipt?.status ?? "empty");
  } catch (error) {
    const mayWait = !workspace.config.server.url && PASSING_FAILURES.has(codeOf(error) ?? "");
    if (!mayWait || !(await holdPrompt(workspace, { place, sources: [{ ...source, time: trace.time }] }))) throw error;
    trace.captured = "held";
  }
}

export async function onPrompt(event: HookEventOf<"prompt">, workspace: Workspace): Promise<HandlerResult> {
  // What an agent tells its subagent is not the user speaking, and a subagent does not hold its session's context.
  if (event.caller.isSubagent) return undefined;
  const settings = workspace.config.memory;
  const run = new MemoryHookRun(event, workspace);
  // The prompt is cleaned before it is cut, or the cut could take the start of a private span and leave its end.
  const text = bothEnds(cleanText(ownWordsOf(event.caller.host, event.prompt)), MAX_SOURCE_CHARACTERS, "\n[…]\n");
  if (settings.promptBytes > 0) await run.stage("recall", () => recall(run, text));
  if (settings.capture) await run.stage("capture", () => capture(run, text, event));
  else run.trace.captured = "off";
  return run.finish();
}
