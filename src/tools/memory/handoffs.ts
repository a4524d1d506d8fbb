import { frameWork } from "../../memory/handoff/render.ts";
import { continueWork, noteSeen, prepareWork, type WorkAccount } from "../../memory/handoff/work.ts";
import { handoffId } from "../../memory/ids.ts";
import { openMemory } from "../../memory/open.ts";
import type { ToolCall } from "../tool.ts";
import { type InScope, placeOfCall } from "./memories.ts";

export async function handoffCurrentWork(
  args: InScope & WorkAccount & { next_steps?: string[] },
  call: ToolCall,
): Promise<string> {
  const account = { ...args, nextSteps: args.next_steps };
  const { draftId, line, base, content } = await prepareWork(call.workspace, placeOfCall(args, call), account);
  const unread = content.evidence.filter(({ digest }) => digest === undefined).map(({ ref }) => ref);
  return [
    `Drafted ${handoffId({ line, version: base + 1 })}. It is not saved until you call commit_handoff with draft_id "${draftId}".`,
    ...(unread.length > 0 ? [`No file in the project, so it cannot be checked later: ${unread.join(", ")}`] : []),
  ].join("\n");
}

export async function commitHandoff(args: InScope & { draft_id: string }, call: ToolCall): Promise<string> {
  const place = placeOfCall(args, call);
  const handoff = await openMemory(call.workspace).commitHandoff({ place, draftId: args.draft_id });
  noteSeen(call.workspace, place, handoff);
  return `Committed ${handoffId(handoff)}. Any session in this project can read it with continue_handoff.`;
}

export async function continueHandoff(args: InScope & { id?: string | undefined }, call: ToolCall): Promise<string> {
  const place = placeOfCall(args, call);
  const work = await continueWork(call.workspace, place, args.id);
  if (!work) return "This project has no handoff.";
  noteSeen(call.workspace, place, work.handoff);
  if (work.handoff.content.complete) return frameWork(work);
  return `${frameWork(work)}\nWhen this work is finished, commit a handoff with complete: true.`;
}
