import { CtxkitError } from "../../core/base/errors.ts";
import { tr } from "../../core/base/language.ts";
import { printResult, terminalWidth, warn } from "../../core/cli/command.ts";
import { stripControlCodes } from "../../core/text/control-codes.ts";
import { abbreviate } from "../../core/text/cut.ts";
import { renderTable } from "../../core/text/table.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { runWorker } from "../extract/worker.ts";
import { storeHeldPrompts } from "../hooks/held-prompts.ts";
import { findToken, serverUrl } from "../remote/address.ts";
import { outboxFor } from "../remote/outbox.ts";
import type { CitedSource, FlushReport, MemoryStatus, OmissionReason } from "../service.ts";
import { readTrace, type TraceEntry } from "../trace.ts";
import { emptyLogs } from "./remains.ts";
import { localTime, type ScopedOptions, withMemory } from "./shared.ts";

type ListingOptions = ScopedOptions & { limit: number; session?: string };

const MAX_REASONS = 5;

/** Says on stderr which prompts the team server has refused, if any, and what can be done with them. */
function warnOfRefusals(workspace: Workspace): void {
  const { server } = workspace.config;
  if (!server.url) return;
  const url = serverUrl(server.url, server.allowInsecureHttp);
  const outbox = outboxFor(workspace.home, { url, token: findToken(workspace, url) });
  const reasons = outbox.refusals();
  if (reasons.length === 0) return;
  const lines = [
    tr(`Prompts that the team server refused: ${reasons.length}`, `团队服务器拒收了 ${reasons.length} 条提示词：`),
    ...[...new Set(reasons)].slice(-MAX_REASONS).map((reason) => `  ${reason}`),
    tr(`They are kept in ${outbox.refusedFolder}`, `它们暂存在 ${outbox.refusedFolder}`),
    tr(
      "`ctxkit memory flush` sends them again, and `ctxkit memory import FILE --scope ID` puts one elsewhere. Delete a file to give it up.",
      "`ctxkit memory flush` 会重新发送；`ctxkit memory import 文件 --scope ID` 可存入其他范围；删除文件即放弃。",
    ),
  ];
  warn(stripControlCodes(lines.join("\n")));
}

function sourceTable(sources: CitedSource[]): string {
  if (sources.length === 0) return tr("No prompt has been captured here.", "这里还没有采集到提示词。");
  return renderTable(
    [
      { title: "ID" },
      { title: tr("TIME", "时间") },
      { title: tr("FROM", "出处") },
      { title: tr("TEXT", "内容"), shrinks: true },
    ],
    sources.map(({ id, time, host, speaker, text }) => [
      id,
      localTime(time),
      speaker ?? host ?? "",
      abbreviate(text, 1000),
    ]),
    terminalWidth(),
  );
}

export function sources(options: ListingOptions): Promise<void> {
  return withMemory(options, async (memory, place) => {
    const latest = await memory.listSources({ place, limit: options.limit, session: options.session });
    printResult(latest, options, sourceTable);
  });
}

function whyOmitted(reason: OmissionReason): string {
  return {
    held: tr("the session already has it", "会话中已有"),
    corrected: tr("it was corrected", "已被更正"),
    repeats: tr("it adds nothing new", "没有新内容"),
    budget: tr("over the budget", "超出预算"),
  }[reason];
}

function describeCapture(captured: string): string {
  const reasons: Record<string, string> = {
    off: tr("not captured: switched off", "未采集：已关闭"),
    empty: tr("not captured: nothing to store", "未采集：没有可保存的内容"),
    held: tr("waits for the store", "等待写入存储"),
    repeated: tr("not captured: already stored", "未采集：已保存过"),
  };
  return reasons[captured] ?? tr(`captured ${captured}`, `已采集 ${captured}`);
}

function describeInjected({ id, bytes, relevance }: NonNullable<TraceEntry["injected"]>[number]): string {
  const percent = Math.round((relevance ?? 0) * 100);
  const why = relevance === undefined ? "" : tr(`: matches ${percent}% of a sentence`, `：与一句话匹配 ${percent}%`);
  return tr(`injected ${id}, ${bytes} B${why}`, `已注入 ${id}，${bytes} B${why}`);
}

