import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { CtxkitError, codeOf, messageOf } from "../../core/base/errors.ts";
import { removeFile } from "../../core/base/file-tree.ts";
import { readIfPresent, writeAtomically } from "../../core/base/files.ts";
import { quickHash } from "../../core/base/hash.ts";
import { asObject, asString, isObject, type JsonObject, tryParseJson } from "../../core/base/json.ts";
import { tr } from "../../core/base/language.ts";
import { savedToken, serverFolder } from "./address.ts";
import type { Connection } from "./request.ts";

const MAX_WAITING_CAPTURES = 10_000;
/** Errors by which the server rejects the capture itself. Resending it at once would only delay those behind it. */
const REFUSALS = new Set(["USAGE", "FORBIDDEN", "SCOPE_NOT_FOUND", "SOURCE_TOO_LARGE", "BODY_TOO_LARGE"]);

export type Delivery = { answer: unknown } | { refusal: unknown };
type Send = (capture: object) => Promise<unknown>;

function filesIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => name.endsWith(".json")).sort();
}

const readJson = (file: string): unknown => tryParseJson(readIfPresent(file)?.toString() ?? "");
const recordsIn = (file: string): JsonObject[] => [readJson(file)].flat().filter(isObject);

/** Sends one capture. A failure that may be temporary is thrown. */
async function attempt(send: Send, capture: object): Promise<Delivery> {
  try {
    return { answer: await send(capture) };
  } catch (refusal) {
    if (!REFUSALS.has(codeOf(refusal) ?? "")) throw refusal;
    return { refusal };
  }
}

/**
 * Captures that the server has not acknowledged, a file each. One is written before it is sent and removed after, so
 * a hook may die at any point, and two may send the same file: the server knows a source by its key.
 */
export class Outbox {
  /** Each file here is a list of sources that `memory import` reads, with their scope and the server's reason. */
  readonly refusedFolder: string;
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
    this.refusedFolder = join(this.#folder, "refused");
  }

  /** The names of all captures that the server lacks, refused or not. */
  waiting(): string[] {
    return [...filesIn(this.refusedFolder), ...filesIn(this.#folder)];
  }

  /** The server's reason for each prompt that it refused. */
  refusals(): string[] {
    const records = filesIn(this.refusedFolder).flatMap((name) => recordsIn(join(this.refusedFolder, name)));
    return records.map(({ refusal }) => asString(refusal) ?? "");
  }

  /** Returns the capture's name, or undefined when there is no room for it. */
  add(capture: object): string | undefined {
    if (filesIn(this.#folder).length >= MAX_WAITING_CAPTURES) return undefined;
    const json = JSON.stringify(capture);
    const name = `${Date.now()}-${quickHash(json)}.json`;
    writeAtomically(join(this.#folder, name), json);
    return name;
  }

  /** Sends the captures in order, and starts none after `budgetMs`. A temporary failure stops it, and is thrown. */
  async deliver(send: Send, budgetMs: number): Promise<Map<string, Delivery>> {
    const deadline = Date.now() + budgetMs;
    const deliveries = new Map<string, Delivery>();
    for (const name of filesIn(this.#folder)) {
      const capture = readJson(join(this.#folder, name));
      if (isObject(capture)) {
        const delivery = await attempt(send, capture);
        if ("refusal" in delivery) this.#setAside(name, capture, delivery.refusal);
        deliveries.set(name, delivery);
      }
      removeFile(join(this.#folder, name));
      if (Date.now() > deadline) break;
    }
    return deliveries;
  }

  /** Sends again what was refused, since the scope, the token or the limit may have been put right. */
  async retryRefused(send: Send): Promise<void> {
    for (const name of filesIn(this.refusedFolder)) {
      const records = recordsIn(join(this.refusedFolder, name));
      const capture = { place: records[0]?.place, sources: records.map(({ place, refusal, ...source }) => source) };
      if (records.length === 0) continue;
      const delivery = await attempt(send, capture);
      if ("refusal" in delivery) this.#setAside(name, capture, delivery.refusal);
      else removeFile(join(this.refusedFolder, name));
    }
  }

  #setAside(name: string, { place, sources }: { place?: unknown; sources?: unknown }, refusal: unknown): void {
    const records = [sources].flat().map((source) => ({ ...asObject(source), place, refusal: messageOf(refusal) }));
    writeAtomically(join(this.refusedFolder, name), JSON.stringify(records));
  }
}

/** Another token may be another author, or open other scopes. Only the saved one hands its outbox on when replaced. */
export function outboxFor(home: string, { url, token }: Connection): Outbox {
  const owner = token && token !== savedToken(home, url) ? quickHash(token) : "saved";
  return new Outbox(join(serverFolder(home, url), "outbox", owner));
}

export function captureRefused(cause: unknown): CtxkitError {
  return new CtxkitError(
    "CAPTURE_REFUSED",
    tr(
      `The team server refused a prompt, which is kept on this machine: ${messageOf(cause)}`,
      `团队服务器拒收了一条提示词，已暂存在本机：${messageOf(cause)}`,
    ),
    tr("Put that right, then run `ctxkit memory flush`.", "请解决后运行 `ctxkit memory flush`。"),
  );
}

export function stillWaiting(): CtxkitError {
  return new CtxkitError(
    "CAPTURE_WAITING",
    tr(
      "The prompt waits behind earlier ones for the team server.",
      "此提示词排在更早的提示词之后，等待发往团队服务器。",
    ),
    tr(
      "Later hooks will send it, or `ctxkit memory flush` sends them all.",
      "之后的钩子会发送它，也可用 `ctxkit memory flush` 全部发送。",
    ),
  );
}
