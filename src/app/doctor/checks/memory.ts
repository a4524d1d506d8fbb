import { codeOf } from "../../../core/base/errors.ts";
import { tr } from "../../../core/base/language.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { countHeldPrompts } from "../../../memory/hooks/held-prompts.ts";
import { lostPromptNote } from "../../../memory/hooks/lost-prompt.ts";
import { isMemoryInUse, openMemory, scopeSelectorOf } from "../../../memory/open.ts";
import { findToken, serverUrl } from "../../../memory/remote/address.ts";
import { type Outbox, outboxFor } from "../../../memory/remote/outbox.ts";
import { whoami } from "../../../memory/remote/request.ts";
import { attempt, type DoctorFinding, ok, warning } from "../finding.ts";

const CHECK = "team-server";

export async function checkTeamServer(workspace: Workspace): Promise<DoctorFinding[]> {
  const { server, features } = workspace.config;
  if (!features.memory || !server.url) return [];
  const url = serverUrl(server.url, server.allowInsecureHttp);
  const connection = { url, token: findToken(workspace, url) };
  const findings = await attempt(CHECK, async () => {
    const { name, readOnly } = await whoami(connection);
    const access = readOnly ? tr(", read only", "，只读") : "";
    return [ok(CHECK, tr(`${url} as ${name}${access}`, `${url}，身份为 ${name}${access}`))];
  });
  return [...findings, ...checkOutbox(outboxFor(workspace.home, connection))];
}

function checkOutbox(outbox: Outbox): DoctorFinding[] {
  const waiting = outbox.waiting().length;
  if (waiting === 0) return [];
  const refusal = outbox.refusals().at(-1);
  const count = tr(`prompts that wait to be sent: ${waiting}`, `有 ${waiting} 条提示词等待发送`);
  if (refusal === undefined) {
    return [warning(CHECK, count, tr("Run `ctxkit memory flush`.", "请运行 `ctxkit memory flush`。"))];
  }
  const message = tr(
    `${count}. The server's last refusal: ${refusal}`,
    `${count}。服务器最近一次拒收的原因：${refusal}`,
  );
  const fix = tr("Put that right, then run `ctxkit memory flush`.", "请解决后运行 `ctxkit memory flush`。");
  return [warning(CHECK, message, fix)];
}

export async function checkCapture(workspace: Workspace): Promise<DoctorFinding[]> {
  const held = await countHeldPrompts(workspace);
  const waiting = warning(
    "capture",
    tr(`prompts that wait for the store: ${held}`, `有 ${held} 条提示词等待写入存储`),
    tr("Once it works, run `ctxkit memory flush`.", "存储恢复后，请运行 `ctxkit memory flush`。"),
  );
  return [...(held > 0 ? [waiting] : []), ...checkLostPrompt(workspace)];
}

function checkLostPrompt({ hookState }: Workspace): DoctorFinding[] {
  const note = lostPromptNote(hookState);
  if (note === undefined) return [];
  const cause = note || tr("the disk was full", "磁盘已满");
  const fix = tr(
    "Say again what should be remembered, or use `ctxkit memory add`. This warning ends after a week.",
    "请重新说明需要记住的内容，或使用 `ctxkit memory add`。此警告一周后消失。",
  );
  return [warning("capture", tr(`a prompt was not stored (${cause})`, `有提示词未能保存（${cause}）`), fix)];
}

export async function checkScope(workspace: Workspace, session: string | undefined): Promise<DoctorFinding[]> {
  if (!workspace.config.features.memory) return [];
  if (!isMemoryInUse(workspace)) return [ok("scope", tr("nothing is remembered yet", "尚无记忆"))];
  try {
    const { scope, jobs } = await openMemory(workspace).status({ place: scopeSelectorOf(workspace, { session }) });
    const failing = jobs.filter(({ lastError }) => lastError);
    const fix = tr(
      "Check the model's endpoint, then run `ctxkit memory flush`.",
      "请检查模型端点，再运行 `ctxkit memory flush`。",
    );
    return [
      ok("scope", `${scope.id} (${scope.via})`),
      ...failing.map(({ name, lastError }) => warning("scope", `${name}: ${lastError}`, fix)),
    ];
  } catch (error) {
    // The store's or the server's own check has reported this error.
    if (/^(?:STORE_|SERVER_|TOKEN_|UNAUTHORIZED)/.test(codeOf(error) ?? "")) return [];
    throw error;
  }
}
