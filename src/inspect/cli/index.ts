import { type Command, InvalidArgumentError, Option } from "commander";
import { tr } from "../../core/base/language.ts";
import { dryRunOption, inWorkspace, jsonOption, subcommand, wholeNumber, yesOption } from "../../core/cli/command.ts";
import { dbOption } from "../../core/cli/db-option.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { sessionArgument, withSessionScope } from "../../sessions/scope-options.ts";
import { GROUPINGS, SESSION_ORDERS } from "../usage/views.ts";
import type { OwnTools } from "./advice/footprint.ts";

const HIGHEST_PORT = 65_535;

const inspecting = (work: (workspace: Workspace) => Promise<void>): Promise<void> => inWorkspace(work, "inspect");
const exampleOption = (): Option => new Option("--example", tr("look at the bundled example", "查看内置示例"));

/** The options that each ask a question of their own, so that no two can be given together. */
function questionOptions(): Option[] {
  const questions = [
    new Option("--compare <step>", tr("show what changed since this request", "显示自该请求以来的变化")).argParser(
      wholeNumber,
    ),
    new Option(
      "--item <id>",
      tr("print an item's text, and its diff if it replaced one", "输出条目的正文；若替换了旧条目，另附差异"),
    ).argParser(wholeNumber),
    new Option("--search <text>", tr("find the items that hold a text", "查找包含该文本的条目")),
    new Option("--trend", tr("list every request, with its cache hits and cost", "列出每次请求及其缓存命中和费用")),
    new Option("--events", tr("list every event", "列出全部事件")),
    new Option(
      "--event <id>",
      tr("show one event, such as what a compaction summarised", "显示一个事件，例如某次压缩摘要了什么"),
    ).argParser(wholeNumber),
    new Option(
      "--tools",
      tr("list tools with their sizes and calls, by MCP server", "按 MCP 服务器列出工具的大小和调用次数"),
    ),
    new Option("--usage", tr("show usage and cost by model and turn", "按模型和回合显示用量与费用")),
  ];
  const names = questions.map((option) => option.attributeName());
  return questions.map((option) => option.conflicts(names.filter((name) => name !== option.attributeName())));
}

function sinceOption(): Option {
  const forms = "2026-03-31, 2026-03, 7d, today, week, month";
  return new Option("--since <date>", tr(`from this day on: ${forms}`, `从这一天起：${forms}`));
}

export function addUsageCommands(program: Command): void {
  withSessionScope(program.command("usage"))
    .description(tr("show the bill across all sessions, and why", "显示所有会话的账单及其原因"))
    .addOption(sinceOption())
    .option("--until <date>", tr("up to and including this day", "截至这一天（含）"))
    .addOption(new Option("--by <grouping>", tr("what each row is", "每行代表什么")).choices(GROUPINGS).default("day"))
    .option(
      "--project <folder>",
      tr("count one project, by folder or name, with its worktrees", "只统计一个项目（目录或名称，含其 worktree）"),
    )
    .option(
      "--limit <count>",
      tr("the most rows in the table; 0 for all (default: 31)", "表格最多多少行，0 为全部（默认 31）"),
      wholeNumber,
    )
    .addOption(jsonOption())
    .addOption(new Option("--csv", tr("print CSV", "输出 CSV")).conflicts("json"))
    .action((options) =>
      inspecting(async (workspace) => (await import("./usage/usage.ts")).runUsage(workspace, options)),
    );
}

