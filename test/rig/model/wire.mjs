// What the three wire formats share.
import { randomBytes } from "node:crypto";

export const piece = (category, text) => ({ category, text });
export const newId = (prefix) => `${prefix}${randomBytes(12).toString("hex")}`;
export const inputText = (input) => (typeof input === "string" ? input : JSON.stringify(input));

/** The texts of a message's content, which is a string or a list of parts. */
export function textsOf(content) {
  if (typeof content === "string") return [content];
  return (content ?? []).map((part) => part.text ?? JSON.stringify(part));
}

/** A server-sent event named after its own `type`. */
export const namedEvent = (event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

// Providers hand out reasoning as an opaque value, and bill its text again when it comes back.
export const seal = (reasoning) => Buffer.from(reasoning).toString("base64");
export const unseal = (sealed) => Buffer.from(sealed ?? "", "base64").toString();
