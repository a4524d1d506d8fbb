import type { ConfigLayer } from "../../config/load.ts";
import type { Caller, Moment, Reaction } from "../../hosts/moment.ts";
import type { ToolReply } from "../../tools/tool.ts";

export interface ThreadSetup {
  pluginConfig: ConfigLayer;
  lockWaitMs?: number;
}

/** `folder` is the session's, which decides the project. */
export type Job = { folder: string } & (
  | { kind: "moment"; moment: Moment }
  | { kind: "tool"; name: string; args: unknown; caller: Caller }
);

export interface Outcomes {
  moment: Reaction;
  tool: ToolReply;
}

export type Order = { kind: "run"; id: number; job: Job } | { kind: "cancel"; id: number } | { kind: "stop" };

export type Report = { id: number } & ({ outcome: Outcomes[Job["kind"]] } | { failure: string });
