// One session's fixed part by owner, and what the session used.

import { weigh } from "../../../hosts/api/estimate.ts";
import { type FixedPartAdapter, type Owner, plainServerName, type Share } from "../../../hosts/api/fixed-part.ts";
import { type Item, textOf } from "../../../hosts/api/timeline.ts";
import type { Conversation } from "../../../sessions/conversation.ts";
import { sumOf } from "../../../sessions/ledger/apportion.ts";
import { toolViews } from "../../../sessions/ledger/tools.ts";
import { asLabel } from "../check.ts";
import { isOwnInjection, OWN_NAME, serverOf } from "../own.ts";

/** `weigh` only samples a longer text, which is too rough for a prediction. */
const WEIGHED_WHOLE = 384;
const HOOK_NAME_WORDS = 4;
const TOOL_KEY = "tool ";

export interface Holding extends Owner {
  /** In the session's first request. Zero for what came later, such as a server that was slow to start. */
  tokens: number;
  /** Over the session. Null if a price is unknown. */
  usd: number | null;
  isShortened?: boolean | undefined;
  /** The part of a tool, or of a server's tools, that deferring takes out: all but the names. */
  isDefinition?: boolean | undefined;
}

export const ownerKey = ({ kind, name }: Owner): string => `${kind} ${name}`;

export function useKey({ kind, name, usedAs = name }: Owner): string {
  if (kind === "tool") return `${TOOL_KEY}${name}`;
  return `${kind} ${kind === "server" ? plainServerName(usedAs) : usedAs.toLowerCase()}`;
}

export function toolsCalled(uses: Record<string, number> = {}): string[] {
  return Object.keys(uses).flatMap((key) => (key.startsWith(TOOL_KEY) ? key.slice(TOOL_KEY.length) : []));
}

function once(item: Item): () => string {
  let text: string | undefined;
  return () => (text ??= textOf(item) ?? "");
}

function weighWhole(text: string): number {
  let tokens = 0;
  for (let at = 0; at < text.length; at += WEIGHED_WHOLE) tokens += weigh(text.slice(at, at + WEIGHED_WHOLE));
  return tokens;
}

function toolOwner(name: string, adapter: FixedPartAdapter | undefined): Owner {
  const server = serverOf(name);
  return server ? { kind: "server", name: server, plugin: adapter?.pluginOfServer?.(server) } : { kind: "tool", name };
}

/** Sessions do not say which of an event's hooks spoke, so one goes by its first words. */
function hookName(item: Item): string {
  if (isOwnInjection(item)) return OWN_NAME;
  const words = asLabel(item.preview.replace(/^\S+ hook [a-z ]+: |<\/.*/g, "")).match(/\p{L}{1,20}/gu) ?? [];
  return `${item.label.replace(/^hook:/, "")}: ${words.slice(0, HOOK_NAME_WORDS).join(" ")}`;
}

/** The owner of whatever in an item no share covers. */
function ownerOf(item: Item, adapter: FixedPartAdapter | undefined): Owner {
  if (item.category === "toolDefinitions") return toolOwner(item.label, adapter);
  if (item.category !== "injected") return { kind: "host", name: item.category };
  if (/hook/i.test(item.label)) return { kind: "hook", name: hookName(item) };
  const isInstructions = !adapter && /instructions/.test(item.label);
  return isInstructions ? { kind: "instructions", name: item.label } : { kind: "host", name: "injected" };
}

interface FixedItem {
  item: Item;
  text: () => string;
  shares: Share[];
}

/** What the first request held, and the same things when they are sent again, as after a compaction. */
function fixedItemsOf({ timeline, ledger }: Conversation, adapter: FixedPartAdapter | undefined): FixedItem[] {
  const opening = new Set(timeline.items.filter((item) => ledger.isCarried(item, 0)).map(({ label }) => label));
  return timeline.items.flatMap((item) => {
    const text = once(item);
    const shares = (item.category === "injected" && adapter?.sharesOf(item, text)) || [];
    const isStanding = ["system", "toolDefinitions", "unrecorded"].includes(item.category) && opening.has(item.label);
    const isOpening = item.category === "injected" && ledger.isCarried(item, 0) && !item.earlier;
    return isStanding || isOpening || shares.length > 0 ? { item, text, shares } : [];
  });
}

