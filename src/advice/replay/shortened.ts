// Which of a conversation's results ctxkit would have shortened, by the rules of the hooks themselves.
import type { Profile } from "../../compress/profiles/schema.ts";
import type { Config } from "../../config/settings.ts";
import type { HostPermissions } from "../../hosts/permissions/rules.ts";
import { textOf } from "../../inspect/timeline.ts";
import { meansOf } from "../../moments/shell/means.ts";
import type { RecordedCall } from "../calls.ts";
import type { Conversation } from "../conversation.ts";
import { type Digest, digestOf, routeOf } from "../digest.ts";
import type { Route } from "../views.ts";

export interface Rules {
  config: Config;
  profiles: readonly Profile[];
  permissions: HostPermissions;
}

export interface Shortened {
  call: RecordedCall;
  /** Its place among the conversation's calls. */
  position: number;
  digest: Digest;
  route: Route;
  /** The command would first have to be allowed to run with no prompt. */
  needsRule: boolean;
}

/** Asking again straight after a digest is how an agent gets the raw output. */
function asksAgain({ timeline: { requests } }: Conversation, call: RecordedCall, before: RecordedCall): boolean {
  const asked = ({ tool, call }: RecordedCall): string | undefined =>
    tool.kind === "shell" ? tool.command : textOf(call);
  return requests[call.index]?.turn === requests[before.index]?.turn && asked(call) === asked(before);
}

export function shortenedIn(conversation: Conversation, { config, profiles, permissions }: Rules): Shortened[] {
  const { host } = conversation.ref;
  const shortened: Shortened[] = [];
  for (const [position, call] of config.features.compress ? conversation.calls.entries() : []) {
    const latest = shortened.at(-1);
    if (latest?.position === position - 1 && !latest.needsRule && asksAgain(conversation, call, latest.call)) continue;
    const route = routeOf(call, host, config);
    const digest = route && digestOf(call, profiles);
    if (!digest) continue;
    const ruling = route === "rewrite" && call.tool.kind === "shell" ? permissions.judge(call.tool.command) : undefined;
    // Where a rule also lifts the sandbox, a command that has one is left alone.
    if (ruling?.rule && meansOf(host).rulesLiftSandbox) continue;
    shortened.push({ call, position, digest, route, needsRule: ruling !== undefined && ruling.verdict !== "allow" });
  }
  return shortened;
}
