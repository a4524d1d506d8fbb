/** Our own routes: one for each method of `MemoryService`, with that method's request and result. */
import * as z from "zod";
import { MAX_CONTEXT_BYTES } from "../../recall/frame.ts";
import { type Operation, pathOf, WHOAMI_PATH } from "../../remote/protocol.ts";
import type { MemoryService } from "../../service.ts";
import { type ApiRoute, defineRoute } from "./route.ts";
import * as shapes from "./shapes.ts";

const MAX_RECORDS = 1000;

interface Contract<Method extends (request: never) => Promise<unknown>> {
  summary: string;
  writes?: true;
  request: z.ZodType<Parameters<Method> extends [infer Request] ? Request : object>;
  response: z.ZodType;
}

const { count, label } = shapes;
const expectedVersion = z.int().min(1).optional();
const at = <Shape extends z.ZodRawShape>(shape: Shape) => z.object({ place: shapes.place, ...shape });
const id = label(600);
const ids = z.array(z.string());

const CONTRACTS: { [Name in Operation]: Contract<MemoryService[Name]> } = {
  resolveScope: { summary: "Find the scope of a place", request: at({}), response: shapes.resolvedScope },
  listScopes: {
    summary: "List the scopes that the token opens",
    request: z.object({}),
    response: z.array(shapes.scopeSummary),
  },
  bindScope: {
    summary: "Bind a session, folder or repository to a scope",
    writes: true,
    request: z.object({ key: shapes.bindingKey, scopeId: label(), create: z.boolean().optional() }),
    response: shapes.scope,
  },
  unbindScope: {
    summary: "Remove a binding",
    writes: true,
    request: z.object({ key: shapes.bindingKey }),
    response: z.object({ removed: z.boolean() }),
  },
  shareScope: {
    summary: "Open a scope that the caller owns to the team, or close it again",
    writes: true,
    request: at({ shared: z.boolean() }),
    response: shapes.scope,
  },
  shareSources: {
    summary: "Show a scope's raw sources to everyone who reads it, or to their authors alone",
    writes: true,
    request: at({ shared: z.boolean() }),
    response: shapes.scope,
  },
  capture: {
    summary: "Store sources, each once",
    writes: true,
    request: at({ sources: z.array(shapes.sourceInput).max(MAX_RECORDS) }),
    response: z.array(shapes.receipt.nullable()),
  },
  listSources: {
    summary: "List the newest sources",
    request: at({ limit: count.max(10_000).default(10_000), session: label().optional() }),
    response: z.array(shapes.source),
  },
  prepare: {
    summary: "Choose what to inject for a prompt",
    request: at({
      query: z.string(),
      held: shapes.held.optional(),
      maxBytes: count.optional(),
      maxSourceBytes: count.optional(),
    }),
    response: shapes.context,
  },
  brief: {
    summary: "Choose what a session starts with",
    request: at({
      held: shapes.held.optional(),
      branch: label().optional(),
      afterCompaction: z.boolean().optional(),
      maxBytes: count.optional(),
      preceding: z.string().max(MAX_CONTEXT_BYTES).optional(),
    }),
    response: shapes.context,
  },
  search: {
    summary: "Search memories and sources",
    request: at({ query: z.string(), maxBytes: count }),
    response: shapes.context,
  },
  remember: {
    summary: "Save or correct a memory",
    writes: true,
    request: at({ text: z.string(), origin: z.enum(["user", "agent"]), replaces: id.optional(), expectedVersion }),
    response: z.object({
      memory: shapes.memory,
      outcome: z.enum(["added", "known", "revised"]),
      similar: z.array(shapes.memory),
    }),
  },
  rememberQuoted: {
    summary: "Save a model's facts about a session, each with the user's words that state it",
    writes: true,
    request: at({
      facts: z.array(z.object({ text: z.string(), quote: z.string().min(1), replaces: id.optional() })).max(100),
    }),
    response: z.object({ memoriesChanged: count }),
  },
  review: {
    summary: "Confirm or reject a memory that no person saved",
    writes: true,
    request: at({ id, verdict: z.enum(["confirm", "reject"]), expectedVersion }),
    response: shapes.memory,
  },
  retire: {
    summary: "Take a memory or source out of recall",
    writes: true,
    request: at({ id, expectedVersion }),
    response: z.object({ id }),
  },
  forget: {
    summary: "Erase a memory, a source or a line of handoffs",
    writes: true,
    request: z.union([at({ id }), at({ handoffLine: label() })]),
    response: z.object({
      memories: ids,
      sources: ids,
      handoffs: count,
      said: z.array(z.object({ text: z.string(), session: z.string().optional() })).optional(),
      quotedBy: z.array(z.string()).optional(),
      remains: z.boolean().optional(),
    }),
  },
  listMemories: {
    summary: "List memories",
    request: at({ includeRetired: z.boolean().optional() }),
    response: z.array(shapes.memory.extend({ withheld: z.literal(true).optional() })),
  },
  show: {
    summary: "Read a memory's versions and sources, or one source",
    request: at({ id }),
    response: z.object({ history: z.array(shapes.memory), sources: z.array(shapes.source) }),
  },
  flush: {
    summary: "Make memories of the sources that wait",
    writes: true,
    request: at({ models: z.enum(["now", "due"]).optional(), maxSources: count.optional() }),
    response: z.object({
      sources: count,
      memoriesChanged: count,
      embedded: count,
      failures: z.array(z.object({ job: shapes.jobName, message: z.string() })),
    }),
  },
  status: {
    summary: "Read the state of a scope's jobs",
    request: at({}),
    response: z.object({ scope: shapes.resolvedScope, lastSource: count, jobs: z.array(shapes.job) }),
  },
  exportRecords: {
    summary: "Read one page of a scope",
    request: at({ next: shapes.exportCursor.optional() }),
    response: z.object({ records: z.array(shapes.portableRecord), next: shapes.exportCursor.optional() }),
  },
  importRecords: {
    summary: "Add the records that a scope does not have yet",
    writes: true,
    request: at({ records: z.array(shapes.portableRecord).max(MAX_RECORDS) }),
    response: z.object({ sources: count, memories: count, handoffs: count, skipped: count }),
  },
  prepareHandoff: {
    summary: "Draft a handoff",
    writes: true,
    request: at({ line: z.string(), base: count.optional(), content: shapes.handoffContent }),
    response: shapes.handoff,
  },
  commitHandoff: {
    summary: "Save a drafted handoff",
    writes: true,
    request: at({ draftId: label() }),
    response: shapes.handoff,
  },
  listHandoffs: {
    summary: "List the latest handoff of each line, or a line's versions",
    request: at({ line: label().optional(), version: count.optional() }),
    response: z.array(shapes.handoff),
  },
};

export const operationRoutes = Object.fromEntries(
  Object.entries(CONTRACTS).map(([name, contract]) => [
    name,
    defineRoute<z.ZodType, z.ZodType>({
      ...contract,
      path: pathOf(name),
      run: (request, { memory }) => memory[name as Operation](request as never),
    }),
  ]),
) as Record<Operation, ApiRoute>;

export const whoamiRoute = defineRoute({
  path: WHOAMI_PATH,
  summary: "Say whose the token is, and what it allows",
  request: z.object({}),
  response: z.object({ name: z.string(), readOnly: z.boolean(), admin: z.boolean(), scopes: ids.nullable() }),
  run: async (_, { identity: { name, readOnly, admin, scopes } }) => ({ name, readOnly, admin, scopes }),
});
