// Finds a model in the bundled price catalogue, and makes up for what that cannot say. Its updater is never called, so
// nothing is fetched.
import { calcPrice, findProvider, type ModelPrice, type PriceCalculation } from "@pydantic/genai-prices";
import type { ModelCall } from "../../hosts/api/timeline.ts";
import { inSupplement } from "./supplement.ts";

/** Plain JSON. */
export interface Listed {
  price: ModelPrice;
  /** What the service tier multiplies every rate by. */
  factor: number;
  windowTokens: number | undefined;
  /** The price depends on the date or the time of day. */
  varies: boolean;
  /** The moments at which it changed, oldest first, if it depends on the date alone. */
  changedAt?: number[] | undefined;
}

type Query = Pick<ModelCall, "model" | "provider" | "tier" | "time">;

const BEDROCK_ID = /^(?:[a-z-]+\.)?(?:anthropic|amazon|meta|mistral|openai|qwen|deepseek)\.[a-z]/;
/** Anthropic's fast mode, which the catalogue does not list. */
const FAST_FACTORS = { early: 6, later: 2 };
const EARLY_FAST_MODEL = /opus-4[-.][67]/;
/** OpenAI's tiers, for its models that are newer than the catalogue. */
const RECENT_GPT_FACTORS: Record<string, number> = { flex: 0.5, priority: 2, fast: 2 };
/** What a subscription or a gateway calls a model, and the maker's name for it. */
const ALIASES: [RegExp, string][] = [
  [/^(k\d[\w.-]*?)(?:-256k)?$/, "kimi-$1"],
  [/^deepseek-v4\.1-flash$/, "deepseek-flash"],
];
const DEEPSEEK = { peaksFrom: Date.UTC(2026, 7, 17), weekendsOffPeakFrom: Date.UTC(2026, 7, 23), offPeakHourUtc: 12 };

/** The catalogue's id for a provider that a host named. GLM has two price lists, and without a name gets Z.ai's. */
function providerIdOf(provider: string, name: string): string | undefined {
  if (BEDROCK_ID.test(name)) return "aws";
  if (/bigmodel|zhipu/i.test(provider)) return "zhipuai";
  const known = provider ? findProvider({ providerId: provider })?.id : undefined;
  // A host may call any endpoint that speaks their protocol by these two names.
  return name.startsWith("glm-") && [undefined, "anthropic", "openai"].includes(known) ? "zai" : known;
}

/** The catalogue applies DeepSeek's peak hours on every day, though they began on a date and leave out weekends. */
function offPeakTime({ provider, model }: PriceCalculation, time: number): number | undefined {
  if (provider.id !== "deepseek" || !/v4|flash/.test(model.id)) return undefined;
  const date = new Date(time);
  const isWeekend = date.getUTCDay() % 6 === 0 && time >= DEEPSEEK.weekendsOffPeakFrom;
  return isWeekend || time < DEEPSEEK.peaksFrom ? date.setUTCHours(DEEPSEEK.offPeakHourUtc) : undefined;
}

function fastModeFactor(name: string, { tier }: Query): number | undefined {
  if (tier !== "fast" || !name.includes("claude")) return undefined;
  return FAST_FACTORS[EARLY_FAST_MODEL.test(name) ? "early" : "later"];
}

function inputRate(found: PriceCalculation | null): number {
  const rate = found?.model_price.input_mtok;
  return (typeof rate === "object" ? rate.base : rate) ?? NaN;
}

function datesOfChange({ model: { prices } }: PriceCalculation): number[] | undefined {
  const constraints = Array.isArray(prices) ? prices.flatMap(({ constraint }) => constraint ?? []) : [];
  if (!constraints.every((constraint) => constraint.type === "start_date")) return undefined;
  return constraints.map(({ start_date }) => Date.parse(start_date)).sort((a, b) => a - b);
}

function inCatalogue(name: string, providerId: string | undefined, query: Query): Listed | undefined {
  const { tier, time } = query;
  const at = (when: number | undefined, serviceTier?: string): PriceCalculation | null =>
    calcPrice({}, name, {
      ...(providerId && { providerId }),
      ...(serviceTier && { priceContext: { service_tier: serviceTier } }),
      ...(when !== undefined && { timestamp: new Date(when) }),
    });
  const found = at(time);
  if (!found) return undefined;
  const offPeak = time === undefined ? undefined : offPeakTime(found, time);
  // The catalogue has a tier's price only from the day it was checked, and gives the standard one before that.
  const tierFactor = tier && inputRate(at(undefined, tier)) / inputRate(at(undefined));
  return {
    price: (offPeak === undefined ? found : (at(offPeak) ?? found)).model_price,
    factor: fastModeFactor(name, query) ?? (tierFactor || 1),
    windowTokens: found.model.context_window,
    varies: Array.isArray(found.model.prices),
    changedAt: datesOfChange(found),
  };
}

function supplemented(name: string, query: Query): Listed | undefined {
  const found = inSupplement(name);
  const { tier = "" } = query;
  const tierFactor = name.startsWith("gpt-") && Object.hasOwn(RECENT_GPT_FACTORS, tier) ? RECENT_GPT_FACTORS[tier] : 1;
  return found && { ...found, factor: fastModeFactor(name, query) ?? tierFactor ?? 1, varies: false };
}

/** OpenRouter lists the models of makers that the catalogue has no page for, under `maker/name`. */
function atOpenRouter(name: string, query: Query): Listed | undefined {
  const listed = findProvider({ providerId: "openrouter" })?.models.find(({ id }) => id.endsWith(`/${name}`));
  return listed && inCatalogue(listed.id, "openrouter", query);
}

/** The provider's own price if it is listed, or else the maker's, or else a reseller's. */
export function lookUp(query: Query): Listed | undefined {
  // Hosts put options after the name, and gateways put the maker before it.
  const full = query.model.replace(/\[.*\]$/, "").toLowerCase();
  const name = ALIASES.reduce((called, alias) => called.replace(...alias), full.replace(/^.*\//, ""));
  const providerId = providerIdOf(query.provider ?? "", name);
  const own = providerId && (inCatalogue(full, providerId, query) ?? inCatalogue(name, providerId, query));
  // A Bedrock id that is newer than the catalogue's still holds the maker's name for the model.
  const makers = name
    .replace(/^.*anthropic\./, "")
    .replace(/-v\d+(?::\d+)?$/, (end) => (providerId === "aws" ? "" : end));
  const listed =
    own || supplemented(makers, query) || inCatalogue(makers, undefined, query) || atOpenRouter(name, query);
  if (!listed || listed.windowTokens) return listed;
  return { ...listed, windowTokens: (inSupplement(makers) ?? inCatalogue(makers, undefined, query))?.windowTokens };
}
