// The mod: ctxkit inside Claude Code's process, where it can replace the conversation. It has no Node API, so it
// only decides when to fold or distil, and leaves the work itself to the ctxkit binary.

import { OUR_COMPACTION } from "../../hosts/claude-code/fold/attachments.ts";
import type { On } from "../../hosts/claude-code/fold/mod-api.ts";
import { Distiller } from "../../memory/distil/distiller.ts";
import { onCompaction } from "./compaction.ts";
import { distilHost } from "./distil.ts";
import { shortFormOf, WORDS } from "./notices.ts";
import { isNew, withoutRepeatedOutput } from "./repeated-context.ts";
import { afterRequest, loadTools } from "./requests.ts";
import { currentSession, knownSession } from "./session.ts";
import { afterAppend, afterTurn, beforeRequest } from "./threshold.ts";

export function register(on: On): void {
  const distiller = new Distiller();

  on("session.start", async ($, event, next) => {
    await $.command.register({ name: "fold", description: "Fold the older conversation now (ctxkit)" });
    distiller.catchUp(distilHost($));
    return next(event);
  });

  on("turn.complete", async ($, event, next) => {
    if (event.agentId !== undefined) return next(event);
    await afterTurn($);
    distiller.noteTurnEnded(distilHost($));
    return next(event);
  });

  // The host passes over a mod's own hook on `$.session.compact`, and would write a paid summary. It does call the
  // hook for its own command, which a mod may run only once this one has ended.
  on("command.run", { command: "fold" }, async ($) => {
    const { isOn, language } = await currentSession($);
    if (!isOn) return { text: WORDS.off(language), isTextDisplayOnly: true };
    const canCompact = (await $.command.list()).some(({ name }) => name === "compact");
    if (!canCompact) return { text: WORDS.noCompact(language), isTextDisplayOnly: true };
    $.clock.after(0, () => {
      $.command.run({ command: "compact", args: OUR_COMPACTION }).catch((error) => $.ui.log(String(error)));
    });
    return {};
  });

  on("session.append", async ($, row, next) => {
    const stored = await next(withoutRepeatedOutput(row));
    await afterAppend($, row);
    return stored;
  });

  on("session.compact", async ($, event, next) => {
    const ours = await onCompaction($, event);
    if (ours) return ours;
    const result = await next(event);
    const isReplaced = "messages" in result && event.agentId === undefined && event.trigger !== "precompute";
    if (isReplaced) knownSession()?.schedule.noteReplaced();
    return result;
  });

  on("classic.SessionStart", { source: "compact" }, async (_, event, next) => {
    const result = await next(event);
    return result.additionalContext ? { ...result, additionalContext: result.additionalContext.filter(isNew) } : result;
  });

  on("turn.step", async function* ($, step, next) {
    const session = knownSession();
    const tools = session?.toolsToLoad.get(step.agentId ?? "") ?? [];
    session?.toolsToLoad.delete(step.agentId ?? "");
    const time = await $.clock.now();
    if (tools.length > 0) return yield* loadTools(step, tools, time);
    if (!session || step.agentId !== undefined) return yield* next(step);
    await beforeRequest($, session);
    const result = yield* next(step);
    afterRequest($, session, time, result);
    return result;
  });

  // The host prints a fold's rows again, and the record and rebuilt attachments would look as if the user had typed them.
  on("ui.render", { component: "UserMessage" }, (_, row, next) => {
    const text = row.props.isExpanded ? undefined : shortFormOf(row.props.text, knownSession()?.language ?? "en");
    return next(text === undefined ? row : { ...row, props: { ...row.props, text } });
  });
}
