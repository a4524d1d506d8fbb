// Bare `ctxkit`.
import { tr } from "../../base/language.ts";
import { type Listing, listSessions, whereItLooked } from "../../reports/find-session.ts";
import { openExample, openFirstWithRequests } from "../../reports/session.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { print, warn } from "../command.ts";
import { renderReport } from "./report.ts";
import { joinBlocks, Screen } from "./screen.ts";

export async function overview(workspace: Workspace): Promise<void> {
  const screen = new Screen(workspace.env);
  const listing = await listSessions(workspace);
  for (const problem of listing.problems) warn(problem);
  const own = await openFirstWithRequests(listing.sessions.filter((session) => session.isHere));
  const session = own ?? (await openExample(workspace));
  try {
    const report = renderReport(screen, session.ref, session.analysis());
    print(joinBlocks([...(own ? [] : exampleIntroduction(screen, listing)), [report], nextSteps(screen, !own)]));
  } finally {
    session.close();
  }
}

function exampleIntroduction(screen: Screen, { sessions, folders }: Listing): string[][] {
  const elsewhere = tr(
    `Other projects have ${sessions.length}: \`ctxkit sessions\` lists them.`,
    `其他项目共有 ${sessions.length} 个，可用 \`ctxkit sessions\` 查看。`,
  );
  const label = tr("EXAMPLE: the session below is made up.", "示例：以下会话是虚构的。");
  return [
    [
      `${tr("This project has no sessions yet.", "本项目还没有会话。")} ${whereItLooked(folders)}`,
      ...(sessions.length > 0 ? screen.wrap(elsewhere) : []),
    ],
    screen.wrap(label).map((line) => screen.warning(line)),
  ];
}

function nextSteps(screen: Screen, isExample: boolean): string[] {
  const inspect = isExample ? "ctxkit inspect --example --tools" : "ctxkit inspect --help";
  return screen
    .wrap(`${tr("Next:", "下一步：")} ${inspect} · ctxkit sessions · ctxkit --help`)
    .map((line) => screen.dim(line));
}
