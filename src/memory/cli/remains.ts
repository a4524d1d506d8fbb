// Where erased words can outlive their rows: in the write-ahead log, and in the copies that a repair has kept.
import { existsSync } from "node:fs";
import { CtxkitError } from "../../core/base/errors.ts";
import { tr } from "../../core/base/language.ts";
import { warn } from "../../core/cli/command.ts";
import { emptyLog } from "../../core/store/log.ts";
import type { Workspace } from "../../core/workspace/workspace.ts";
import { eraseFromDamagedCopies } from "./damaged-copies.ts";

type Store = "memory.db" | "content.db";

/** Returns the logs that could not be emptied, because another process is reading and so keeps the earlier pages. */
export function emptyLogs(workspace: Workspace, stores: readonly Store[] = ["memory.db", "content.db"]): string[] {
  return stores
    .filter((name) => existsSync(workspace.storeFile(name)) && !emptyLog(workspace.store(name)))
    .map((name) => `${workspace.storeFile(name)}-wal`);
}

interface Erased {
  texts: readonly string[];
  /** The stores on this machine that they were erased from. */
  stores: readonly Store[];
  /** What the memory store answered, which may be a team server's. */
  remains: boolean | undefined;
}

/** Fails unless the texts have left this machine's disk. */
export function clearRemains(workspace: Workspace, { texts, stores, remains }: Erased): void {
  eraseFromDamagedCopies(workspace, texts);
  const logs = emptyLogs(workspace, stores).join(", ");
  if (logs) {
    throw new CtxkitError(
      "FORGET_INCOMPLETE",
      tr(
        `It is no longer recalled, but its text is still in ${logs}.`,
        `该内容不会再被召回，但原文仍留在 ${logs} 中。`,
      ),
      tr(
        "Another program is reading the store: once it has finished, run `ctxkit memory flush`. Do not delete the log.",
        "另一个程序正在读取存储：待其结束后请运行 `ctxkit memory flush`，不要删除日志文件。",
      ),
    );
  }
  if (remains && workspace.config.server.url) {
    warn(
      tr(
        "The server's database is too busy or too large to compact now, so its files hold the deleted rows until its operator does.",
        "服务器的数据库正忙或过大，暂时无法整理，已删除的行在管理员整理之前仍留在其文件中。",
      ),
    );
  }
}
