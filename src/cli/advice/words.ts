// What `advise`, `replay` and the overview say alike.
import type { FreshStarts, Replay } from "../../advice/views.ts";
import { tr } from "../../base/language.ts";
import { formatMark, formatShare, formatTokens, formatUsd } from "../../inspect/format.ts";
import { noticesOf } from "../../inspect/summary.ts";
import type { Session } from "../../reports/session.ts";
import { stripControlCodes } from "../../text/control-codes.ts";
import { warn } from "../command.ts";

const STARTS_NAMED = 3;

export const about = (tokens: number): string => formatTokens(tokens, "estimated");

/** "≈120k tokens (12%, $0.40)". An unknown cost is left out. */
function amount(tokens: number, whole: number, usd: number | null): string {
  const extras = [
    formatShare(tokens, whole),
    ...(usd === null ? [] : [`${usd < 0 ? "−" : ""}${formatUsd(Math.abs(usd))}`]),
  ];
  return tr(`${about(tokens)} tokens (${extras.join(", ")})`, `${about(tokens)} token（${extras.join("，")}）`);
}

export function describeFreshStarts({ starts, savedTokens, savedUsd }: FreshStarts, inputTokens: number): string {
  const named = starts
    .slice(0, STARTS_NAMED)
    .map((start) => `${formatMark(start)} (${formatTokens(start.contextTokens)} → ${formatTokens(start.freshTokens)})`);
  const where = [...named, ...(starts.length > STARTS_NAMED ? ["…"] : [])].join(", ");
  const saving = amount(savedTokens, inputTokens, savedUsd);
  return tr(
    `Starting afresh from a handoff at ${where} would have saved ${saving}.`,
    `若在 ${where} 用交接记录重新开始，可节省 ${saving}。`,
  );
}

export function describeVerdict({ inputTokens, withCtxkit, costUsd, costWithCtxkitUsd, hadCtxkit }: Replay): string {
  const saved = inputTokens - withCtxkit;
  if (hadCtxkit && saved <= 0) {
    return tr(
      "This session had ctxkit. `ctxkit stats` shows what it saved.",
      "该会话已在使用 ctxkit，可用 `ctxkit stats` 查看节省情况。",
    );
  }
  if (saved === 0) return tr("ctxkit would have made no difference.", "使用 ctxkit 不会有差别。");
  const usd = costUsd === null || costWithCtxkitUsd === null ? null : Math.sign(saved) * (costUsd - costWithCtxkitUsd);
  const size = amount(Math.abs(saved), inputTokens, usd);
  if (saved < 0) return tr(`ctxkit would have cost this session ${size} more.`, `使用 ctxkit 会让该会话多花 ${size}。`);
  return hadCtxkit
    ? tr(
        `This session had ctxkit, which could have saved a further ${size}.`,
        `该会话已在使用 ctxkit，还可再节省 ${size}。`,
      )
    : tr(`ctxkit would have saved ${size}, net of its own cost.`, `扣除自身开销后，ctxkit 可节省 ${size}。`);
}

/** Figures from a record that was only partly read must not pass for complete. */
export function warnOfNotices(sessions: readonly Session[]): void {
  for (const session of sessions) {
    const notices = noticesOf(session.analysis().timeline).filter(({ code }) => code !== "tornLine");
    for (const { message } of notices) warn(stripControlCodes(`${session.ref.sessionId}: ${message}`));
  }
}
