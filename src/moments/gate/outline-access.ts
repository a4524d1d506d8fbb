import { isInside } from "../../base/files.ts";
import { hostById } from "../../hosts/list.ts";
import type { Moment } from "../../hosts/moment.ts";
import { matcherOf, realPathOf } from "../../sandbox/path-rules.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** A hook runs before the host's own permission check, so it shows nothing of a file that the host might refuse. */
export async function mayOutline(path: string, caller: Moment["caller"], workspace: Workspace): Promise<boolean> {
  const { env, cwd, project } = workspace;
  const real = realPathOf(path);
  if (!isInside(project.root, real)) return false;
  const permissions = await hostById(caller.host).permissions();
  const { unreadable, problems } = permissions.read({ env, cwd, projectRoot: project.root, caller });
  return problems.length === 0 && !unreadable.map(matcherOf).some((matches) => matches(path) || matches(real));
}
