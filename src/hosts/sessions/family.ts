import { CtxkitError } from "../../core/base/errors.ts";
import type { Subagent, Timeline } from "../api/timeline.ts";
import type { OpenSession } from "./reader.ts";

/** A subagent whose host keeps it as a session of its own. */
export interface Child {
  readonly id: string;
  readonly parentId: string;
  /** Without one, it goes by its title. */
  readonly label?: string | undefined;
  open(): Member;
}

export interface Member extends OpenSession {
  /** The id of the tool call that started a subagent, where the host says. */
  callThatStarted?(childId: string): string | undefined;
}

/** The children of `id`, theirs, and so on, each once. `childrenOf` may name a session that is its own ancestor. */
export function descendantsOf<Session extends { id: string }>(
  id: string,
  childrenOf: ReadonlyMap<string | undefined, readonly Session[]>,
): Session[] {
  const found = new Map<string, Session | undefined>([[id, undefined]]);
  // Iterating a map also visits what is added on the way.
  for (const parentId of found.keys()) {
    for (const child of childrenOf.get(parentId) ?? []) if (!found.has(child.id)) found.set(child.id, child);
  }
  return [...found.values()].filter((session) => session !== undefined);
}

/** Follows a session and all its descendants, and keeps each timeline's `subagents` up to date. */
export class Family implements OpenSession {
  readonly #head: Member;
  readonly #members = new Map<string, Member>();
  readonly #children: Child[] = [];
  readonly #findChildren: () => Child[];

  /** `findChildren` may include other families' children, in any order. */
  constructor(id: string, head: Member, findChildren: () => Child[]) {
    this.#head = head;
    this.#members.set(id, head);
    this.#findChildren = findChildren;
    this.#adopt();
    this.#link();
  }

  get timeline(): Timeline {
    return this.#head.timeline;
  }

  refresh(): boolean {
    const known = this.#members.size;
    const changes = [...this.#members.values()].map((member) => member.refresh());
    this.#adopt();
    const changed = changes.includes(true) || this.#members.size > known;
    if (changed) this.#link();
    return changed;
  }

  close(): void {
    this.#head.close?.();
  }

  #adopt(): void {
    const candidates = this.#findChildren();
    // Iterating a map also visits what is added on the way, which brings in grandchildren.
    for (const [id, parent] of this.#members) {
      for (const child of candidates) {
        if (child.parentId === id && !this.#members.has(child.id)) this.#open(child, parent);
      }
    }
  }

  #open(child: Child, parent: Member): void {
    try {
      this.#members.set(child.id, child.open());
      this.#children.push(child);
      parent.timeline.notices.delete("subagentUnreadable");
    } catch (error) {
      if (!(error instanceof CtxkitError)) throw error;
      parent.timeline.notices.set("subagentUnreadable", error.message);
    }
  }

  /** A member's timeline is a new object after its record was rewritten, so the links are made afresh. */
  #link(): void {
    for (const member of this.#members.values()) member.timeline.subagents.length = 0;
    for (const { id, parentId, label } of this.#children) {
      const parent = this.#members.get(parentId);
      const timeline = this.#members.get(id)?.timeline;
      if (!parent || !timeline) continue;
      const subagent: Subagent = { id, label: label ?? timeline.title ?? id, timeline };
      subagent.callId = parent.callThatStarted?.(id);
      parent.timeline.subagents.push(subagent);
    }
  }
}
