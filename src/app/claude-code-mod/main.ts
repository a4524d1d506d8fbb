// `ctxkit mod claude-code`: the mod's other half, in a process of its own, where Node and the stores are.
import { text as readText } from "node:stream/consumers";
import { isDisabled } from "../../core/base/environment.ts";
import { describeError } from "../../core/base/errors.ts";
import { currentLanguage, tr } from "../../core/base/language.ts";
import { Workspace } from "../../core/workspace/workspace.ts";
import { foldAndStore } from "../../fold/apply.ts";
import type { HookEvent } from "../../hosts/api/hook-event.ts";
import { readRows } from "../../hosts/claude-code/fold/read-rows.ts";
import { writeRows } from "../../hosts/claude-code/fold/write-rows.ts";
import { isDistilling } from "../../memory/distil/waiting.ts";
import { noteFoldStatus } from "../../sessions/fold-status.ts";
import { noteHookRun } from "../hook/last-run.ts";
import type { ModAnswers, Question, Questions } from "./protocol.ts";

/** The host cuts a process's output at 4 MiB, and a cut answer is no JSON. */
const MAX_ANSWER_BYTES = 4_000_000;
/** The host shows at most this many of the newest messages, so the attachments of older ones would be lost. */
const MAX_SENT_MESSAGES = 4096;

type DistillingQuestion = Extract<Question, { ask: "distil" | "distilled" }>;
type FoldingQuestion = Exclude<Question, DistillingQuestion>;

const isAboutDistilling = (question: Question): question is DistillingQuestion => question.ask.startsWith("distil");

/** A session can end between `/fold` and the request before which the mod loads its deferred tools again. */
const loadedToolsKey = ({ sessionId = "" }: HookEvent["caller"]): string[] => ["tools-at-fold", sessionId];

function fold(workspace: Workspace, caller: HookEvent["caller"], question: Questions["fold"]): ModAnswers["fold"] {
  const { rows, sent, isSubagent, ...request } = question;
  if (sent.length >= MAX_SENT_MESSAGES)
    return { declined: tr("The conversation has too many messages.", "对话的消息过多。") };
  const live = readRows(rows, sent);
  const outcome = foldAndStore(workspace, { ...caller, isSubagent }, live.entries, {
    ...request,
    keepsResultMedia: false,
  });
  if ("declined" in outcome) return outcome;
  const { record, foldedPaths, surplusTokens } = outcome;
  const keptContext = [...live.openingTexts, record];
  const answer = {
    rows: writeRows(outcome, live),
    loadedTools: live.loadedTools,
    foldedPaths,
    surplusTokens,
    keptContext,
  };
  if (Buffer.byteLength(JSON.stringify(answer)) > MAX_ANSWER_BYTES)
    throw new Error("The folded conversation is over 4 MB.");
  if (!isSubagent) workspace.hookState.set(loadedToolsKey(caller), live.loadedTools.join(" "));
  return answer;
}

async function answer(workspace: Workspace, caller: HookEvent["caller"], question: FoldingQuestion): Promise<unknown> {
  if (question.ask === "fold") return fold(workspace, caller, question);
  if (question.ask === "refused") {
    throw new Error(
      tr(
        "Claude Code's automatic compaction is off, and a fold takes its place.\nSwitch on Auto-compact in /config, and unset DISABLE_AUTO_COMPACT and DISABLE_COMPACT.",
        "Claude Code 的自动压缩已关闭，而折叠需要借助它进行。\n请在 /config 中开启 Auto-compact，并取消 DISABLE_AUTO_COMPACT 和 DISABLE_COMPACT。",
      ),
    );
  }
  const { startOf } = await import("../../fold/start.ts");
  const start = await startOf(workspace, caller, question.model);
  const unloaded = start.schedule?.unmeasured && workspace.hookState.get(loadedToolsKey(caller));
  return { language: currentLanguage(), ...start, toolsToLoad: unloaded ? unloaded.split(" ") : [] };
}

async function distil(workspace: Workspace, host: string, question: DistillingQuestion): Promise<unknown> {
  if (!isDistilling(workspace)) return null;
  const jobs = await import("../../memory/distil/jobs.ts");
  return question.ask === "distil"
    ? jobs.offerDistillation(workspace, host)
    : jobs.finishDistillation(workspace, question);
}

/** Prints null when the feature is off or fails. The mod then leaves the session to the host. */
export async function runModHelper(): Promise<void> {
  const question: Question = JSON.parse(await readText(process.stdin));
  const { cwd, sessionId, transcriptPath } = question;
  const caller = { host: "claude-code", sessionId, transcriptPath: transcriptPath || undefined } as const;
  const workspace = isDisabled(process.env) ? undefined : new Workspace({ env: process.env, cwd, lockWaitMs: 2500 });
  let reply: unknown = null;
  try {
    if (isAboutDistilling(question)) {
      reply = workspace ? await distil(workspace, caller.host, question) : null;
    } else if (workspace?.config.features.fold) {
      reply = await answer(workspace, caller, question);
      noteFoldStatus(workspace.hookState, caller);
    }
  } catch (error) {
    if (workspace && isAboutDistilling(question)) noteHookRun(workspace.hookState, caller.host, describeError(error));
    else if (workspace) noteFoldStatus(workspace.hookState, caller, describeError(error));
  } finally {
    workspace?.close();
  }
  process.stdout.write(JSON.stringify(reply));
}
