// Folding in opencode. A fold is saved as an empty part of the latest prompt, and applied to every later request.
import { asObject, type JsonObject } from "../../core/base/json.ts";
import { tokensOf } from "../../fold/entries.ts";
import { cacheSecondsOf } from "../../fold/schedule.ts";
import { applyFold, type SavedFold } from "../../hosts/api/saved-fold.ts";
import { FOLD_KEY, isReply, isSummary, type Message, timeOf, usageOf } from "../../hosts/opencode/messages.ts";
import * as live from "../../hosts/opencode/plugin/conversation.ts";
import { hiddenPart } from "../../hosts/opencode/plugin/server.ts";
import { asCount } from "../../hosts/sessions/json.ts";
import type { FoldDriver } from "../in-process/fold-driver.ts";
import type { LiveSession, Plugin } from "./sessions.ts";

/** No plugin can stop a summary once a reply has filled the window, so a fold comes while there is room for one. */
const FULL_SHARE = 0.85;

interface Conversation {
  driver: FoldDriver;
  /** The time of the newest reply that the schedule knows of. */
  notedUntil: number;
}

export class Folding {
  readonly #plugin: Plugin;
  readonly #conversations = new Map<string, Conversation>();
  readonly #windows = new Map<string, number>();
  /** The sessions whose next messages go to opencode's summariser, each with its latest fold. */
  readonly #summarising = new Map<string, SavedFold | undefined>();

  constructor(plugin: Plugin) {
    this.#plugin = plugin;
  }

  /** Unfolded, a long session would not fit the summariser's window. */
  async prepareSummary(sessionId: string): Promise<void> {
    this.#summarising.set(sessionId, undefined);
    this.#summarising.set(sessionId, live.savedFoldOf(await this.#plugin.server.messages(sessionId)));
  }

  /** Changes `messages` into what is to be sent. */
  async fold(messages: Message[]): Promise<void> {
    const sessionId = String(messages[0]?.info.sessionID);
    const replace = (shown: Message[]): void => void messages.splice(0, Infinity, ...shown);
    const beforeSummary = this.#summarising.get(sessionId);
    if (this.#summarising.delete(sessionId)) return replace(live.foldedForSummary(messages, beforeSummary));

    const prompt = messages.findLast((message) => !isReply(message));
    if (!prompt) return;
    const stored = [...messages];
    // Whatever fails from here on, the folds that were made still apply.
    replace(applyFold(stored, live.savedFoldOf(stored), live.messageFormat));
    const session = await this.#plugin.sessions.under(sessionId, String(prompt.info.agent));
    if (session.canRetrieve) replace(await this.#foldIfDue(session, stored, prompt));
  }

  async #foldIfDue(session: LiveSession, messages: readonly Message[], prompt: Message): Promise<Message[]> {
    const driver = this.#driverAfter(session, messages);
    const model = asObject(prompt.info.model);
    const windowTokens = await this.#windowOf(model);
    const saved = live.savedFoldOf(messages);
    const isFull = windowTokens > 0 && expectedTokens(messages, saved) > windowTokens * FULL_SHARE;
    const save = (fold: SavedFold): Promise<void> =>
      this.#plugin.server.savePart(hiddenPart(prompt, { text: "", ignored: true, metadata: { [FOLD_KEY]: fold } }));
    return driver.messagesFor(
      { model: String(model.modelID), windowTokens, reason: isFull ? "window" : undefined },
      { messages, format: live.messageFormat, saved, entriesOf: live.entriesOf, save },
    );
  }

  /** The session's driver, told of every reply so far. A new one reads the earlier replies from the database. */
  #driverAfter({ id, origin }: LiveSession, messages: readonly Message[]): FoldDriver {
    const { core, sessions } = this.#plugin;
    const known = this.#conversations.get(id);
    const driver = known?.driver ?? core.newFoldDriver(() => sessions.get(id)?.origin ?? origin);
    const replies = messages.filter(isReply).sort((a, b) => timeOf(a) - timeOf(b));
    const notedUntil = known?.notedUntil ?? 0;
    const wasUndone = notedUntil > 0 && !replies.some((reply) => timeOf(reply) === notedUntil);
    if (wasUndone) driver.noteReplaced();
    for (const reply of known ? replies : []) if (timeOf(reply) > notedUntil) noteReply(driver, reply);
    this.#conversations.set(id, { driver, notedUntil: Math.max(0, ...replies.slice(-1).map(timeOf)) });
    return driver;
  }

  async #windowOf(model: JsonObject): Promise<number> {
    const { server, settings } = this.#plugin;
    const key = `${model.providerID}/${model.modelID}`;
    const reserved = asCount(asObject(settings.compaction).reserved);
    const tokens = this.#windows.get(key) ?? (await server.usableTokens(model, reserved));
    this.#windows.set(key, tokens);
    return tokens;
  }
}

function noteReply(driver: FoldDriver, reply: Message): void {
  const usage = usageOf(reply);
  if (isSummary(reply)) driver.noteReplaced();
  if (!usage || reply.info.summary) return;
  const { inputTokens, outputTokens, cacheReadTokens = 0 } = usage;
  const cacheSeconds = cacheSecondsOf(usage);
  const calls = reply.parts.flatMap((part) => (part.type === "tool" ? live.callOf(part) : []));
  driver.noteRequest({ time: timeOf(reply), inputTokens, outputTokens, cacheReadTokens, cacheSeconds }, calls);
}

/** The last request as measured, and all that has come since. It is 0 if a fold or a summary has come since. */
function expectedTokens(messages: readonly Message[], saved: SavedFold | undefined): number {
  const at = messages.findLastIndex(usageOf);
  const since = messages.slice(Math.max(0, at));
  const [measured] = since;
  const summary = messages.findLast(isSummary);
  if (!measured || (summary && timeOf(summary) >= timeOf(measured))) return 0;
  if (since.some((message) => live.messageFormat.idOf(message) === saved?.lastId)) return 0;
  return (usageOf(measured)?.inputTokens ?? 0) + tokensOf(live.entriesOf(since));
}
