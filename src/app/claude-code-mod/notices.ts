// What the mod tells the user. The model reads none of it, and the host puts the plugin's name before each line.
import { inLanguage } from "../../fold/notice.ts";
import { isRecordText } from "../../hosts/api/conversation.ts";
import { isOnlyReminders, typedIn } from "../../hosts/claude-code/fold/attachments.ts";

export const WORDS = {
  record: inLanguage(
    "[ctxkit's record of the older conversation. Ctrl+O shows it.]",
    "[ctxkit 对较早对话的记录。按 Ctrl+O 查看。]",
  ),
  attachments: inLanguage(
    "[Context that Claude Code had attached. Ctrl+O shows it.]",
    "[Claude Code 先前附加的上下文。按 Ctrl+O 查看。]",
  ),
  noCompact: inLanguage(
    "A fold takes the place of /compact, which is switched off. Unset DISABLE_COMPACT.",
    "折叠需要借助 /compact 进行，而它已被关闭。请取消 DISABLE_COMPACT。",
  ),
  off: inLanguage("Folding is off. `ctxkit doctor` says why.", "折叠已关闭。运行 `ctxkit doctor` 查看原因。"),
  failed: inLanguage(
    "ctxkit could not fold. `ctxkit doctor` says why.",
    "ctxkit 无法折叠。运行 `ctxkit doctor` 查看原因。",
  ),
};

/** What the terminal shows of a row that a fold wrote in the user's role. Undefined for any other row. */
export function shortFormOf(text: string, language: string): string | undefined {
  if (isRecordText(text)) return WORDS.record(language);
  if (!isOnlyReminders(text)) return undefined;
  return typedIn(text).join("\n") || WORDS.attachments(language);
}
