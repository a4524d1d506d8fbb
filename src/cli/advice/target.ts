// Which sessions a command was asked about, and how to name them again in a command that it suggests.
import type { Place } from "../../advice/views.ts";
import { usageError } from "../../base/errors.ts";
import { tr } from "../../base/language.ts";
import type { SessionScope } from "../../reports/find-session.ts";
import { openExample, openSession, type Session } from "../../reports/session.ts";
import { quoteWord } from "../../shell/quote.ts";
import type { Workspace } from "../../workspace/workspace.ts";

export interface Target extends SessionScope {
  name?: string | undefined;
  example?: boolean;
  sessions?: number;
}

export function openOne(workspace: Workspace, target: Target): Promise<Session> {
  if (!target.example) return openSession(workspace, target.name, target);
  if (target.name === undefined) return openExample(workspace);
  throw usageError(
    tr("--example takes no session.", "--example 不能与会话同时给出。"),
    tr("Leave one out.", "请去掉其中一个。"),
  );
}

function commandLine(command: string, { name, example, host, root }: Target, rest: readonly string[]): string {
  const scope = [
    ...(name === undefined ? [] : [name]),
    ...(host ? ["--host", host] : []),
    ...(root ? ["--root", root] : []),
  ];
  return ["ctxkit", command, ...(example ? ["--example"] : scope), ...rest].map(quoteWord).join(" ");
}

export function inspectCommand(target: Target, { sessionId, agent, item, step }: Place): string {
  const what = item === null ? ["--request", String(step)] : ["--item", String(item)];
  return commandLine("inspect", { ...target, name: target.name ?? sessionId }, [
    ...(agent ? ["--agent", agent] : []),
    ...what,
  ]);
}

export function adviseCommand(target: Target, ...rest: string[]): string {
  return commandLine("advise", target, [...(target.sessions ? ["--sessions", String(target.sessions)] : []), ...rest]);
}
