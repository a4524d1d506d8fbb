import { stripControlCodes } from "../text/control-codes.ts";
import { maskSecrets } from "../text/secrets.ts";

/** The user's private spans, our own frames, and what hosts add to a prompt. */
const HIDDEN_TAG = /<(\/?)(private|ctxkit-[a-z-]+|system-reminder)(?: [^<>]{0,200})?>/gi;

/** Drops each hidden span, nested ones included. One that is never closed runs to the end. */
function withoutHiddenSpans(text: string): string {
  let kept = "";
  let from = 0;
  let open: string | undefined;
  let depth = 0;
  for (const { 0: tag, 1: closes, 2: name = "", index } of text.matchAll(HIDDEN_TAG)) {
    if (open === undefined) {
      if (closes) continue;
      kept += text.slice(from, index);
      open = name.toLowerCase();
    }
    if (name.toLowerCase() === open) depth += closes ? -1 : 1;
    if (depth === 0) [open, from] = [undefined, index + tag.length];
  }
  return open === undefined ? kept + text.slice(from) : kept;
}

/** Text as it may be stored, searched for or sent to a model. Every way into memory passes through here. */
export function cleanText(text: string): string {
  return maskSecrets(withoutHiddenSpans(stripControlCodes(text))).trim();
}
