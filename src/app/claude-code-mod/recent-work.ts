// The end of the main conversation, followed row by row. What a fold would keep decides when to make one, and to
// ask the host for the whole conversation before each request would cost more than the decision is worth.
import { asObject, asString, type JsonObject } from "../../core/base/json.ts";
import { startOfNewestWork } from "../../fold/keep.ts";
import { MAX_CAUTION } from "../../fold/schedule.ts";
import { OTHER } from "../../hosts/api/actions.ts";
import type { Entry } from "../../hosts/api/conversation.ts";
import { blocksOf } from "../../hosts/claude-code/fold/attachments.ts";
import type { Appended } from "../../hosts/claude-code/fold/mod-api.ts";

export class RecentWork {
  entries: Entry[] = [];
  /** Whether a tool search has loaded tools, which are asked for again after a fold. */
  hasLoadedTools = false;
  /** The inputs of the calls that have no result yet, by id. */
  readonly #running = new Map<unknown, JsonObject>();
  /** Even for a reply with its results, and odd for the prompts that follow it. */
  #message = 0;

  get hasRunningCalls(): boolean {
    return this.#running.size > 0;
  }

  noteRequest(): void {
    this.#message += 2;
    this.entries = this.entries.slice(startOfNewestWork(this.entries, MAX_CAUTION));
  }

  noteRow({ door, message: { content } }: Appended): void {
    if (door === "prompt") this.#running.clear();
    for (const block of content) {
      const text = asString(block.text);
      if (text && door === "response") this.entries.push({ kind: "reply", message: this.#message, text });
      if (text && door === "prompt") this.entries.push({ kind: "prompt", message: this.#message + 1, text, media: [] });
      if (block.type === "tool_use" && door === "response") this.#running.set(block.id, asObject(block.input));
      if (block.type === "tool_result" && door === "tool-result") this.#noteResult(block);
    }
  }

  #noteResult({ tool_use_id: id, content }: JsonObject): void {
    const parts = blocksOf(content);
    const text = parts.map((part) => asString(part.text) ?? "").join("\n");
    const media = parts.filter((part) => "source" in part).map(() => ({ type: "", data: "" }));
    const input = this.#running.get(id) ?? {};
    const result = { text, failed: false, media };
    this.entries.push({ kind: "call", message: this.#message, id: "", name: "", input, action: OTHER, result });
    this.hasLoadedTools ||= parts.some((part) => "tool_name" in part);
    this.#running.delete(id);
  }
}
