import type { Config } from "../../core/config/settings.ts";
import type { ModelCall } from "../../hosts/api/timeline.ts";
import type { Listed, lookUp } from "./catalogue.ts";

const TOKENS_PER_PRICE = 1e6;
/** Some providers' prices change with the time of day, on the half hour. */
const PRICE_PERIOD_MS = 30 * 60_000;

/** US dollars for a million tokens. */
export interface Rates {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  longCacheWrite: number;
}

type SizedCall = ModelCall & { windowTokens?: number | undefined };
type Overrides = Pick<Config, "prices" | "windowTokens">;

/** What the catalogue has answered so far, as plain JSON. Null is a model that it does not list. */
export type Listings = [question: string, answer: Listed | null][];

/** Prices and window sizes: the user's config first, then the host's record, then the bundled catalogue. */
export class Prices {
  readonly #overrides: Overrides;
  readonly #listings: Map<string, Listed | null>;
  /** Undefined until the catalogue is loaded, which takes as long as Node to start. */
  #lookUp: typeof lookUp | undefined;
  #hasMissed = false;

  /** Prices from `known` alone. Have them `cover` any calls before asking about those. */
  constructor(overrides: Overrides, known: Listings = []) {
    this.#overrides = overrides;
    this.#listings = new Map(known);
  }

  /** Prices for any call. */
  static async load(overrides: Overrides): Promise<Prices> {
    const prices = new Prices(overrides);
    await prices.#loadCatalogue();
    return prices;
  }

  /** Loads the catalogue, unless what it has already answered is enough for these calls. */
  async cover(calls: Iterable<ModelCall>): Promise<void> {
    if (this.#lookUp) return;
    for (const call of calls) this.#listingAt(call);
    if (this.#hasMissed) await this.#loadCatalogue();
  }

  get listings(): Listings {
    return [...this.#listings];
  }

  /** The rates that applied to a call, which can depend on its time and its size. */
  ratesOf(call: ModelCall): Rates | undefined {
    const own = ownEntry(this.#overrides.prices, call.model);
    if (own) {
      const { input, output, cacheRead = input, cacheWrite = input } = own;
      return { input, output, cacheRead, cacheWrite, longCacheWrite: cacheWrite };
    }
    const listed = this.#listingAt(call);
    return listed && ratesIn(listed, call.usage?.inputTokens ?? 0);
  }

  /** Pass `rates` if they are at hand. */
  costOf(call: ModelCall, rates = call.usage && this.ratesOf(call)): number | undefined {
    if (call.costUsd !== undefined && !ownEntry(this.#overrides.prices, call.model)) return call.costUsd;
    if (!call.usage || !rates) return undefined;
    const { uncached, cached, written, output } = chargesFor(call.usage, rates);
    return (uncached + cached + written + output) / TOKENS_PER_PRICE;
  }

  windowOf(request: SizedCall): number | undefined {
    const known = this.#knownWindow(request);
    if (known) return known;
    const listed = this.#listing(request, undefined)?.windowTokens;
    // A request that is larger than the listed window had a wider one, of a size that nothing records.
    return listed && (request.usage?.inputTokens ?? 0) <= listed ? listed : undefined;
  }

  /** The catalogue has the largest window that a model offers, and a host may use a smaller one. */
  isWindowAssumed(request: SizedCall): boolean {
    return !this.#knownWindow(request) && this.windowOf(request) !== undefined;
  }

  #knownWindow({ model, windowTokens }: SizedCall): number | undefined {
    return ownEntry(this.#overrides.windowTokens, model) ?? windowTokens;
  }

  async #loadCatalogue(): Promise<void> {
    this.#lookUp = (await import("./catalogue.ts")).lookUp;
  }

  #listingAt(call: ModelCall): Listed | undefined {
    const { time } = call;
    const current = this.#listing(call, undefined);
    return current?.varies && time !== undefined ? this.#listing(call, startOfPeriod(current, time)) : current;
  }

  #listing({ model, provider, tier }: ModelCall, time: number | undefined): Listed | undefined {
    const key = `${model} ${provider ?? ""} ${tier ?? ""} ${time ?? ""}`;
    const known = this.#listings.get(key);
    if (known !== undefined) return known ?? undefined;
    const listed = this.#lookUp?.({ model, provider, tier, time });
    if (this.#lookUp) this.#listings.set(key, listed ?? null);
    else this.#hasMissed = true;
    return listed;
  }
}

/** Each kind of a call's tokens times its rate, which is per million. */
export function chargesFor(
  usage: NonNullable<ModelCall["usage"]>,
  rates: Rates,
): Record<"uncached" | "cached" | "written" | "output", number> {
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0, longCacheWriteTokens = 0 } = usage;
  return {
    uncached: Math.max(0, inputTokens - cacheReadTokens - cacheWriteTokens) * rates.input,
    cached: cacheReadTokens * rates.cacheRead,
    written:
      Math.max(0, cacheWriteTokens - longCacheWriteTokens) * rates.cacheWrite +
      longCacheWriteTokens * rates.longCacheWrite,
    output: (outputTokens + (usage.unrecordedOutputTokens ?? 0)) * rates.output,
  };
}

/** The start of a stretch around `time` in which the price stood still, so that its calls share one question. */
function startOfPeriod({ changedAt }: Listed, time: number): number {
  return changedAt ? (changedAt.findLast((change) => change <= time) ?? 0) : time - (time % PRICE_PERIOD_MS);
}

function ownEntry<Value>(map: Readonly<Record<string, Value>>, model: string): Value | undefined {
  return Object.hasOwn(map, model) ? map[model] : undefined;
}

function ratesIn({ price, factor }: Listed, inputTokens: number): Rates | undefined {
  const rate = (key: string): number | undefined => {
    const listed = price[key];
    if (typeof listed !== "object") return listed && listed * factor;
    return (listed.tiers.findLast((tier) => inputTokens > tier.start)?.price ?? listed.base) * factor;
  };
  const [input, output] = [rate("input_mtok"), rate("output_mtok")];
  if (input === undefined || output === undefined) return undefined;
  const cacheWrite = rate("cache_write_mtok") ?? input;
  const longCacheWrite = rate("cache_write_1h_mtok") ?? cacheWrite;
  return { input, output, cacheRead: rate("cache_read_mtok") ?? input, cacheWrite, longCacheWrite };
}
