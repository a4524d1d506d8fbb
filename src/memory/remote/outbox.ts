import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { CtxkitError, codeOf } from "../../base/errors.ts";
import { readIfPresent, writeAtomically } from "../../base/files.ts";
import { quickHash } from "../../base/hash.ts";
import { isObject, tryParseJson } from "../../base/json.ts";
import { tr } from "../../base/language.ts";
import { savedToken, serverFolder } from "./address.ts";
import type { Connection } from "./request.ts";

const MOST_WAITING = 10_000;
/** The server has judged the capture itself, so sending it again could only hold up those behind it. */
const FINAL_REFUSALS = new Set(["USAGE", "FORBIDDEN", "SCOPE_NOT_FOUND", "SOURCE_TOO_LARGE", "BODY_TOO_LARGE"]);

export type Delivery = { answer: unknown } | { refusal: unknown };

/**
 * Captures that the server has not acknowledged, a file each. One is written before it is sent and removed after, so
 * a hook may die at any point, and two may send the same file: the server knows a source by its key.
 */
export class Outbox {
  readonly #folder: string;

  /** Another token may be another author, or open other scopes. Only the saved one hands its outbox on when replaced. */
  constructor(home: string, { url, token }: Connection) {
    const owner = token && token !== savedToken(home, url) ? quickHash(token) : "saved";
    this.#folder = join(serverFolder(home, url), "outbox", owner);
  }

  /** Their names, oldest first. */
  waiting(): string[] {
    const names = existsSync(this.#folder) ? readdirSync(this.#folder) : [];
    return names.filter((name) => name.endsWith(".json")).sort();
  }

  /** Returns the capture's name, or undefined when there is no room for it. */
  add(capture: object): string | undefined {
    if (this.waiting().length >= MOST_WAITING) return undefined;
    const json = JSON.stringify(capture);
    const name = `${Date.now()}-${quickHash(json)}.json`;
    writeAtomically(join(this.#folder, name), json);
    return name;
  }

  /** Sends them in order, and starts no more after `budgetMs`. A failure that may pass stops it, and is thrown. */
  async deliver(send: (capture: object) => Promise<unknown>, budgetMs: number): Promise<Map<string, Delivery>> {
    const deadline = Date.now() + budgetMs;
    const deliveries = new Map<string, Delivery>();
    for (const name of this.waiting()) {
      const file = join(this.#folder, name);
      const capture = tryParseJson(readIfPresent(file)?.toString() ?? "");
      try {
        if (isObject(capture)) deliveries.set(name, { answer: await send(capture) });
      } catch (refusal) {
        if (!FINAL_REFUSALS.has(codeOf(refusal) ?? "")) throw refusal;
        deliveries.set(name, { refusal });
      }
      rmSync(file, { force: true });
      if (Date.now() > deadline) break;
    }
    return deliveries;
  }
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
