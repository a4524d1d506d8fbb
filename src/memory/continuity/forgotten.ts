// A host's record keeps what the user has had ctxkit forget, and would bring it back at the next compaction.
// So hashes of the words are kept, and whatever is taken from a record is checked against them.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder, readIfPresent } from "../../core/base/files.ts";
import { isObject, tryParseJson } from "../../core/base/json.ts";
import { type Phrase, phrasesOf, replacePhrases } from "../../core/text/phrases.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import type { Timeline } from "../../hosts/api/timeline.ts";
import type { HandoffContent } from "../records.ts";
import type { Said } from "../service.ts";

const MARK = "[forgotten]";
/** What follows a match in a line or text that was cut short is the start of a piece that can no longer be recognised. */
const CUT_REMAINDER = /\[forgotten\](?:[^\n]{0,200}…(?=\n)|.{0,200}…\]?$)/gs;
const MIN_DISTINCTIVE_WORDS = 3;
/** A PIN, a key or a host's name. */
const CODE = /(?=[a-z]{0,40}\d)[a-z\d]{6}/i;

export interface ForgottenPhrase extends Phrase {
  forgottenAt: number;
  onlyIn?: string | undefined;
}

export type Eraser = (text: string) => string;

const fileOf = ({ storageFolder }: Workspace): string => join(storageFolder, "forgotten.jsonl");

/** "yes" or "提交代码" means something else wherever else it stands. A Chinese word has about two characters. */
function isDistinctive(text: string, [first]: Phrase[]): boolean {
  const words = first?.words ?? 0;
  const characters = Math.min(words, text.match(/\p{sc=Han}/gu)?.length ?? 0);
  return words - characters / 2 >= MIN_DISTINCTIVE_WORDS || CODE.test(text);
}

/** Everyday words are sought only in the session that said them, and so nowhere if none did. */
export function forgottenPhrases(said: readonly Said[]): ForgottenPhrase[] {
  return said.flatMap(({ text, session }) => {
    const phrases = phrasesOf(text).map((phrase) => ({ ...phrase, forgottenAt: Date.now() }));
    if (isDistinctive(text, phrases)) return phrases;
    return session ? phrases.map((phrase) => ({ ...phrase, onlyIn: session })) : [];
  });
}

export function noteForgotten(workspace: Workspace, said: readonly Said[]): ForgottenPhrase[] {
  const phrases = forgottenPhrases(said);
  makePrivateFolder(workspace.storageFolder);
  // The line break comes first, so that a line left unfinished by a crash spoils no other.
  appendFileSync(fileOf(workspace), phrases.map((phrase) => `\n${JSON.stringify(phrase)}`).join(""), { mode: 0o600 });
  return phrases;
}

/** With no session, every phrase applies. */
export function eraserOf(phrases: readonly ForgottenPhrase[], sessionId?: string): Eraser {
  const own = phrases.filter(({ onlyIn }) => !sessionId || !onlyIn || onlyIn === sessionId);
  return (text) => {
    const erased = replacePhrases(text, own, MARK);
    return erased === text ? text : erased.replace(CUT_REMAINDER, MARK);
  };
}

/** In a session that began later, the user has chosen to say the words again. */
export function eraserFor(workspace: Workspace, sessionId: string, { requests }: Timeline): Eraser {
  return eraserSince(workspace, sessionId, requests[0]?.time ?? 0);
}

export function eraserSince(workspace: Workspace, sessionId: string, beganAt: number): Eraser {
  const lines = readIfPresent(fileOf(workspace))?.toString().split("\n") ?? [];
  const phrases = lines.map((line) => tryParseJson(line)).filter(isObject) as unknown as ForgottenPhrase[];
  const since = phrases.filter(({ forgottenAt }) => forgottenAt >= beganAt);
  return eraserOf(since, sessionId);
}

/** A copy of plain JSON with each of its strings changed. */
export function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  return JSON.parse(JSON.stringify(value), (_, member) => (typeof member === "string" ? change(member) : member));
}

export function erasedFrom({ repository, ...told }: HandoffContent, erase: Eraser): HandoffContent {
  return { ...mapTexts(told, erase), repository };
}

export function quotes({ repository: _, ...told }: HandoffContent, erase: Eraser): boolean {
  return JSON.stringify(mapTexts(told, erase)) !== JSON.stringify(told);
}