/** The provider's tokens for one of `weighWhole`'s, from the texts of the first request. */
function scaleOf({ ledger }: Conversation, fixed: readonly FixedItem[]): number {
  const known = fixed.filter(({ item }) => ledger.isCarried(item, 0) && item.estimatedTokens && !item.images);
  const weight = sumOf(known, ({ text }) => weighWhole(text()));
  return weight > 0 ? sumOf(known, ({ item }) => ledger.tokensOf(item)) / weight : 1;
}

/** Give it a session's conversations, the main one first. */
export function holdingsOf(conversations: readonly Conversation[], adapter: FixedPartAdapter | undefined): Holding[] {
  const holdings = new Map<string, Holding & { usd: number }>();
  for (const conversation of conversations) {
    const { ledger, meter, agent } = conversation;
    const fixed = fixedItemsOf(conversation, adapter);
    const scale = scaleOf(conversation, fixed);
    for (const { item, text, shares } of fixed) {
      const charge = (owner: Owner & Pick<Holding, "isDefinition">, tokens: number): void => {
        const key = `${ownerKey(owner)} ${owner.isDefinition}`;
        const holding = holdings.get(key) ?? { ...owner, tokens: 0, usd: 0 };
        holdings.set(key, holding);
        holding.usd += meter.carrying(item, tokens).usd;
        if (agent === null && ledger.isCarried(item, 0)) holding.tokens += tokens;
      };
      let rest = item.estimatedTokens && !item.images ? scale * weighWhole(text()) : ledger.tokensOf(item);
      for (const { text: part, ...owner } of shares) {
        const tokens = Math.min(rest, scale * weighWhole(part));
        charge(owner, tokens);
        rest -= tokens;
      }
      const owner = ownerOf(item, adapter);
      const defined = item.category === "toolDefinitions" ? rest - scale * weighWhole(`${item.label}\n`) : 0;
      if (defined > 0) charge({ ...owner, isDefinition: true }, defined);
      charge(owner, rest - Math.max(0, defined));
    }
  }
  return [...holdings.values()].map((each) => ({ ...each, usd: Number.isNaN(each.usd) ? null : each.usd }));
}

/** Uses by `useKey`. Undefined if the host lost count of its calls. */
export function usesIn(
  conversations: readonly Conversation[],
  adapter: FixedPartAdapter | undefined,
): Record<string, number> | undefined {
  // One use leaves several traces, such as a call and then the skill's text, so the commonest trace is the count.
  const traces = new Map<string, Map<string, number>>();
  const count = (trace: string, owners: readonly Owner[], times: number): void => {
    const plugins = owners.flatMap(({ plugin }): Owner[] => (plugin ? [{ kind: "plugin", name: plugin }] : []));
    for (const key of new Set([...owners, ...plugins].map(useKey))) {
      const counts = traces.get(key) ?? new Map<string, number>();
      traces.set(key, counts.set(trace, (counts.get(trace) ?? 0) + times));
    }
  };
  for (const conversation of conversations) {
    for (const { name, calls, innerCalls } of toolViews(conversation)) {
      if (calls === null) return undefined;
      if (calls + innerCalls > 0) count("", [{ kind: "tool", name }, toolOwner(name, adapter)], calls + innerCalls);
    }
    for (const item of conversation.timeline.items) {
      if (item.category !== "toolCalls" && item.category !== "injected") continue;
      count(item.label, adapter?.usesIn(item, once(item)) ?? [], 1);
    }
  }
  return Object.fromEntries([...traces].map(([key, counts]) => [key, Math.max(...counts.values())]));
}
