import { embed } from "../../models/embed.ts";
import type { Endpoint } from "../../models/endpoint.ts";
import type { MemoryContext } from "../context.ts";
import { embeddedPart } from "../recall/semantic.ts";
import type { FlushReport } from "../service.ts";
import type { Shelf } from "../store/store.ts";
import type { ModelJob } from "./jobs.ts";

/** Embeds whatever has no vector from the configured model, newest first. So a change of model embeds all again. */
export function embeddingJob(
  { store }: MemoryContext,
  endpoint: Endpoint<"embedding">,
  shelves: (Shelf & { before: number })[],
  report: FlushReport,
): ModelJob {
  const waiting = shelves.map((shelf) => ({ ...shelf }));
  return {
    name: "embedding",
    timeoutMs: endpoint.timeoutMs,
    pauseMs: 0,
    async step() {
      for (const shelf of waiting) {
        const positions = await store.unembedded(shelf, endpoint.model, shelf.before, endpoint.batchSize);
        shelf.before = positions.at(-1) ?? 0;
        if (positions.length === 0) continue;
        const read =
          shelf.kind === "source"
            ? store.readSources(shelf.scopeId, { positions })
            : store.readMemories(shelf.scopeId, { positions });
        const entries = await read;
        const vectors = await embed(
          endpoint,
          entries.map(({ text }) => embeddedPart(text)),
        );
        const embedded = entries.map(({ position, text }, at) => ({
          position,
          text,
          vector: vectors[at] as Float32Array,
        }));
        await store.writeVectors(shelf, endpoint.model, embedded);
        report.embedded += embedded.length;
        return true;
      }
      return false;
    },
  };
}
