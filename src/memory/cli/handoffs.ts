import { tr } from "../../core/base/language.ts";
import { printResult, terminalWidth } from "../../core/cli/command.ts";
import { stripControlCodes } from "../../core/text/control-codes.ts";
import { renderTable } from "../../core/text/table.ts";
import { mapTexts } from "../continuity/forgotten.ts";
import { describeWork } from "../handoff/render.ts";
import { handoffNotFound } from "../handoff/versions.ts";
import { continueWork } from "../handoff/work.ts";
import { handoffId } from "../ids.ts";
import type { Handoff } from "../records.ts";
import { clearRemains } from "./remains.ts";
import { localTime, type ScopedOptions, withMemory } from "./shared.ts";

const withId = (handoff: Handoff): Handoff & { id: string } => ({ id: handoffId(handoff), ...handoff });

function stateOf({ content }: Handoff): string {
  if (content.complete) return tr("complete", "已完成");
  return content.blockers.length > 0 ? tr("blocked", "受阻") : tr("open", "进行中");
}

function handoffTable(handoffs: Handoff[]): string {
  if (handoffs.length === 0)
    return tr("No handoffs. Ask your agent to commit one.", "还没有交接。可以让智能体提交一份。");
  return renderTable(
    [
      { title: "ID" },
      { title: tr("TIME", "时间") },
      { title: tr("STATE", "状态") },
      { title: tr("OBJECTIVE", "目标"), shrinks: true },
    ],
    handoffs.map((handoff) => [
      handoffId(handoff),
      localTime(handoff.time),
      stateOf(handoff),
      handoff.content.objective,
    ]),
    terminalWidth(),
  );
}

export function list(line: string | undefined, options: ScopedOptions): Promise<void> {
  return withMemory(options, async (memory, place) => {
    printResult((await memory.listHandoffs({ place, line })).map(withId), options, handoffTable);
  });
}

export function show(id: string | undefined, options: ScopedOptions): Promise<void> {
  return withMemory(options, async (_memory, place, workspace) => {
    const work = await continueWork(workspace, place, id);
    if (!work) throw handoffNotFound("latest");
    printResult({ ...work, handoff: withId(work.handoff) }, options, () => stripControlCodes(describeWork(work, tr)));
  });
}

export function close(line: string, options: ScopedOptions): Promise<void> {
  return withMemory(options, async (memory, place) => {
    const [latest] = await memory.listHandoffs({ place, line });
    if (!latest) throw handoffNotFound(line);
    const content = { ...latest.content, complete: true };
    const { draftId } = await memory.prepareHandoff({ place, line, base: latest.version, content });
    printResult(withId(await memory.commitHandoff({ place, draftId })), options, ({ id }) =>
      tr(`Closed as ${id}.`, `已完成：${id}。`),
    );
  });
}

export function forget(line: string, options: ScopedOptions): Promise<void> {
  return withMemory(options, async (memory, place, workspace) => {
    const versions = await memory.listHandoffs({ place, line });
    const { remains, ...forgotten } = await memory.forget({ place, handoffLine: line });
    const texts: string[] = [];
    for (const { content } of versions)
      mapTexts(content, (text) => {
        texts.push(text);
        return text;
      });
    clearRemains(workspace, { texts, remains, stores: ["memory.db"] });
    printResult(forgotten, options, () => tr(`Erased every version of ${line}.`, `已彻底删除 ${line} 的全部版本。`));
  });
}