function describeRun(entry: TraceEntry): string {
  const { captured, memoriesChanged, injected, omitted = [], failures } = entry;
  const details = [
    captured && describeCapture(captured),
    memoriesChanged && tr(`memories made or changed: ${memoriesChanged}`, `新增或修改了 ${memoriesChanged} 条记忆`),
    injected?.length === 0 &&
      omitted.length === 0 &&
      tr("injected nothing: nothing is relevant", "未注入：没有相关内容"),
    ...(injected ?? []).map(describeInjected),
    ...omitted.map(({ id, reason }) =>
      tr(`left out ${id}: ${whyOmitted(reason)}`, `略去 ${id}：${whyOmitted(reason)}`),
    ),
    ...failures.map(({ stage, message }) => tr(`${stage} failed: ${message}`, `${stage} 失败：${message}`)),
  ];
  const heading = [localTime(entry.time), entry.host, entry.session, entry.moment].filter(Boolean).join("  ");
  return stripControlCodes([heading, ...details.filter(Boolean)].join("\n    "));
}

export function trace(options: ListingOptions): Promise<void> {
  return withMemory(options, async (_memory, _place, workspace) => {
    const entries = readTrace(workspace).filter(
      ({ session, scopeId }) => (options.session ?? session) === session && (options.scope ?? scopeId) === scopeId,
    );
    printResult(
      entries.slice(Math.max(0, entries.length - options.limit)),
      options,
      (shown) =>
        shown.map(describeRun).join("\n") ||
        tr(
          "No hook has run in this project. `ctxkit doctor` checks the set-up.",
          "此项目中还没有钩子运行过。可用 `ctxkit doctor` 检查安装。",
        ),
    );
  });
}

function describeStatus({ scope, lastSource, jobs }: MemoryStatus): string {
  const lines = jobs.map(({ name, pending, lastError, dueAt }) => {
    if (!pending) return tr(`${name}: up to date`, `${name}：已完成`);
    if (!lastError) return tr(`${name}: work is waiting`, `${name}：有待处理的内容`);
    const retry = localTime(dueAt ?? "1970");
    return tr(
      `${name}: failed, and is retried from ${retry}: ${lastError}`,
      `${name}：失败，将于 ${retry} 后重试：${lastError}`,
    );
  });
  const heading = tr(
    `Scope ${scope.id} (${scope.via}), sources so far: ${lastSource}`,
    `范围 ${scope.id}（${scope.via}），累计来源 ${lastSource} 条`,
  );
  return stripControlCodes([heading, ...lines].join("\n"));
}

export function status(options: ScopedOptions): Promise<void> {
  return withMemory(options, async (memory, place, workspace) => {
    warnOfRefusals(workspace);
    printResult(await memory.status({ place }), options, describeStatus);
  });
}

function describeFlush({ sources, memoriesChanged, embedded }: FlushReport): string {
  return tr(
    `Sources read: ${sources}. Memories made or changed: ${memoriesChanged}.${embedded ? ` Texts embedded: ${embedded}.` : ""}`,
    `已处理 ${sources} 条来源，新增或修改 ${memoriesChanged} 条记忆${embedded ? `，生成 ${embedded} 个向量` : ""}。`,
  );
}

export function flush(options: ScopedOptions & { background?: boolean }): Promise<void> {
  if (options.background) return runWorker(options.scope);
  return withMemory(options, async (memory, place, workspace) => {
    await storeHeldPrompts(workspace);
    const report = await memory.flush({ place, models: "now" }).finally(() => warnOfRefusals(workspace));
    if (emptyLogs(workspace).length > 0) {
      warn(
        tr(
          "Another program is reading the store, so its log was not emptied.",
          "另一个程序正在读取存储，日志未能清空。",
        ),
      );
    }
    printResult(report, options, describeFlush);
    if (report.failures.length === 0) return;
    throw new CtxkitError(
      "MEMORY_JOB_FAILED",
      report.failures.map(({ job, message }) => `${job}: ${message}`).join("\n"),
      tr("Nothing is lost: the same sources are tried again next time.", "没有丢失任何内容：下次会重试这些来源。"),
    );
  });
}
