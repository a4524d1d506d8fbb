// Which of the tools that every request defined were ever called.
import { capabilitiesOf } from "../../hosts/list.ts";
import type { Conversation } from "../../sessions/conversation.ts";
import { sumOf } from "../../sessions/ledger/apportion.ts";
import { toolViews } from "../../sessions/ledger/tools.ts";
import { type Culprit, groupsOf, openItems, type Survey } from "./check.ts";
import { bareName, OWN_NAME, serverOf } from "./own.ts";

/** In fewer requests, a tool has hardly had the chance to be needed. */
const MIN_REQUESTS = 10;
/** What the proxy adds to a server's own tools. */
const PROXY_TOOL = "retrieve_original";

export interface ServerUsage {
  /** The MCP server's name, or undefined for the host's own tools. */
  server: string | undefined;
  wasCalled: boolean;
  toolCount: number;
  /** The definitions of the tools that nobody called, and those tools' names. */
  idle: Culprit[];
  idleNames: string[];
}

/** Not every host records definitions, and one that lost count of its calls cannot show a tool to be idle. */
export function knowsToolUsage({ conversations }: Survey): boolean {
  return (
    sumOf(conversations, ({ timeline }) => timeline.requests.length) >= MIN_REQUESTS &&
    conversations.every(({ timeline }) => timeline.callCounts !== "unknown") &&
    conversations.some(({ timeline }) => timeline.items.some((item) => item.category === "toolDefinitions"))
  );
}

/** A deferred tool has no definition to charge, and an unrecorded one none to see. */
export function seesEveryTool(survey: Survey): boolean {
  const isWhole = ({ timeline: { items, deferredTools } }: Conversation): boolean =>
    items.some(({ category }) => category === "toolDefinitions") &&
    !items.some(
      ({ category, label }) => category === "unrecorded" || (category === "injected" && label.includes("deferred")),
    ) &&
    deferredTools.size === 0;
  return knowsToolUsage(survey) && survey.sessions.every(isWhole);
}

function definedIn({ timeline }: Conversation): Set<string> {
  return new Set(timeline.items.flatMap(({ category, label }) => (category === "toolDefinitions" ? label : [])));
}

/** A call in any session or subagent counts for all of them, since they share their settings. */
export function usageByServer(survey: Survey): ServerUsage[] {
  const tools = survey.conversations.flatMap(toolViews);
  const called = new Set([
    ...tools.filter(({ calls, innerCalls }) => calls || innerCalls).map(({ name }) => name),
    ...survey.calledElsewhere,
  ]);
  const { optionalTools } = capabilitiesOf(survey.host);
  const calledServers = new Set([...called].map(serverOf));
  const namesOf = (definitions: readonly Culprit[]): string[] => [
    ...new Set(definitions.map(({ item }) => item.label)),
  ];
  // Folds and digests point at ctxkit's tools, so those must stay even if no session has called them yet.
  const isOurs = (tool: string): boolean => serverOf(tool) === OWN_NAME || bareName(tool) === PROXY_TOOL;
  // What the newest session no longer defines has been dealt with.
  const current = survey.sessions.map(definedIn).find((names) => names.size > 0);
  const definitions = openItems(survey, "toolDefinitions").filter(
    ({ item }) => !isOurs(item.label) && current?.has(item.label),
  );
  return groupsOf(definitions, ({ item }) => serverOf(item.label) ?? "").map(([name, all]) => {
    const server = name || undefined;
    const canGo = (tool: string): boolean => server !== undefined || (optionalTools?.includes(tool) ?? true);
    const idle = all.filter(({ item }) => !called.has(item.label) && canGo(item.label));
    const wasCalled = calledServers.has(server);
    return { server, wasCalled, toolCount: namesOf(all).length, idle, idleNames: namesOf(idle) };
  });
}
