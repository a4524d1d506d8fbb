import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { dispatchHook } from "../../src/app/hook/dispatch.ts";
import { openMemory, scopeSelectorOf } from "../../src/memory/open.ts";
import { newUser } from "../support/user.mjs";
import { workspaceOf } from "../support/workspace.ts";

/** A new user whose hooks run inside the test's process, as they do in the dsh plugin. */
export function rememberingUser(config) {
  const user = newUser({ config });
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, user.home);
  const workspace = workspaceOf(user);
  const memory = openMemory(workspace);
  const place = scopeSelectorOf(workspace);

  async function at(event, sessionId, { cwd, host = "claude-code" } = {}) {
    const where = cwd ? workspaceOf(user, cwd) : workspace;
    return (await dispatchHook({ ...event, caller: { host, sessionId }, cwd: where.cwd }, where)).context ?? "";
  }

  return {
    ...user,
    workspace,
    memory,
    place,
    /** Submits a prompt, and returns what was injected. */
    say: (session, prompt, options) => at({ kind: "prompt", prompt, turnId: options?.turnId }, session, options),
    begin: (session, source = "startup", options) => at({ kind: "sessionStart", source }, session, options),
    endTurn: (session, options) => at({ kind: "stop" }, session, options),
    add: async (text) => (await memory.remember({ place, text, origin: "user" })).memory,
    texts: async () => (await memory.listMemories({ place })).map(({ text }) => text),
    sources: () => memory.listSources({ place }),
    search: async (query, maxBytes = 8000) => (await memory.search({ place, query, maxBytes })).context,
    capture: (sources) =>
      memory.capture({
        place,
        sources: sources.map((source, at) => ({ key: `${at} ${source.text.slice(0, 80)}`, ...source })),
      }),
  };
}

/** The files of the data folder whose bytes hold a word, in any case. */
export function filesHolding(user, word) {
  const sought = Buffer.from(word).toString("latin1").toLowerCase();
  return readdirSync(user.dataFolder, { recursive: true })
    .filter((name) => statSync(join(user.dataFolder, name)).isFile())
    .filter((name) => readFileSync(join(user.dataFolder, name), "latin1").toLowerCase().includes(sought));
}
