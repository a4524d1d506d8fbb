// Bare `ctxkit`: the user's last 30 days. With no bill to show, one session: what fills it and what it wasted.
import { existsSync } from "node:fs";
import { tr } from "../../core/base/language.ts";
import { print, warn } from "../../core/cli/command.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { hostById } from "../../hosts/list.ts";
import { conversationsOf } from "../../sessions/conversation.ts";
import { type Listing, whereItLooked } from "../../sessions/find-session.ts";
import { requestDetail } from "../../sessions/ledger/request-detail.ts";
import { titleOf } from "../../sessions/ledger/summary.ts";
import { openExample, openFirstWithRequests, type Session } from "../../sessions/session.ts";
import { appFolderOf } from "../../setup/launcher.ts";
import { review } from "../advice/findings.ts";
import { replay } from "../advice/replay/replay.ts";
import type { WasteFinding } from "../advice/views.ts";
import { usageFor } from "../usage/usage.ts";
import { footprintOf, type OwnTools } from "./advice/footprint.ts";
import { dearestFirst, renderFinding } from "./advice/render-advice.ts";
import { describeFreshStarts, describeVerdict, gainOf, warnOfNotices } from "./advice/words.ts";
import { renderComposition } from "./composition.ts";
import { renderReport } from "./report.ts";
import { joinBlocks, Screen } from "./screen.ts";
import { lastMonth } from "./usage/last-month.ts";

const MAX_FINDINGS = 3;

export async function overview(workspace: Workspace, ownTools: OwnTools): Promise<void> {
  const screen = new Screen(workspace.env);
  const usage = await usageFor(workspace);
  const { listing } = usage;
  for (const problem of usage.problems) warn(problem);
  if (usage.total.requests > 0) {
    print(joinBlocks(lastMonth(screen, usage, existsSync(appFolderOf(workspace.home)))));
    return;
  }
  const own = await openFirstWithRequests(listing.sessions);
  const session = own ?? (await openExample(workspace));
  try {
    print(
      joinBlocks([
        ...(own ? [] : exampleIntroduction(screen, listing)),
        ...(await pitch(workspace, screen, session, !own, ownTools)),
      ]),
    );
  } finally {
    session.close();
  }
}

async function pitch(
  workspace: Workspace,
  screen: Screen,
  session: Session,
  isExample: boolean,
  ownTools: OwnTools,
): Promise<string[][]> {
  const analysis = session.analysis();
  const { requests } = analysis.timeline;
  const isSetUp = existsSync(appFolderOf(workspace.home));
  if (requests.length === 0) {
    return [[renderReport(screen, session.ref, analysis)], nextSteps(screen, { offersSetup: !isSetUp, isExample })];
  }
  warnOfNotices([session]);
  const { findings } = await review(workspace, conversationsOf(session));
  const replayed = await replay(workspace, session, footprintOf(await ownTools(workspace.config)));
  const facts = [hostById(session.ref.host).name, requests.at(-1)?.model, session.ref.sessionId];
  return [
    [
      screen.bold(screen.line(titleOf(analysis.timeline) ?? tr("Untitled session", "未命名会话"))),
      screen.dim(screen.line(facts.join(" · "))),
    ],
    renderComposition(screen, requestDetail(analysis, requests.length)),
    wastes(screen, dearestFirst(findings), replayed.inputTokens),
    [
      ...screen.wrap(describeVerdict(replayed)).map((line) => screen.bold(line)),
      ...(replayed.freshStart ? screen.wrap(describeFreshStarts(replayed.freshStart, replayed.inputTokens)) : []),
    ],
    nextSteps(screen, { offersSetup: !isSetUp && !replayed.hadCtxkit && gainOf(replayed).gain > 0, isExample }),
  ];
}

function wastes(screen: Screen, findings: readonly WasteFinding[], inputTokens: number): string[] {
  if (findings.length === 0) return screen.wrap(tr("No waste found in this session.", "该会话没有发现浪费。"));
  return [
    screen.heading(
      tr("Largest wastes", "最大的浪费"),
      tr("tokens × the requests that carried them", "token 数 × 携带它们的请求数"),
    ),
    ...findings.slice(0, MAX_FINDINGS).flatMap((finding, at) => renderFinding(screen, finding, at + 1, inputTokens)),
  ];
}

function exampleIntroduction(screen: Screen, { folders }: Listing): string[][] {
  const label = tr("EXAMPLE: the session below is made up.", "示例：以下会话是虚构的。");
  return [
    [`${tr("You have no sessions yet.", "还没有任何会话。")} ${whereItLooked(folders)}`],
    screen.wrap(label).map((line) => screen.warning(line)),
  ];
}

function nextSteps(screen: Screen, { offersSetup, isExample }: { offersSetup: boolean; isExample: boolean }): string[] {
  const flag = isExample ? " --example" : "";
  const more = `ctxkit advise${flag} · ctxkit replay${flag} · ctxkit --help`;
  return [
    ...(offersSetup ? [tr("Set it up: ", "安装：") + screen.bold("ctxkit setup")] : []),
    ...screen.wrap(tr("More: ", "更多：") + more).map((line) => screen.dim(line)),
  ];
}
