// What ctxkit itself would have added to a session.
import type { Config } from "../../config/settings.ts";
import { type Conversation, compactionsIn } from "../conversation.ts";
import type { Change } from "./change.ts";

/** The sizes, in tokens, of what ctxkit shows a model. A door measures them, since only a door may load the tools. */
export interface Footprint {
  definitions: number;
  /** What a host that defers tools shows instead. */
  names: number;
  /** The server's instructions, and the Skill's line. */
  guidance: number;
  /** The definition that the proxy adds to a server. */
  retriever: number;
}

/** What is recalled depends on what has been remembered by then, which no recording tells. */
const MEMORY_ALLOWANCE_TOKENS = 200;
const WORKING_STATE_TOKENS = 400;
/** What a host adds in its own words to announce a deferred server, as measured at the model server. */
const FRAMING_TOKENS = { claudeCode: 60, codexCodeMode: 40, codexDirect: 400 };

function definedTools({ timeline }: Conversation): string[] {
  return timeline.items.filter(({ category }) => category === "toolDefinitions").map(({ label }) => label);
}

/** Claude Code defers MCP tools, unless its record shows that it had no tool to load them with. */
export function defersTools(conversation: Conversation): boolean {
  const [{ host }, defined] = [conversation.ref, definedTools(conversation)];
  return host === "codex" || (host === "claude-code" && (defined.length === 0 || defined.includes("ToolSearch")));
}

function toolTokens(conversation: Conversation, footprint: Footprint, proxiedServers: number): number {
  if (!defersTools(conversation)) return footprint.definitions + proxiedServers * footprint.retriever;
  if (conversation.ref.host !== "codex") return footprint.names + FRAMING_TOKENS.claudeCode;
  return definedTools(conversation).includes("exec") ? FRAMING_TOKENS.codexCodeMode : FRAMING_TOKENS.codexDirect;
}

export function overheadOf(
  conversation: Conversation,
  footprint: Footprint,
  proxiedServers: number,
  { features }: Config,
): Change[] {
  const tools = {
    tokens: toolTokens(conversation, footprint, proxiedServers) + footprint.guidance,
    from: 0,
    to: Infinity,
  };
  if (conversation.agent !== null) return [tools];
  const starts = [0, ...compactionsIn(conversation)];
  const injections = starts.map((from, at) => {
    const state = at > 0 && (features.keepOut || features.memory) ? WORKING_STATE_TOKENS : 0;
    return { tokens: state + (features.memory ? MEMORY_ALLOWANCE_TOKENS : 0), from, to: starts[at + 1] ?? Infinity };
  });
  return [tools, ...injections];
}
