// No host says which session a `/clear` ended, so each turn's end leaves a note.
import { asNumber, asObject, asString, tryParseJson } from "../../base/json.ts";
import { tr } from "../../base/language.ts";
import { lastSession } from "../../continuity/marks.ts";
import type { Moment, Reaction } from "../../hosts/moment.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const RECENT_MS = 60 * 60_000;

export function noteSession({ host, sessionId }: Moment["caller"], workspace: Workspace): void {
  workspace.marks.set(lastSession(workspace, host), JSON.stringify({ sessionId, time: Date.now() }));
}

/** Someone who clears usually wants to be rid of the task, so the model is told nothing, and the user one line. */
export function pointerAfterClear({ host }: Moment["caller"], workspace: Workspace): Reaction | undefined {
  const key = lastSession(workspace, host);
  const note = asObject(tryParseJson(workspace.marks.get(key) ?? ""));
  const id = asString(note.sessionId);
  workspace.marks.delete(key);
  if (!id || Date.now() - (asNumber(note.time) ?? 0) > RECENT_MS) return undefined;
  return {
    notice: tr(
      `ctxkit: to carry on with the last session's work, run \`ctxkit fresh ${id}\` and clear again.`,
      `ctxkit：如需继续上一个会话的工作，请运行 \`ctxkit fresh ${id}\` 后再次清空。`,
    ),
  };
}
