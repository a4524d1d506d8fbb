import type { Feature } from "../config/settings.ts";
import type { Moment, MomentOf, Reaction } from "../hosts/moment.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** A moment, with what the handlers before this one have said at it. */
type Heard<Kind extends Moment["kind"]> = MomentOf<Kind> & { earlier: Reaction };

type Handle<Kind extends Moment["kind"]> = (
  moment: Heard<Kind>,
  workspace: Workspace,
) => Promise<Reaction | undefined> | Reaction | undefined;

export interface Handler {
  kind: Moment["kind"];
  feature: Feature | "any";
  handle: Handle<Moment["kind"]>;
}

/**
 * Has `handle` run at each moment of one kind, while `feature` is on. It may throw: the others still run.
 * Every hook loads every handler, so `handle` should look first and `import()` its work only when there is some.
 */
export function on<Kind extends Moment["kind"]>(
  kind: Kind,
  feature: Handler["feature"],
  handle: Handle<Kind>,
): Handler {
  return { kind, feature, handle: (moment, workspace) => handle(moment as Heard<Kind>, workspace) };
}
