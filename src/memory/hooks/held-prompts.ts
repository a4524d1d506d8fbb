// Prompts that this machine's own store could not take, because it was locked, damaged or too new. They wait in files.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { openLocalMemory } from "../open.ts";
import type { Outbox } from "../remote/outbox.ts";
import type { MemoryService } from "../service.ts";

type Capture = Parameters<MemoryService["capture"]>[0];

const folderOf = ({ storageFolder }: Workspace): string => join(storageFolder, "held");
const holdsAny = (folder: string): boolean => existsSync(folder) && readdirSync(folder).length > 0;

/** Loaded late, since the prompt hook seldom needs it. */
const outboxOf = async (workspace: Workspace): Promise<Outbox> =>
  new (await import("../remote/outbox.ts")).Outbox(folderOf(workspace));

/** False when too many wait already. */
export async function holdPrompt(workspace: Workspace, capture: Capture): Promise<boolean> {
  return (await outboxOf(workspace)).add(capture) !== undefined;
}

export async function countHeldPrompts(workspace: Workspace): Promise<number> {
  return holdsAny(folderOf(workspace)) ? (await outboxOf(workspace)).waiting().length : 0;
}

/** Stores them in order, and starts none after `budgetMs`. Throws if the store still cannot take them. */
export async function storeHeldPrompts(workspace: Workspace, budgetMs = Infinity): Promise<void> {
  if (!holdsAny(folderOf(workspace))) return;
  const outbox = await outboxOf(workspace);
  const send = (capture: object): Promise<unknown> => openLocalMemory(workspace).capture(capture as Capture);
  await outbox.deliver(send, budgetMs);
  if (budgetMs === Infinity) await outbox.retryRefused(send);
}
