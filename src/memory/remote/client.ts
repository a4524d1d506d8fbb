import { codeOf } from "../../core/base/errors.ts";
import { repositoryName, superprojectOf } from "../../core/workspace/repository.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { noteLostPrompt } from "../hooks/lost-prompt.ts";
import type { SourceInput } from "../records.ts";
import { workspaceKey } from "../scopes.ts";
import type * as api from "../service.ts";
import { findToken, serverUrl } from "./address.ts";
import { captureRefused, type Outbox, outboxFor, stillWaiting } from "./outbox.ts";
import { MAX_BODY_BYTES, type Operation, pathOf } from "./protocol.ts";
import { type Connection, post } from "./request.ts";

/** The timeout of requests that a person or a tool waits for. Hooks use `server.timeoutMs`. */
const PATIENT_TIMEOUT_MS = 30_000;
const BULK_TIMEOUT_MS = 10 * 60_000;
/** How long a hook spends on captures that were left waiting. */
const BACKLOG_BUDGET_MS = 1000;
/** A server that did not answer is not asked again for this long, so a hook's stages wait for it only once. */
const DOWN_FOR_MS = 3000;
const NOTHING_FLUSHED: api.FlushReport = { sources: 0, memoriesChanged: 0, embedded: 0, failures: [] };

function* inBodies(records: api.PortableRecord[]): Generator<api.PortableRecord[]> {
  let [start, bytes] = [0, 0];
  for (const [at, record] of records.entries()) {
    bytes += Buffer.byteLength(JSON.stringify(record));
    if (bytes < MAX_BODY_BYTES / 2 && at < records.length - 1) continue;
    yield records.slice(start, at + 1);
    [start, bytes] = [at + 1, 0];
  }
}

/** Carries the calls of a `MemoryService` to the team server. */
export class TeamClient {
  readonly #workspace: Workspace;
  readonly #connection: Connection;
  readonly #outbox: Outbox;
  #down: { until: number; error: unknown } | undefined;

  constructor(workspace: Workspace) {
    const { server } = workspace.config;
    const url = serverUrl(server.url, server.allowInsecureHttp);
    this.#workspace = workspace;
    this.#connection = { url, token: findToken(workspace, url) };
    this.#outbox = outboxFor(workspace.home, this.#connection);
  }

  call(operation: Operation, given: object): Promise<unknown> {
    const request = this.#byRepository(given);
    const { memory, server } = this.#workspace.config;
    switch (operation) {
      case "capture":
        return this.#capture(request as api.Scoped<{ sources: SourceInput[] }>);
      case "flush":
        return this.#flush(request);
      case "importRecords":
        return this.#import(request as api.Scoped<{ records: api.PortableRecord[] }>);
      case "exportRecords":
        return this.#send(operation, request, BULK_TIMEOUT_MS);
      // The user's and the project's budgets hold as well as the server's.
      case "prepare": {
        const { maxBytes = Infinity, maxSourceBytes = Infinity } = request as api.PrepareRequest;
        const budgets = {
          maxBytes: Math.min(maxBytes, memory.promptBytes),
          maxSourceBytes: Math.min(maxSourceBytes, memory.sourceBytesPerPrompt),
        };
        return this.#send(operation, { ...request, ...budgets }, server.timeoutMs);
      }
      case "brief": {
        const { maxBytes = Infinity } = request as api.BriefRequest;
        return this.#send(operation, { ...request, maxBytes: Math.min(maxBytes, memory.startBytes) }, server.timeoutMs);
      }
      case "listHandoffs":
        return this.#send(operation, request, server.timeoutMs);
      default:
        return this.#send(operation, request, PATIENT_TIMEOUT_MS);
    }
  }

  /** A clone's path means nothing to a teammate, so the project goes by its `origin` where it has one. */
  #byRepository(request: { place?: api.ScopeSelector; key?: string }): object {
    const { project } = this.#workspace;
    const folderKey = workspaceKey(project.id);
    const name = repositoryName((project.id !== project.folder && superprojectOf(project.root)) || project.root);
    if (!name) return request;
    const key = `repository:${name}`;
    if (request.key === folderKey) return { ...request, key };
    if (request.place?.workspace?.keys[0] !== folderKey) return request;
    const workspace = { keys: [key], title: name.slice(name.lastIndexOf("/") + 1) };
    return { ...request, place: { ...request.place, workspace } };
  }

  async #send(operation: Operation, request: object, timeoutMs: number): Promise<unknown> {
    if (this.#down && Date.now() < this.#down.until) throw this.#down.error;
    try {
      return await post(this.#connection, pathOf(operation), request, timeoutMs);
    } catch (error) {
      if (codeOf(error) === "SERVER_UNREACHABLE") this.#down = { until: Date.now() + DOWN_FOR_MS, error };
      throw error;
    }
  }

  async #capture({ place, sources }: api.Scoped<{ sources: SourceInput[] }>): Promise<unknown> {
    const now = new Date().toISOString();
    const capture = { place, sources: sources.map((source) => ({ ...source, time: source.time ?? now })) };
    const send = (body: object): Promise<unknown> =>
      this.#send("capture", body, this.#workspace.config.server.timeoutMs);
    const name = this.#outbox.add(capture);
    const deliveries = await this.#outbox.deliver(send, BACKLOG_BUDGET_MS).catch((error) => {
      if (!name) noteLostPrompt(this.#workspace.hookState, error);
      throw error;
    });
    const delivery = name && deliveries.get(name);
    if (delivery && "refusal" in delivery) throw captureRefused(delivery.refusal);
    if (delivery) return delivery.answer;
    if (name && this.#outbox.waiting().includes(name)) throw stillWaiting();
    return send(capture); // The outbox was full, or another hook sent it: this fetches the receipt.
  }

  async #flush(request: api.FlushRequest): Promise<unknown> {
    const isInHook = request.maxSources !== undefined;
    const timeoutMs = isInHook ? this.#workspace.config.server.timeoutMs : BULK_TIMEOUT_MS;
    const send = (body: object): Promise<unknown> => this.#send("capture", body, timeoutMs);
    if (!isInHook) await this.#outbox.retryRefused(send);
    await this.#outbox.deliver(send, isInHook ? BACKLOG_BUDGET_MS : Infinity);
    // A user who captures nothing leaves nothing to extract, and may well hold a read-only token.
    if (isInHook && !this.#workspace.config.memory.capture) return NOTHING_FLUSHED;
    return this.#send("flush", request, timeoutMs);
  }

  async #import({ place, records }: api.Scoped<{ records: api.PortableRecord[] }>): Promise<api.ImportCounts> {
    const total: api.ImportCounts = { sources: 0, memories: 0, handoffs: 0, skipped: 0 };
    for (const part of inBodies(records)) {
      const counts = (await this.#send("importRecords", { place, records: part }, BULK_TIMEOUT_MS)) as api.ImportCounts;
      for (const kind of ["sources", "memories", "handoffs", "skipped"] as const) total[kind] += counts[kind];
    }
    return total;
  }
}
