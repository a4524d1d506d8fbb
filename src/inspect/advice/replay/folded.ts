// Folds a recorded conversation with the code that folds a live one, and prices each request both ways.
import { objectionTo } from "../../../fold/apply.ts";
import { callsIn } from "../../../fold/entries.ts";
import { foldConversation } from "../../../fold/fold.ts";
import { newestWorkOf, reachesOpening } from "../../../fold/keep.ts";
import * as recorded from "../../../fold/recorded.ts";
import { FoldSchedule, isLookup } from "../../../fold/schedule.ts";
import type { Classifier } from "../../../hosts/api/actions.ts";
import type { Entry } from "../../../hosts/api/conversation.ts";
import type { ContextEvent, Item, ModelRequest } from "../../../hosts/api/timeline.ts";
import { capabilitiesOf } from "../../../hosts/list.ts";
import { type Conversation, positionAt } from "../../../sessions/conversation.ts";
import type { Analysis } from "../../../sessions/ledger/analysis.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { knownUsd } from "../../../sessions/meter.ts";
import type { TrialDigest } from "../digest.ts";
import type { ReplayedFolding } from "../views.ts";
import { FoldedContext, type SizedEntry } from "./folded-context.ts";

/** A context of this share of the size at which the host compacted is as good as full. */
const FULL_SHARE = 0.95;
/** The share of an unrecorded fixed part that is taken to be tools and system prompt, which stay cached. */
const UNRECORDED_STABLE_SHARE = 0.7;
const LOOKUP_OUTPUT_TOKENS = { reply: 60, perCall: 40 };

/** The conversation with ctxkit's other changes, to which folding is added. */
export interface Baseline {
  /** Each request's input. */
  sizes: readonly number[];
  digests: ReadonlyMap<Item, TrialDigest>;
  overheadTokens: number;
}

export interface FoldedReplay extends Omit<ReplayedFolding, "savedUsd"> {
  sizes: number[];
  /** The money saved, or NaN if a price is unknown. */
  savedUsd: number;
  /** An estimate of what the avoided compactions' summaries cost. */
  summariesUsd: number;
}

type Compaction = Extract<ContextEvent, { kind: "compaction" }>;
type Reason = ReplayedFolding["folds"][number]["reason"];

class FoldReplay {
  readonly result: FoldedReplay = {
    folds: [],
    lookups: 0,
    avoidedCompactions: 0,
    savedTokens: 0,
    savedUsd: 0,
    summariesUsd: 0,
    sizes: [],
  };
  readonly #conversation: Conversation;
  readonly #classifier: Classifier;
  readonly #baseline: Baseline;
  readonly #lifetimes: number[];
  readonly #schedule = new FoldSchedule();
  #context = new FoldedContext();
  #foldedPaths = new Set<string>();
  /** Until a fold, and again once the host has replaced the history, the recorded sizes hold. */
  #isFolded = false;
  /** The size at which the host last compacted. */
  #fullTokens = Infinity;
  /** The host keeps the first prompt and its attachments in place, so they count with the fixed part. */
  readonly #opening: Set<Item>;

  constructor(conversation: Conversation, classifier: Classifier, baseline: Baseline) {
    this.#conversation = conversation;
    this.#classifier = classifier;
    this.#baseline = baseline;
    this.#lifetimes = recorded.cacheLifetimes(conversation.timeline.requests);
    const first = this.#itemsWith(conversation.timeline.requests[0]?.entered ?? []);
    this.#opening = new Set(first.filter(({ category, earlier }) => category === "injected" && !earlier));
    if (first.some(({ earlier }) => earlier)) this.#schedule.assumeFixedTokens(this.#fixedTokens(0));
  }

