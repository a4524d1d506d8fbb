import { openMemory, placeOf } from "../../memory/open.ts";
import { inert, memoryLine } from "../../memory/recall/frame.ts";
import type { Place } from "../../memory/service.ts";
import type { ToolCall } from "../tool.ts";

export interface InScope {
  scope_id?: string | undefined;
}

export function placeOfCall({ scope_id }: InScope, { workspace, caller }: ToolCall): Place {
  return placeOf(workspace, { scopeId: scope_id, session: caller.sessionId });
}

export async function rememberMemory(
  args: InScope & { text: string; replaces?: string | undefined },
  call: ToolCall,
): Promise<string> {
  const { text, replaces } = args;
  const request = { place: placeOfCall(args, call), text, replaces, origin: "agent" } as const;
  const { memory, outcome, similar } = await openMemory(call.workspace).remember(request);
  const done = { added: "Saved as", known: "Already saved as", revised: "Revised" }[outcome];
  const lines = [`${done} ${memory.id}.`];
  if (memory.text.includes("[secret]")) lines.push("A secret in it was masked.");
  if (similar.length > 0)
    lines.push("If this contradicts one of these, call retire_memory on it:", ...similar.map(memoryLine));
  return lines.join("\n");
}

export async function searchMemory(
  args: InScope & { query: string; max_bytes: number },
  call: ToolCall,
): Promise<string> {
  const request = { place: placeOfCall(args, call), query: args.query, maxBytes: args.max_bytes };
  const { context, items } = await openMemory(call.workspace).search(request);
  if (!context) return "Nothing is remembered about that. Other words, or the other language, may find it.";
  const hasExcerpt = items.length > 1 && /^\[s\d+[^\]]* excerpt\]/m.test(context);
  return hasExcerpt ? `${context}\nTo read more of an excerpt, search for its id.` : context;
}

export async function retireMemory(args: InScope & { id: string }, call: ToolCall): Promise<string> {
  const { id } = await openMemory(call.workspace).retire({ place: placeOfCall(args, call), id: args.id });
  return `Retired ${id}. Its history is kept.`;
}

export async function listScopes(args: InScope, call: ToolCall): Promise<string> {
  const memory = openMemory(call.workspace);
  const current = await memory.resolveScope({ place: placeOfCall(args, call) });
  const lines = (await memory.listScopes()).map(({ id, memories, sources }) =>
    inert(`${id}: ${memories} memories, ${sources} sources${id === current.id ? " (current)" : ""}`),
  );
  return lines.join("\n");
}
