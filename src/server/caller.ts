import type { MemoryContext } from "../memory/context.ts";
import { createMemoryService } from "../memory/local-service.ts";
import type { Identity } from "../memory/remote/protocol.ts";
import { isPrivateKey } from "../memory/scopes.ts";
import type { MemoryService, Place } from "../memory/service.ts";
import { guardStore, requireAllScopes, requireWriter } from "./access.ts";
import type { Upkeep } from "./upkeep.ts";

/** What all callers share: the store, the settings and the models. */
export type SharedContext = Omit<MemoryContext, "author">;

/** Memory as one token sees it. */
export interface Caller {
  identity: Identity;
  context: MemoryContext;
  memory: MemoryService;
}

export function callerOf(shared: SharedContext, upkeep: Upkeep, identity: Identity): Caller {
  const unguarded = { ...shared, author: identity.name, machinesDiffer: true };
  const context = { ...unguarded, store: guardStore(shared.store, identity) };
  const guarded = createMemoryService(context);

  /** Resolves the place once, and has the scope's jobs run after the write. */
  function writing<Request extends { place: Place }, Result>(
    write: (request: Request) => Promise<Result>,
  ): typeof write {
    return async (request) => {
      requireWriter(identity);
      const { id } = await guarded.resolveScope(request);
      const result = await write({ ...request, place: { scopeId: id, session: request.place.session } });
      upkeep.note(id, identity.name);
      return result;
    };
  }

  function binding<Request extends { key: string }, Result>(
    change: (request: Request) => Promise<Result>,
  ): typeof change {
    return async (request) => {
      if (!isPrivateKey(request.key)) requireAllScopes(identity);
      return change(request);
    };
  }

  const memory: MemoryService = {
    ...guarded,
    capture: writing(guarded.capture),
    remember: writing(guarded.remember),
    importRecords: writing(guarded.importRecords),
    // The jobs go through everyone's sources, and file each author's preferences in that author's personal scope.
    flush: writing(createMemoryService(unguarded).flush),
    bindScope: binding(guarded.bindScope),
    unbindScope: binding(guarded.unbindScope),
    async shareSources(request) {
      requireAllScopes(identity);
      return guarded.shareSources(request);
    },
  };
  return { identity, context, memory };
}
