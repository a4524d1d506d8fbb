// What the mod tells the user. The model reads none of it, and the host puts the plugin's name before each line.
import { inLanguage } from "../../fold/notice.ts";

export const WORDS = {
  record: inLanguage(
    "[ctxkit's record of the older conversation. Ctrl+O shows it.]",
    "[ctxkit 对较早对话的记录。按 Ctrl+O 查看。]",
  ),
  off: inLanguage("Folding is off. `ctxkit doctor` says why.", "折叠已关闭。运行 `ctxkit doctor` 查看原因。"),
  failed: inLanguage(
    "ctxkit could not fold. `ctxkit doctor` says why.",
    "ctxkit 无法折叠。运行 `ctxkit doctor` 查看原因。",
  ),
};
