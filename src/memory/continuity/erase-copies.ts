// The words of a forgotten memory or prompt are also in past work, and in what compactions and fresh starts have stored.

import { existsSync } from "node:fs";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { rewritePastWork } from "../../keep-out/knowledge/past-work/passages.ts";
import { rewriteOriginals } from "../../keep-out/knowledge/rewrite-originals.ts";
import { eraserOf, type ForgottenPhrase } from "./forgotten.ts";
import { HISTORY_SOURCE } from "./labels.ts";

/** Returns the sessions that held the words, in every project: a scope can serve several, and a personal memory all. */
export function eraseFromConversations(workspace: Workspace, phrases: readonly ForgottenPhrase[]): string[] {
  if (!existsSync(workspace.storeFile("content.db"))) return [];
  const inPastWork = rewritePastWork(workspace.store("content.db"), (sessionId) => eraserOf(phrases, sessionId));
  // This comes last, because it also clears the index of the words.
  const inHistory = rewriteOriginals(workspace, HISTORY_SOURCE, (text, sessionId) =>
    eraserOf(phrases, sessionId)(text),
  );
  return [...new Set([...inPastWork, ...inHistory])];
}
