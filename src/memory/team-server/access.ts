import { CtxkitError } from "../../core/base/errors.ts";
import { tr } from "../../core/base/language.ts";
import type { Identity } from "../remote/protocol.ts";
import { DEFAULT_SCOPE, defaultScopeOf, personalScopeOf } from "../scopes.ts";
import type { Collection, MemoryStore } from "../store/store.ts";

function forbidden(message: string): CtxkitError {
  const nextStep = tr(
    "Ask whoever runs the server for a token that allows it.",
    "请向服务器管理员索取有相应权限的令牌。",
  );
  return new CtxkitError("FORBIDDEN", message, nextStep);
}

export function requireWriter({ readOnly }: Identity): void {
  if (readOnly) throw forbidden(tr("This token may only read.", "此令牌只能读取。"));
}

export function requireAdmin({ admin }: Identity): void {
  if (!admin) throw forbidden(tr("This needs a token made with --admin.", "此操作需要以 --admin 创建的令牌。"));
}

/** Guards operations that decide where other people's prompts go. */
export function requireAllScopes({ scopes }: Identity): void {
  if (scopes) throw forbidden(tr("This needs a token that is not limited to scopes.", "此操作需要不限范围的令牌。"));
}

/**
 * The store as one token may use it. The check stands here, below every operation, because a request can reach a
 * scope in many ways: by its id, through a binding, or in a citation such as `SCOPE/s12`.
 */
export function guardStore(store: MemoryStore, identity: Identity): MemoryStore {
  const personal = personalScopeOf(identity.name);
  const opens = (id: string): boolean => !identity.scopes || id === personal || identity.scopes.includes(id);
  const admit = (target: string | Collection): void => {
    if (!opens(typeof target === "string" ? target : target.scopeId))
      throw forbidden(tr("This token does not open that scope.", "此令牌无权访问该范围。"));
  };

  function reading<Arguments extends [string | Collection, ...unknown[]], Result>(
    method: (...args: Arguments) => Promise<Result>,
  ): typeof method {
    return async (...args) => {
      admit(args[0]);
      return method(...args);
    };
  }

  function writing<Arguments extends [string | Collection, ...unknown[]], Result>(
    method: (...args: Arguments) => Promise<Result>,
  ): typeof method {
    return async (...args) => {
      requireWriter(identity);
      return reading(method)(...args);
    };
  }

  return {
    async addScope(scope) {
      // The personal and default scopes are created when they are first read.
      if (scope.id !== personal && scope.id !== DEFAULT_SCOPE && scope.id !== defaultScopeOf(identity.name))
        requireWriter(identity);
      admit(scope.id);
      await store.addScope(scope);
    },
    listScopes: async () => (await store.listScopes()).filter(({ id }) => opens(id)),
    findBinding: store.findBinding,
    compact: store.compact,
    bind: (key, scopeId) => writing((id: string) => store.bind(key, id))(scopeId),
    async unbind(key) {
      requireWriter(identity);
      return store.unbind(key);
    },
    async commit(change) {
      requireWriter(identity);
      const { memories, outdated, cursor } = change;
      for (const { scopeId } of [...memories, ...(cursor ? [cursor] : [])]) admit(scopeId);
      return store.commit({ ...change, outdated: outdated.filter(({ scopeId }) => opens(scopeId)) });
    },

    readScope: reading(store.readScope),
    // A personal memory may cite any scope. Its owner must still be able to read and retire it, without those sources.
    readSources: async (scopeId, filter) => (opens(scopeId) ? store.readSources(scopeId, filter) : []),
    readMemories: reading(store.readMemories),
    readHistory: reading(store.readHistory),
    postings: reading(store.postings),
    unembedded: reading(store.unembedded),
    nearest: reading(store.nearest),
    readJob: reading(store.readJob),
    readHandoffs: reading(store.readHandoffs),

    shareScope: writing(store.shareScope),
    shareSources: writing(store.shareSources),
    appendSources: writing(store.appendSources),
    erase: writing(store.erase),
    redact: writing(store.redact),
    writeVectors: writing(store.writeVectors),
    claimJob: writing(store.claimJob),
    releaseJob: writing(store.releaseJob),
    writeHandoff: writing(store.writeHandoff),
  };
}
