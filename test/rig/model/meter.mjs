// Counts tokens (o200k_base, with no framing) and simulates a provider's prefix cache.
import { encode } from "gpt-tokenizer/encoding/o200k_base";

const CATEGORIES = [
  "system",
  "toolDefinitions",
  "user",
  "injected",
  "assistant",
  "reasoning",
  "toolCalls",
  "toolResults",
];

function sharedPrefixLength(left, right) {
  let length = 0;
  while (length < left.length && left[length] === right[length]) length += 1;
  return length;
}

export class Meter {
  #encoded = new Map();
  #promptsByModel = new Map();
  #cacheRule;

  /** @param {{ minimumTokens: number, blockTokens: number }} cacheRule */
  constructor(cacheRule) {
    this.#cacheRule = cacheRule;
  }

  // Every request repeats the one before it, so most texts have been seen.
  #encode(text) {
    if (!this.#encoded.has(text)) {
      this.#encoded.set(text, encode(text, { disallowedSpecial: new Set() }));
    }
    return this.#encoded.get(text);
  }

  count(texts) {
    return texts.reduce((total, text) => total + this.#encode(text).length, 0);
  }

  /** Measures a request, and leaves it in the model's cache, from which nothing expires. */
  measure(model, pieces) {
    const categories = Object.fromEntries(CATEGORIES.map((category) => [category, 0]));
    for (const { category, text } of pieces) categories[category] += this.count([text]);
    const prompt = Uint32Array.from(pieces.flatMap(({ text }) => this.#encode(text)));
    const cachedTokens = this.#passThroughCache(model, prompt);
    return { inputTokens: prompt.length, cachedTokens, categories };
  }

  #passThroughCache(model, prompt) {
    const earlier = this.#promptsByModel.get(model) ?? [];
    this.#promptsByModel.set(model, [...earlier, prompt]);
    const shared = Math.max(0, ...earlier.map((other) => sharedPrefixLength(prompt, other)));
    const { minimumTokens, blockTokens } = this.#cacheRule;
    return shared < minimumTokens ? 0 : shared - (shared % blockTokens);
  }
}
