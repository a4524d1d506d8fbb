import { tr } from "../../base/language.ts";
import { type Check, plural, theseSessions, type Waste } from "../check.ts";
import { OWN_NAME } from "../own.ts";
import { knowsToolUsage, usageByServer } from "../tool-usage.ts";

function remedyFor(server: string): Pick<Waste, "remedy" | "fix"> {
  if (server !== OWN_NAME) {
    return { remedy: tr("Switch the server off.", "关闭该服务器。"), fix: { action: "disableServer", server } };
  }
  const remedy = tr(
    "These are ctxkit's own tools. Keep only the jobs that you use: `ctxkit setup --only compress`, for example.",
    "这些是 ctxkit 自己的工具。只保留用得到的功能，例如 `ctxkit setup --only compress`。",
  );
  return { remedy };
}

export const idleServer: Check = {
  kind: "idleServer",
  name: () => tr("servers never called", "从未调用的服务器"),
  hint: "This MCP server was never called; the user can switch it off.",
  hasData: knowsToolUsage,
  find: (survey) =>
    usageByServer(survey).flatMap(({ server, wasCalled, toolCount, idle }) => {
      if (server === undefined || wasCalled) return [];
      const sessions = survey.sessions.length;
      const title = tr(
        `A server with ${plural(toolCount, "tool")}, never called in ${theseSessions(sessions)}.`,
        `该服务器有 ${toolCount} 个工具，在 ${sessions} 个会话中从未被调用。`,
      );
      return { culprit: `MCP: ${server}`, title, charges: idle, avoidableShare: 1, ...remedyFor(server) };
    }),
};