  play(request: ModelRequest): void {
    const { index } = request;
    const events = this.#conversation.timeline.events.filter((event) => event.request === index);
    const compaction = events.find(
      (event): event is Compaction => event.kind === "compaction" && event.status === "completed",
    );
    const isAutomatic = compaction?.trigger === "auto" && index > 0;
    if (isAutomatic) this.#fullTokens = this.#baseline.sizes[index - 1] ?? Infinity;
    this.#follow(request, isAutomatic ? compaction : undefined);

    const reason = this.#reasonAt(request);
    const hasFolded = reason !== undefined && this.#fold(request, reason, isAutomatic);
    const isAvoided = isAutomatic && (hasFolded || (this.#isFolded && reason !== "window"));
    const undoesFold = events.some(
      (event) => event.kind === "rewind" && event.removed.some((id) => this.#context.wasFolded(id)),
    );
    if (isAvoided) this.#avoid(compaction, request);
    else if (compaction || undoesFold) this.#returnToRecord(index);
    this.#charge(request, hasFolded, isAvoided);
  }

  /** Adds and removes what the host did before a request, apart from a compaction that a fold may replace. */
  #follow({ index, entered, left }: ModelRequest, compaction: Compaction | undefined): void {
    const { ledger } = this.#conversation;
    const summarised = new Set(compaction?.summarised);
    const gone = new Set(left.filter((id) => !summarised.has(id)));
    // A provider may drop earlier reasoning without any record of it.
    this.#context.remove(
      (item) => gone.has(item.id) || (item.category === "reasoning" && !ledger.isCarried(item, index)),
    );
    const unsent = this.#itemsWith([...summarised]).filter((item) => ledger.staysOf(item).length === 0);
    const arrived = this.#itemsWith(entered).filter(
      ({ id, replaces }) => id !== compaction?.item && !this.#context.wasFolded(replaces ?? -1),
    );
    for (const sized of this.#sizedEntriesOf([...unsent, ...arrived], index)) this.#context.add(sized);
  }

  #reasonAt(request: ModelRequest): Reason | undefined {
    const { agent, prices, timeline } = this.#conversation;
    if ((this.result.sizes.at(-1) ?? 0) >= this.#fullTokens * FULL_SHARE) return "window";
    if (agent !== null) return undefined;
    const newest = newestWorkOf(this.#context.entries, this.#schedule.caution);
    if (this.#context.hasResultImage(newest)) return undefined;
    return this.#schedule.due(request.time ?? 0, prices.ratesOf(request), {
      isCacheLost: timeline.requests[request.index - 1]?.model !== request.model,
      reachesOpening: this.#reachesOpening(newest),
    });
  }

  #reachesOpening(newest: readonly Entry[]): boolean {
    return reachesOpening(newest, capabilitiesOf(this.#conversation.timeline.host).blocksInCacheReach ?? 0);
  }

  #fold({ index }: ModelRequest, reason: Reason, isCompacting: boolean): boolean {
    const projectRoot = this.#conversation.timeline.cwd ?? "";
    const { entries } = this.#context;
    const { caution, foldableTokens: expectedTokens } = this.#schedule;
    const windowTokens = this.#fullTokens + recorded.WINDOW_RESERVE_TOKENS;
    const fold = foldConversation(entries, { projectRoot, caution });
    if (
      !fold ||
      objectionTo(fold, entries, { reason, caution, expectedTokens, windowTokens, keepsResultMedia: false })
    ) {
      this.#schedule.noteDeclined();
      return false;
    }
    const tokensBefore = isCompacting ? (this.result.sizes.at(-1) ?? 0) : this.#sizeAt(index);
    const tokensAfter = this.#fixedTokens(index) + this.#context.tokensAfter(fold);
    this.#context.apply(fold);
    this.#schedule.noteFold(fold.surplusTokens);
    this.#foldedPaths = new Set(fold.foldedPaths);
    this.#isFolded = true;
    this.result.folds.push({ ...positionAt(this.#conversation, index), reason, tokensBefore, tokensAfter });
    return true;
  }

  #avoid({ item }: Compaction, request: ModelRequest): void {
    const { timeline, ledger } = this.#conversation;
    const summary = timeline.items[item ?? -1];
    const { read, output } = recorded.tokenPrices(this.#conversation, request);
    this.result.avoidedCompactions += 1;
    this.result.summariesUsd += this.#fullTokens * read + (summary ? ledger.tokensOf(summary) : 0) * output;
  }

  #returnToRecord(index: number): void {
    const { timeline, ledger } = this.#conversation;
    this.#context = new FoldedContext();
    const carried = timeline.items.filter((item) => ledger.isCarried(item, index));
    for (const sized of this.#sizedEntriesOf(carried, index)) this.#context.add(sized);
    this.#schedule.noteReplaced();
    this.#isFolded = false;
  }

  #charge(request: ModelRequest, hasFolded: boolean, avoidsCompaction: boolean): void {
    const { index, time = 0, usage } = request;
    const { result } = this;
    const cacheSeconds = this.#lifetimes[index];
    const { read, write, output } = recorded.tokenPrices(this.#conversation, request, cacheSeconds);
    const inputTokens = this.#sizeAt(index);
    const cacheReadTokens = Math.min(inputTokens, this.#readTokens(request, hasFolded, avoidsCompaction));
    const replyTokens = (usage?.outputTokens ?? 0) + (usage?.unrecordedOutputTokens ?? 0);
    if (capabilitiesOf(this.#conversation.timeline.host).blocksInCacheReach)
      this.#schedule.noteOpening(time, inputTokens);
    this.#schedule.noteRequest({ time, inputTokens, outputTokens: replyTokens, cacheReadTokens, cacheSeconds });
    if (!this.#isFolded) {
      result.sizes.push(inputTokens);
      return;
    }
    const baseTokens = this.#baseline.sizes[index] ?? 0;
    const baseReadTokens = Math.min(baseTokens, this.#readAsRecorded(request, this.#baseline.sizes[index - 1] ?? 0));
    result.savedTokens += baseTokens - inputTokens;
    result.savedUsd += (baseTokens - inputTokens) * write - (baseReadTokens - cacheReadTokens) * (write - read);

    const answers = this.#itemsWith(this.#conversation.timeline.requests[index + 1]?.entered ?? []);
    const calls = callsIn(this.#sizedEntriesOf(answers, index + 1).map(({ entry }) => entry));
    const lookups = this.#context.lookUpFor(calls, 2 * index + 0.5);
    const rereads = calls.filter(({ name, action }) => isLookup(name, action, this.#foldedPaths));
    if (lookups > 0 || rereads.length > 0) this.#schedule.noteLookup();
    const finalTokens = this.#sizeAt(index);
    result.sizes.push(finalTokens);
    if (lookups === 0) return;
    const outputTokens = LOOKUP_OUTPUT_TOKENS.reply + LOOKUP_OUTPUT_TOKENS.perCall * lookups;
    result.lookups += 1;
    result.savedTokens -= finalTokens;
    result.savedUsd -= inputTokens * read + (finalTokens - inputTokens) * write + outputTokens * output;
    this.#schedule.noteRequest({
      time,
      inputTokens: finalTokens,
      outputTokens,
      cacheReadTokens: inputTokens,
      cacheSeconds,
    });
  }

  #readTokens(request: ModelRequest, hasFolded: boolean, avoidsCompaction: boolean): number {
    const previousTokens = this.result.sizes.at(-1) ?? 0;
    if (hasFolded) return Math.min(request.usage?.cacheReadTokens ?? 0, this.#cachedThroughFold(request));
    const isWarm =
      avoidsCompaction && recorded.wasCacheAlive(this.#conversation.timeline.requests, request.index, this.#lifetimes);
    return isWarm ? previousTokens : this.#readAsRecorded(request, previousTokens);
  }

  #cachedThroughFold({ index, time = 0 }: ModelRequest): number {
    const opening = this.#schedule.openingAt(time);
    const newest = newestWorkOf(this.#context.entries, this.#schedule.caution);
    return opening && this.#reachesOpening(newest) ? opening.tokens : this.#stableTokens(index);
  }

  /** The cache serves the same share of the history as it did in the record, whatever that history's size. */
  #readAsRecorded({ index, usage }: ModelRequest, previousTokens: number): number {
    const readTokens = usage?.cacheReadTokens ?? 0;
    const stableTokens = this.#stableTokens(index);
    const recordedTokens = this.#conversation.ledger.entries[index - 1]?.inputTokens ?? 0;
    if (readTokens <= stableTokens || recordedTokens <= stableTokens) return readTokens;
    if (readTokens >= recordedTokens) return previousTokens + readTokens - recordedTokens;
    return (
      stableTokens + ((previousTokens - stableTokens) * (readTokens - stableTokens)) / (recordedTokens - stableTokens)
    );
  }

  #sizeAt(index: number): number {
    if (!this.#isFolded) return this.#baseline.sizes[index] ?? 0;
    return this.#fixedTokens(index) + this.#context.tokens;
  }

  #stableTokens(index: number): number {
    const entry = this.#conversation.ledger.entries[index];
    if (!entry) return 0;
    const { system, toolDefinitions, unrecorded } = entry.categories;
    return system + toolDefinitions + (unrecorded - entry.unexplainedTokens) * UNRECORDED_STABLE_SHARE;
  }

  /** `unrecorded` includes growth that no item explains. It may be tool definitions, so no fold is credited with it. */
  #fixedTokens(index: number): number {
    const { ledger } = this.#conversation;
    const { system = 0, toolDefinitions = 0, unrecorded = 0 } = ledger.entries[index]?.categories ?? {};
    const opening = sumOf([...this.#opening], (item) => ledger.tokensOf(item));
    return system + toolDefinitions + unrecorded + opening + this.#baseline.overheadTokens;
  }

  /** A reply and its results share an odd message number, and what came before request `index` has the even one. */
  #sizedEntriesOf(items: readonly Item[], index: number): SizedEntry[] {
    const { timeline, ledger } = this.#conversation;
    const messageOf = ({ replyTo }: Item): number => (replyTo === undefined ? 2 * index : 2 * replyTo + 1);
    return items.flatMap((item): SizedEntry | [] => {
      const call = timeline.items[item.callItem ?? -1];
      if (!call) {
        const entry = this.#opening.has(item) ? undefined : recorded.textEntry(this.#classifier, item, messageOf(item));
        return entry ? { entry, items: [item], tokens: ledger.tokensOf(item) } : [];
      }
      const digest = this.#baseline.digests.get(item);
      const entry = recorded.callEntry(
        this.#classifier,
        call,
        item,
        call.earlier ? -call.id : messageOf(call),
        digest?.text,
      );
      const resultTokens = Math.round(ledger.tokensOf(item) * (1 - (digest?.savedShare ?? 0)));
      return { entry, items: [call, item], tokens: ledger.tokensOf(call) + resultTokens };
    });
  }

  #itemsWith(ids: readonly number[]): Item[] {
    return ids.flatMap((id) => this.#conversation.timeline.items[id] ?? []);
  }
}

/** A main conversation folds by the schedule, and any conversation in place of the host's automatic summary. */
export function foldedReplay(
  conversation: Conversation,
  classifier: Classifier,
  baseline: Baseline,
): FoldedReplay | undefined {
  const { agent, timeline } = conversation;
  if (agent !== null && !timeline.events.some(({ kind }) => kind === "compaction")) return undefined;
  const replay = new FoldReplay(conversation, classifier, baseline);
  for (const request of timeline.requests) replay.play(request);
  return replay.result;
}

/** Adds up a session's conversations. A summary's cost is saved only as far as the recorded bill holds it. */
export function foldingOf({ timeline, prices }: Analysis, parts: readonly FoldedReplay[]): ReplayedFolding {
  const summaries = timeline.auxiliary.filter(({ purpose }) => purpose === "compaction" || purpose === "unlisted");
  const billedUsd = sumOf(summaries, (call) => prices.costOf(call) ?? 0);
  const sum = (field: Exclude<keyof FoldedReplay, "folds" | "sizes">): number => sumOf(parts, (part) => part[field]);
  return {
    folds: parts.flatMap(({ folds }) => folds),
    lookups: sum("lookups"),
    avoidedCompactions: sum("avoidedCompactions"),
    savedTokens: sum("savedTokens"),
    savedUsd: knownUsd(sum("savedUsd") + Math.min(billedUsd, sum("summariesUsd"))),
  };
}
