import { codeOf } from "../../core/base/errors.ts";
import { completeJson } from "../../core/models/complete.ts";
import type { Endpoint } from "../../core/models/endpoint.ts";
import type { MemoryContext } from "../context.ts";
import { changeMemories, MemoryDraft } from "../facts/draft.ts";
import { sourceId } from "../ids.ts";
import { overlap } from "../recall/matcher.ts";
import { indexTerms } from "../recall/terms.ts";
import type { Memory, MemorySource } from "../records.ts";
import { ensureScope } from "../scopes.ts";
import type { FlushReport } from "../service.ts";
import type { Indexed, StoredScope } from "../store/store.ts";
import { absorb, type FoundFact, isExtractable, statementOf } from "./absorb.ts";
import type { ModelJob } from "./jobs.ts";
import { MAX_SHOWN_CHARACTERS, type Proposal, promptFor, proposalsIn } from "./proposals.ts";

const MAX_SOURCES = 32;
const MAX_BATCH_CHARACTERS = 12_000;
const MAX_MEMORIES_SHOWN = 40;
/** After this many failed runs, the sound items of an answer are kept and the others dropped. */
const LENIENT_AFTER = 2;
/** After this many failed runs a batch is down to one source, which may then be skipped. */
const SKIP_AFTER = 6;
const PARAPHRASE_OVERLAP = 0.4;

/** Each failure halves the batch, in case its size or one of its sources is the cause. One batch is one author's. */
async function nextBatch(
  { store }: MemoryContext,
  scopeId: string,
  cursor: number,
  failures: number,
): Promise<Indexed<MemorySource>[]> {
  const sources = await store.readSources(scopeId, {
    after: cursor,
    limit: Math.ceil(MAX_SOURCES / 2 ** Math.min(failures, SKIP_AFTER)),
  });
  let characters = 0;
  const end = sources.findIndex(({ text, author }) => {
    characters += Math.min(text.length, MAX_SHOWN_CHARACTERS);
    return characters > MAX_BATCH_CHARACTERS || author !== sources[0]?.author;
  });
  return end < 0 ? sources : sources.slice(0, end);
}

/** The memories that the sources may repeat or correct. */
export async function memoriesNear(
  context: MemoryContext,
  scope: StoredScope,
  sources: MemorySource[],
): Promise<Memory[]> {
  const near = new Map<string, { memory: Memory; evidence: number }>();
  for (const { text } of sources) {
    const { memories, matcher } = await new MemoryDraft(context).memoriesLike(text, scope);
    for (const memory of memories) {
      const { evidence } = matcher.match({ terms: indexTerms(memory.text) });
      near.set(memory.id, { memory, evidence: Math.max(evidence, near.get(memory.id)?.evidence ?? 0) });
    }
  }
  return [...near.values()]
    .sort((a, b) => b.evidence - a.evidence)
    .slice(0, MAX_MEMORIES_SHOWN)
    .map(({ memory }) => memory);
}

/** Drafts a proposed memory. What the model was shown may have been corrected or forgotten while it answered. */
export async function draftProposal(
  draft: MemoryDraft,
  scope: StoredScope,
  proposal: Proposal,
  shown: Memory[],
): Promise<void> {
  const { store } = draft.context;
  const positions = proposal.sources.map(({ position }) => position);
  const sources = (await store.readSources(scope.id, { positions })).filter(isExtractable);
  const said = sources.at(-1);
  if (!said) return;
  const fact: FoundFact = { text: proposal.text, origin: "model", corrects: false, said, sources };
  const citesSame = (memory: Memory): boolean =>
    memory.sources.includes(sourceId({ scopeId: scope.id, position: said.position }, memory.scopeId));
  const paraphrased = shown.find(
    (memory) => citesSame(memory) && overlap(indexTerms(memory.text), indexTerms(fact.text)) >= PARAPHRASE_OVERLAP,
  );
  const named = proposal.replaces ?? proposal.restates ?? paraphrased;
  const [current] = named ? await store.readMemories(named.scopeId, { ids: [named.id], activeOnly: true }) : [];
  if (!current || current.text !== named?.text) return absorb(draft, scope, fact);
  if (!proposal.replaces || citesSame(current)) draft.restate(current, statementOf(scope.id, fact));
  else if (current.time <= said.time) draft.revise(current, statementOf(scope.id, fact));
}

/** Whether the endpoint refuses these sources in particular, as a content filter does, and answers other requests. */
async function refusesOnlyThese(endpoint: Endpoint<"generation">, error: unknown): Promise<boolean> {
  if (codeOf(error) !== "MODEL_REFUSED" && codeOf(error) !== "MODEL_BAD_REPLY") return false;
  return completeJson(endpoint, promptFor([], [])).then(
    ({ memories }) => Array.isArray(memories),
    () => false,
  );
}

/** Has a model make memories of the sources after the cursor, which moves in the commit that stores them. */
export function generationJob(
  context: MemoryContext,
  endpoint: Endpoint<"generation">,
  scopeId: string,
  report: FlushReport,
): ModelJob {
  async function propose(sources: Indexed<MemorySource>[], shown: Memory[], failures: number): Promise<Proposal[]> {
    if (sources.length === 0) return [];
    try {
      const answer = await completeJson(endpoint, promptFor(sources, shown));
      return proposalsIn(answer, sources, shown, failures >= LENIENT_AFTER);
    } catch (error) {
      if (failures < SKIP_AFTER || !(await refusesOnlyThese(endpoint, error))) throw error;
      return []; // One source must not hold up all later ones for ever. It stays stored, and searchable.
    }
  }

  return {
    name: "generation",
    timeoutMs: endpoint.timeoutMs,
    pauseMs: context.settings.generateEverySeconds * 1000,
    async step(failures) {
      const scope = await ensureScope(context, scopeId);
      const { cursor } = await context.store.readJob(scopeId, "generation");
      if (cursor >= scope.last.source) return false;
      const batch = await nextBatch(context, scopeId, cursor, failures);
      const sources = batch.filter((source) => isExtractable(source) && source.terms.length > 0);
      const shown = await memoriesNear(context, scope, sources);
      const proposals = await propose(sources, shown, failures);
      report.memoriesChanged += await changeMemories(context, async (draft) => {
        // A worker that outlasted its lease finds the cursor moved by the one that took over.
        if ((await context.store.readJob(scopeId, "generation")).cursor !== cursor) return 0;
        for (const proposal of proposals) await draftProposal(draft, scope, proposal, shown);
        const to = batch.at(-1)?.position ?? scope.last.source;
        draft.change.cursor = { scopeId, name: "generation", from: cursor, to };
        return draft.change.memories.length;
      });
      return true;
    },
  };
}