export function addInspectCommands(program: Command, ownTools: OwnTools): void {
  const inspect = withSessionScope(program.command("inspect"))
    .description(tr("show what fills a session's requests", "查看会话的每次请求由什么构成"))
    .addArgument(sessionArgument())
    .addOption(exampleOption())
    .option("--agent <id>", tr("look at a subagent instead", "改为查看某个子代理"))
    .addOption(
      new Option(
        "--request <step>",
        tr("show all that one request carried, counting from 1", "显示某次请求携带的全部内容，从 1 起计"),
      )
        .argParser(wholeNumber)
        .conflicts(["item", "trend", "events", "event", "tools", "usage"]),
    );
  const questions = questionOptions();
  for (const option of questions) inspect.addOption(option);
  inspect
    .addOption(
      new Option("--html <file>", tr("write the panel as one page to share", "将面板导出为可分享的单个网页")).conflicts(
        [...questions.map((option) => option.attributeName()), ...["request", "agent", "json", "csv"]],
      ),
    )
    .option(
      "--no-bodies",
      tr("with --html: keep the sizes, and leave all text out", "配合 --html：只保留大小，不含任何正文"),
    )
    .addOption(jsonOption())
    .addOption(new Option("--csv", tr("print CSV", "输出 CSV")).conflicts(["json", "item"]))
    .action((name, options) =>
      inspecting(async (workspace) => (await import("./inspect.ts")).inspect(workspace, name, options)),
    );

  withSessionScope(program.command("sessions"))
    .description(tr("list the sessions of every host, this project's first", "列出各宿主的会话，本项目的在前"))
    .addOption(sinceOption())
    .addOption(
      new Option("--sort <order>", tr("the largest or newest first", "按从大到小或从新到旧排序")).choices(
        SESSION_ORDERS,
      ),
    )
    .option(
      "--limit <count>",
      tr(
        "the most to list; 0 for all (default: 20, or all as JSON)",
        "最多列出多少个，0 为全部（默认 20，JSON 为全部）",
      ),
      wholeNumber,
    )
    .addOption(jsonOption())
    .action((options) => inspecting(async (workspace) => (await import("./sessions.ts")).sessions(workspace, options)));

  program
    .command("overview", { hidden: true })
    .action(() => inspecting(async (workspace) => (await import("./overview.ts")).overview(workspace, ownTools)));
}

export function addStatsCommand(program: Command): void {
  subcommand(program, "stats", "show what ctxkit has saved in this project", "显示 ctxkit 在本项目中节省了多少")
    .option("--session <id>", tr("count one session", "只统计一个会话"))
    .option("--all", tr("count every project", "统计所有项目"))
    .addOption(dbOption())
    .addOption(jsonOption())
    .action(async (options) => (await import("./stats.ts")).statsCommand(options));
}

function portNumber(value: string): number {
  const port = wholeNumber(value);
  if (port <= HIGHEST_PORT) return port;
  throw new InvalidArgumentError(tr(`It must be ${HIGHEST_PORT} at most.`, `不能大于 ${HIGHEST_PORT}。`));
}

export function addPanelCommands(program: Command): void {
  withSessionScope(program.command("ui"))
    .description(tr("open the context panel in the browser", "在浏览器中打开上下文面板"))
    .addArgument(sessionArgument())
    .addOption(exampleOption())
    .option(
      "--port <number>",
      tr("the port to listen on (default: a free one)", "监听的端口（默认自动选择）"),
      portNumber,
    )
    .option("--no-open", tr("only print the address", "只输出地址，不打开浏览器"))
    .action((name, options) =>
      inspecting(async (workspace) => (await import("./panel/ui.ts")).ui(workspace, name, options)),
    );
}

export function addAdviceCommands(program: Command, ownTools: OwnTools): void {
  withSessionScope(program.command("advise"))
    .description(tr("name and price the waste in sessions, and fix it", "找出会话中的浪费，算出代价并修复"))
    .addArgument(sessionArgument("this project's recent ones", "本项目最近的会话"))
    .option(
      "--sessions <count>",
      tr("how many recent sessions (default: 10)", "查看最近多少个会话（默认 10）"),
      wholeNumber,
    )
    .option("--all", tr("show every finding and owner, not only the largest", "显示全部发现和归属，而不只是最大的几项"))
    .option(
      "--apply <id>",
      tr("show the diff of these remedies (a,b or all), and make it", "显示这些修复（a,b 或 all）的差异并应用"),
    )
    .addOption(
      new Option("--undo <id>", tr("take these back (a,b or all)", "撤销这些修复（a,b 或 all）")).conflicts("apply"),
    )
    .option("--except <ids>", tr("with all: leave these as they are", "配合 all：不改动这几项"))
    .addOption(dryRunOption())
    .addOption(yesOption())
    .addOption(exampleOption().conflicts(["host", "root", "apply", "undo"]))
    .addOption(jsonOption())
    .action((name, options) =>
      inspecting(async (workspace) => (await import("./advice/advise.ts")).runAdvise(workspace, name, options)),
    );

  withSessionScope(program.command("replay"))
    .description(tr("work out what a session would have cost with ctxkit", "估算某个会话若使用 ctxkit 会花多少"))
    .addArgument(sessionArgument())
    .addOption(exampleOption().conflicts(["host", "root", "apply", "undo"]))
    .addOption(jsonOption())
    .action((name, options) =>
      inspecting(async (workspace) =>
        (await import("./advice/replay.ts")).runReplay(workspace, name, options, ownTools),
      ),
    );
}
