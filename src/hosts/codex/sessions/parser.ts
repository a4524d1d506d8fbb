import { asObject, asString, type JsonObject } from "../../../core/base/json.ts";
import type { ItemDraft } from "../../api/item.ts";
import type { ModelCall, Timeline, Usage } from "../../api/timeline.ts";
import { noteUnknownType, type RecordParser } from "../../sessions/follow.ts";
import { asCount, asTime } from "../../sessions/json.ts";
import type { Line } from "../../sessions/json-lines.ts";
import { CallTracker } from "./activity.ts";
import { billRow, callAt, isInherited, newBilling } from "./billing.ts";
import { cwdInEnvironment, headerIn, unwrap } from "./header.ts";
import { History } from "./history.ts";
import { piecesAt } from "./pieces.ts";
import { Steps } from "./steps.ts";
import { titleOfPrompt } from "./titles.ts";

/** Known rows that hold nothing that the model sees. */
const BOOKKEEPING = new Set([
  "state",
  "token_usage_record",
  "world_state",
  "retained_context",
  "inter_agent_communication_metadata",
  "security_risk_score",
  "realtime_item",
  "dynamic_tools_updated",
]);

/** Replays a thread's rows into a timeline. */
export class RolloutParser implements RecordParser {
  readonly history = new History();
  readonly steps: Steps;
  readonly activity = new CallTracker(this.timeline);
  readonly #billing = newBilling();
  readonly #summarisers = new Set<string>();
  #isInherited = false;
  #windowTokens: number | undefined;

  constructor(hasUsage: boolean) {
    this.steps = new Steps(this.history, hasUsage);
  }

  get timeline(): Timeline {
    return this.history.builder.timeline;
  }

  read(record: JsonObject, line: Line): void {
    const header = this.#billing.copied ? undefined : headerIn(record);
    if (header) this.timeline.cwd = header.cwd;
    this.#isInherited = isInherited(this.#billing, record);
    this.#readRow(record, line);
  }

  /** A row of the thread that this one was forked from: it is context here, but was paid for there. */
  inherit(record: JsonObject, line: Line): void {
    this.#isInherited = true;
    this.#readRow(record, line);
  }

  /** The user went back, and the thread goes on in a new file from this row's place. */
  revertTo(ordinal: number): void {
    this.steps.close();
    this.history.dropTurns(this.history.turnsFrom(ordinal), false);
  }

  #readRow(record: JsonObject, line: Line): void {
    const { builder } = this.history;
    builder.time = asTime(record.timestamp) ?? builder.time;
    const { type, payload } = unwrap(record);
    if (type === "response_item" || type === "inter_agent_communication") this.#readItem(record, line);
    else if (type === "event_msg") this.#readEvent(payload);
    else if (type === "turn_context") this.steps.close();
    else if (type === "compacted") this.#compact(payload, this.#mark(piecesAt(record, line) ?? []));
    else if (type === "session_meta") this.#readSystem(payload);
    else if (!BOOKKEEPING.has(type ?? "")) noteUnknownType(this.timeline, type);
    const usage = billRow(this.#billing, record, this.#isInherited);
    if (usage) this.#addUsage(usage, type === "event_msg" ? undefined : asString(payload.response_id));
  }

  #readSystem(header: JsonObject): void {
    const text = asString(asObject(header.base_instructions).text);
    // A fork's own header comes before the copy of its parent's.
    if (text && !this.#isInherited) this.history.setSystem(text);
  }

  #readItem(record: JsonObject, line: Line): void {
    const { payload } = unwrap(record);
    const pieces = piecesAt(record, line);
    if (!pieces) noteUnknownType(this.timeline, asString(payload.type));
    this.timeline.cwd ??= cwdInEnvironment(payload);
    for (const piece of this.#mark(pieces ?? [])) {
      if (piece.category === "user") {
        this.steps.close();
        this.history.notePrompt(asCount(record.ordinal));
      }
      if (this.#isInherited) this.history.add(piece);
      else this.#addOwn(piece);
    }
  }

  #addOwn(piece: ItemDraft): void {
    if (piece.category === "user") this.timeline.title ??= titleOfPrompt(piece.text);
    this.activity.notePiece(piece);
    this.steps.addPiece(piece, this.#call());
  }

  #readEvent(event: JsonObject): void {
    const windowTokens = event.model_context_window ?? asObject(event.info).model_context_window;
    this.#windowTokens = asCount(windowTokens) ?? this.#windowTokens;
    switch (event.type) {
      case "task_started":
      case "turn_started":
        this.steps.close();
        this.history.startTurn();
        break;
      case "task_complete":
      case "turn_complete":
        this.steps.close();
        break;
      case "thread_rolled_back":
        this.steps.close();
        this.history.dropTurns(asCount(event.num_turns) ?? 0, this.#isInherited);
        break;
      case "thread_name_updated":
        this.timeline.title = asString(event.thread_name) || this.timeline.title;
        break;
      default:
        if (!this.#isInherited) this.activity.readEvent(event);
    }
  }

  #addUsage(usage: Usage, responseId: string | undefined): void {
    if (responseId && this.#summarisers.has(responseId)) {
      this.timeline.auxiliary.push({ ...this.#call(), usage, purpose: "compaction" });
    } else this.steps.addUsage(usage, responseId, this.#call());
  }

  #compact(row: JsonObject, pieces: readonly ItemDraft[]): void {
    const responseId = asString(row.compaction_response_id);
    const summariser = this.steps.takeSummariser(responseId, asString(row.message) ?? "");
    if (summariser) this.timeline.auxiliary.push({ ...summariser, purpose: "compaction" });
    else if (responseId) this.#summarisers.add(responseId);
    // The event comes first, so that the injections which follow from it are listed after it.
    const compaction = this.#isInherited ? undefined : this.history.builder.compact({ status: "started" });
    const { summarised, summary } = this.history.replace(pieces, Array.isArray(row.replacement_history));
    this.activity.compaction = compaction;
    if (compaction) Object.assign(compaction, { status: "completed", summarised, item: summary?.id });
  }

  #mark(pieces: ItemDraft[]): ItemDraft[] {
    return this.#isInherited ? pieces.map((piece) => ({ ...piece, earlier: true })) : pieces;
  }

  #call(): ModelCall & { windowTokens: number | undefined } {
    return Object.assign(callAt(this.#billing, this.history.builder.time), { windowTokens: this.#windowTokens });
  }
}
