// Makers' list prices for the hosts' built-in models that the catalogue lacks. Delete a row once the catalogue has it.
// Anthropic's are those that Claude Code 2.1.358 charges. The others are from models.dev and pi's list of models, as of
// December 2026, and are the international prices where a maker has two.
import type { ModelPrice } from "@pydantic/genai-prices";

/** US dollars for a million tokens. */
type Row = readonly [input: number, cacheRead: number, output: number, cacheWrite?: number, longCacheWrite?: number];
/** The window, the rates, and the dearer rates of a request above some size. */
type Entry = readonly [windowTokens: number, rates: Row, ...above: (readonly [inputTokens: number, rates: Row])[]];

const RATE_KEYS = ["input_mtok", "cache_read_mtok", "output_mtok", "cache_write_mtok", "cache_write_1h_mtok"];
const FREE: Row = [0, 0, 0];

const MODELS: Record<string, Entry> = {
  "claude-fable-5-2": [1_000_000, [8, 0.2, 40, 10, 16]],
  "claude-opus-5-6": [1_000_000, [4, 0.2, 20, 5, 8]],
  "claude-sonnet-5-6": [1_000_000, [2, 0.1, 10, 2.5, 4]],

  "gpt-5.3-codex-spark": [128_000, [1.75, 0.175, 14]],
  "gpt-6.1-terra": [1_050_000, [1, 0.05, 5, 1.25], [272_000, [2, 0.1, 7.5, 2.5]]],
  "gpt-6.2-astra": [1_050_000, [8, 0.4, 40, 10], [272_000, [16, 0.8, 60, 20]]],
  "gpt-6.2-sol": [1_050_000, [2, 0.1, 10, 2.5], [272_000, [4, 0.2, 15, 5]]],
  "gpt-6.3-astra": [1_050_000, [8, 0.4, 40, 10], [272_000, [16, 0.8, 60, 20]]],

  "glm-4-flash-250414": [128_000, FREE],
  "glm-4.5": [128_000, [0.6, 0.11, 2.2]],
  "glm-4.5-air": [128_000, [0.2, 0.03, 1.1]],
  "glm-4.5-flash": [128_000, FREE],
  "glm-4.6": [200_000, [0.6, 0.11, 2.2]],
  "glm-4.6v-flash": [128_000, FREE],
  "glm-4.6v-flashx": [128_000, [0.04, 0.004, 0.4]],
  "glm-4.7": [200_000, [0.6, 0.11, 2.2]],
  "glm-4.7-flash": [200_000, FREE],
  "glm-4.7-flashx": [200_000, [0.07, 0.01, 0.4]],
  "glm-5": [200_000, [1, 0.2, 3.2]],
  "glm-5-turbo": [200_000, [1.2, 0.24, 4]],
  "glm-5v-turbo": [200_000, [1.2, 0.24, 4]],
  "glm-5.1": [200_000, [1.4, 0.26, 4.4]],
  "glm-5.3-flashx": [1_000_000, [0.37, 0.075, 1.25]],
  "glm-5.4": [1_000_000, [1.4, 0.26, 4.4]],

  "qwen-flash": [1_000_000, [0.05, 0.01, 0.4, 0.0625], [256_000, [0.25, 0.05, 2, 0.3125]]],
  "qwen3-vl-plus": [
    262_144,
    [0.2, 0.04, 1.6, 0.25],
    [32_000, [0.3, 0.06, 2.4, 0.375]],
    [128_000, [0.6, 0.12, 4.8, 0.75]],
  ],
  "qwen3.5-flash": [1_000_000, [0.1, 0.01, 0.4, 0.125]],
  "qwen3.5-plus": [1_000_000, [0.4, 0.04, 2.4, 0.5], [256_000, [0.5, 0.05, 3, 0.625]]],
  "qwen3.6-flash": [1_000_000, [0.25, 0.025, 1.5, 0.3125], [256_000, [1, 0.1, 4, 1.25]]],
  "qwen3.6-plus": [1_000_000, [0.5, 0.05, 3, 0.625], [256_000, [2, 0.2, 6, 2.5]]],
  "qwen3.7-flash": [
    1_000_000,
    [0.03, 0.006, 0.13, 0.0375],
    [32_000, [0.1, 0.02, 0.4, 0.125]],
    [256_000, [0.2, 0.04, 0.8, 0.25]],
  ],
  "qwen3.7-max": [1_000_000, [2.5, 0.5, 7.5, 3.125]],
  "qwen3.8-flash": [1_000_000, [0.15, 0.016, 0.47, 0.2]],
  "qwen3.8-max": [1_000_000, [2, 0.25, 6, 2.5]],
  "qwen3.8-max-0902": [1_000_000, [2, 0.25, 6, 2.5]],
  "qwen3.8-omni-flash": [1_000_000, [0.15, 0.016, 0.47]],

  "doubao-seed-2-1-turbo-260628": [256_000, [0.445, 0.089, 2.227]],
  "doubao-seed-evolving": [256_000, [0.891, 0.178, 4.453]],
  "hy4-preview": [1_024_000, [0.834, 0.042, 2.501]],
  "kimi-k3.1-pro": [1_048_576, [2, 0.2, 10]],
  "kimi-k3.1-pro-highspeed": [1_048_576, [4, 0.2, 20]],
  "mimo-v2.6-flash": [1_048_576, [0.14, 0.0028, 0.28]],
  "mimo-v2.6-pro": [1_048_576, [0.435, 0.0036, 0.87]],
  "minimax-m3.1-flash": [1_000_000, [0.15, 0.015, 0.6]],
  "minimax-m4": [1_000_000, [0.8, 0.05, 3.1]],
  "minimax-m4-highspeed": [1_000_000, [1.6, 0.1, 6.2]],
  "step-5-preview": [1_000_000, [1, 0.1, 2.7]],
};

/** `name` is in lower case. A snapshot's date after it, or a dot in a Claude model's version, makes no difference. */
export function inSupplement(name: string): { price: ModelPrice; windowTokens: number } | undefined {
  const id = name.replace(/[-@]20\d\d-?\d\d-?\d\d$/, "").replace(/^(claude-\w+-\d)\./, "$1-");
  const entry = Object.hasOwn(MODELS, id) ? MODELS[id] : undefined;
  if (!entry) return undefined;
  const [windowTokens, rates, ...above] = entry;
  const tiered = (base = 0, at: number): unknown => ({
    base,
    tiers: above.map(([start, dearer]) => ({ start, price: dearer[at] })),
  });
  return { price: Object.fromEntries(rates.map((base, at) => [RATE_KEYS[at], tiered(base, at)])), windowTokens };
}
