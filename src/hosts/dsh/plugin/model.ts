// One call to the model that a session last used, outside its conversation.
import { asObject, asString } from "../../../core/base/json.ts";
import type { Prompt } from "../../../core/models/complete.ts";
import type { Usage } from "../../api/timeline.ts";
import type { Context, DshSession } from "./api.ts";
import { noteFor } from "./messages.ts";
import { eventsOf } from "./session.ts";

export async function complete(
  ctx: Context,
  session: DshSession,
  { system, user }: Prompt,
  { maxTokens, timeoutMs }: { maxTokens: number; timeoutMs: number },
): Promise<{ model: string; text: string | undefined; usage: Usage | undefined }> {
  const header = eventsOf(session).findLast(({ type }) => type === "request/header");
  const config = asObject(asObject(asObject(header?.data).header).config);
  const [llm, provider, model] = [ctx.get("llm"), asString(config.provider), asString(config.model)];
  if (!llm || !provider || !model) throw new Error("The session has no model to call.");

  const request = { provider, model, system, messages: [noteFor(session, user)], maxTokens };
  let text = "";
  let usage: Usage | undefined;
  for await (const chunk of llm.stream({ ...request, signal: AbortSignal.timeout(timeoutMs) })) {
    if (chunk.type === "text-delta") text += chunk.text;
    if (chunk.type !== "usage") continue;
    // dsh counts cached input apart from the rest.
    const { inputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = chunk.usage;
    usage = { ...chunk.usage, inputTokens: inputTokens + cacheReadTokens + cacheWriteTokens };
  }
  return { model, text: text || undefined, usage };
}
