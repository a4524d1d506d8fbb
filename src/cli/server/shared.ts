import { ctxkitHome } from "../../base/environment.ts";
import type { Backend } from "../../server/backends/backend.ts";
import { openBackend } from "../../server/backends/open.ts";
import { Workspace } from "../../workspace/workspace.ts";

export interface DatabaseOptions {
  database?: string;
}

export async function withBackend(
  { database }: DatabaseOptions,
  work: (backend: Backend, workspace: Workspace) => Promise<void>,
): Promise<void> {
  // The server is the whole team's, so the config of whichever project it starts in has no say.
  const workspace = new Workspace({ env: process.env, cwd: ctxkitHome(process.env) });
  const backend = await openBackend(workspace, database);
  try {
    await work(backend, workspace);
  } finally {
    await backend.close();
  }
}
