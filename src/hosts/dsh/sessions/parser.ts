import { asObject, asString, type JsonObject } from "../../../core/base/json.ts";
import { tr } from "../../../core/base/language.ts";
import type { CompactionFacts, ModelCall, Timeline } from "../../api/timeline.ts";
import { SUMMARY_LABEL, TimelineBuilder } from "../../api/timeline-builder.ts";
import { noteUnknownType, type RecordParser } from "../../sessions/follow.ts";
import { asCount, asObjects } from "../../sessions/json.ts";
import type { Line } from "../../sessions/json-lines.ts";
import { isRecord } from "../events.ts";
import { type Billing, billEvent } from "./billing.ts";
import { headerIn } from "./logs.ts";
import { piecesAt } from "./pieces.ts";
import { Surface } from "./surface.ts";

const NEWEST_KNOWN_FORMAT = 4;

/** Replays a dsh session log, of any format, into a timeline. */
export class LogParser implements RecordParser {
  readonly #builder = new TimelineBuilder("dsh");
  readonly #surface = new Surface(this.#builder);
  readonly #billing: Billing = { model: "" };
  #windowTokens: number | undefined;
  #compaction: (CompactionFacts & { time?: number | undefined }) | undefined;
  #hasLabel = false;

  get timeline(): Timeline {
    return this.#builder.timeline;
  }

  read(event: JsonObject, line: Line): void {
    const call = billEvent(this.#billing, event);
    if (call?.purpose) this.timeline.auxiliary.push({ ...call, purpose: call.purpose });
    this.#builder.time = this.#billing.time;
    const data = asObject(event.data);
    if (event.type === "session") this.#readHeader(event);
    if (event.surfaceOp !== undefined) this.#readMessage(event, line, call);
    else this.#readState(event.type, data);
    if (!this.#isInherited) this.#readActivity(event.type, data);
  }

  get #isInherited(): boolean {
    return this.#billing.seed !== undefined;
  }

  #readHeader(row: JsonObject): void {
    const header = headerIn(row);
    if (!header) return;
    const { cwd, version } = header;
    this.timeline.cwd = cwd;
    if (version <= NEWEST_KNOWN_FORMAT) return;
    this.timeline.notices.set(
      "newerFormat",
      tr(
        `This log is in dsh's format ${version}, and was read as format ${NEWEST_KNOWN_FORMAT}. Parts may be missing.`,
        `此日志为 dsh 格式 ${version}，已按格式 ${NEWEST_KNOWN_FORMAT} 读取，部分内容可能缺失。`,
      ),
    );
  }

  #readMessage(event: JsonObject, line: Line, call: ModelCall | undefined): void {
    const pieces = piecesAt(event, line);
    if (!pieces) {
      noteUnknownType(this.timeline, asString(event.type));
      return;
    }
    const replyTo = call && this.#builder.request({ windowTokens: this.#windowTokens, ...call }).index;
    const drafts = pieces.map((piece) => ({ ...piece, replyTo, earlier: this.#isInherited }));
    if (drafts[0] && isRecord(event)) {
      this.#surface.fold(event, drafts[0]);
      return;
    }
    const { added, removed } = this.#surface.place(event.seq, event.surfaceOp, drafts);
    const summary = added.find((item) => item.label === SUMMARY_LABEL);
    if (!summary || this.#isInherited) return;
    const compaction = this.#compaction ?? this.#startCompaction(undefined);
    Object.assign(compaction, { status: "completed", item: summary.id, summarised: removed.map((item) => item.id) });
  }

  /** Events that hold for what follows, and so count even where they were inherited. */
  #readState(type: unknown, data: JsonObject): void {
    if (type === "request/header") {
      const { system, tools } = asObject(data.header);
      this.#builder.setSystem(typeof system === "string" ? [system] : []);
      this.#builder.setTools(asObjects(tools).map(definitionOf));
    } else if (type === "request/context") this.#windowTokens = asCount(data.contextWindow);
    else if (type === "session/title" && !this.#hasLabel) this.timeline.title = asString(data.title);
    else if (type === "subagent/descriptor" && typeof data.label === "string") {
      this.timeline.title = data.label;
      this.#hasLabel = true;
    }
  }

  #readActivity(type: unknown, data: JsonObject): void {
    switch (type) {
      case "compaction/start":
        this.#startCompaction(data.sourceCommandId ? "manual" : "auto");
        break;
      case "compaction/end":
        this.#endCompaction(data.error ? "failed" : "skipped", this.#builder.time);
        break;
      case "session/end-seed":
        this.#endCompaction("interrupted", undefined);
        break;
    }
  }

  #startCompaction(trigger: string | undefined): CompactionFacts {
    this.#endCompaction("interrupted", undefined);
    this.#compaction = this.#builder.compact({ status: "started", trigger });
    return this.#compaction;
  }

  #endCompaction(withoutSummary: CompactionFacts["status"], end: number | undefined): void {
    const compaction = this.#compaction;
    this.#compaction = undefined;
    if (compaction?.status === "started") compaction.status = withoutSummary;
    if (compaction?.time !== undefined && end !== undefined) compaction.durationMs = end - compaction.time;
  }
}

function definitionOf(tool: JsonObject): { name: string; text: string } {
  return { name: asString(tool.name) ?? "tool", text: JSON.stringify({ type: "function", function: tool }) };
}
