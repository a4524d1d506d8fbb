// Replaces a damaged store with a new one that holds whatever could be read. The damaged file is never written to.
import {
  closeSync,
  copyFileSync,
  existsSync,
  linkSync,
  mkdtempSync,
  openSync,
  readSync,
  statSync,
  truncateSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { CtxkitError, codeOf } from "../../../core/base/errors.ts";
import { isFileLocked, move, removeFile, removeTree } from "../../../core/base/file-tree.ts";
import { tr } from "../../../core/base/language.ts";
import { newDamagedCopyOf } from "../../../core/store/damaged.ts";
import { connect } from "../../../core/store/driver.ts";
import { explainStoreError } from "../../../core/store/failures.ts";
import { openStore } from "../../../core/store/open.ts";
import { STORES, type StoreName } from "../../../core/store/stores.ts";
import { transaction } from "../../../core/store/transaction.ts";
import type { Workspace } from "../../../core/workspace/workspace.ts";
import { examineStore, STORE_NAMES } from "../checks/stores.ts";
import { type DoctorFinding, failureFrom, warning } from "../finding.ts";
import { copyRows, type TableInfo } from "./copy-rows.ts";
import { REBUILDERS } from "./rebuild.ts";

const SIDE_FILES = ["-wal", "-shm"];
const OUR_TABLES = "SELECT name, wr FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite_%'";

function isDamaged(file: string, name: StoreName): boolean {
  try {
    if (existsSync(file)) examineStore(file, name);
    return false;
  } catch (error) {
    return codeOf(error) === "STORE_DAMAGED";
  }
}

/** SQLite refuses a file that is shorter than its header says. With zeros for the lost end, it reads the rest. */
function padToDeclaredSize(file: string): void {
  const header = Buffer.alloc(32);
  const descriptor = openSync(file, "r");
  readSync(descriptor, header);
  closeSync(descriptor);
  const declaredBytes = header.readUInt16BE(16) * header.readUInt32BE(28);
  const isPlausible = header.toString("latin1", 0, 15) === "SQLite format 3" && declaredBytes < 2 ** 34;
  if (isPlausible && declaredBytes > statSync(file).size) truncateSync(file, declaredBytes);
}

function salvage(damagedCopy: string, freshFile: string, name: StoreName): { rows: number; incomplete: string[] } {
  padToDeclaredSize(damagedCopy);
  const damaged = connect(damagedCopy);
  const fresh = openStore(freshFile, STORES[name], 0);
  try {
    fresh.exec("PRAGMA foreign_keys = OFF");
    const outcome = transaction(fresh, () => {
      const tables = fresh.prepare<TableInfo>(OUR_TABLES).all();
      const copies = tables.map((table) => ({ ...table, ...copyRows(damaged, fresh, table) }));
      REBUILDERS[name](fresh);
      return {
        rows: copies.reduce((sum, { rows }) => sum + rows, 0),
        incomplete: copies.flatMap((copy) => (copy.isWhole ? [] : [copy.name])).sort(),
      };
    });
    fresh.exec("PRAGMA wal_checkpoint(TRUNCATE)");
    return outcome;
  } finally {
    damaged.close();
    fresh.close();
  }
}

/** On Node 20 a closed database keeps its files open until its statements are collected, and we must move them. */
async function releaseClosedDatabases(): Promise<void> {
  setFlagsFromString("--expose-gc");
  await setImmediate();
  runInNewContext("gc()");
  await setImmediate();
}

/** A link takes no space, and still receives what a running session writes to the old file. */
function keep(file: string, keptAs: string): void {
  // Windows replaces no store that a session has open, and could not remove a link to one again.
  const keepCopy = process.platform === "win32" ? copyFileSync : linkSync;
  try {
    keepCopy(file, keptAs);
  } catch {
    copyFileSync(file, keptAs); // Some file systems have no links.
  }
}

function replaceKeeping(file: string, replacement: string, keptAs: string): void {
  for (const suffix of ["", "-wal"]) if (existsSync(file + suffix)) keep(file + suffix, keptAs + suffix);
  try {
    move(replacement, file);
  } catch (error) {
    if (!isFileLocked(error)) throw error;
    for (const suffix of ["", "-wal"]) removeFile(keptAs + suffix);
    throw new CtxkitError(
      "STORE_BUSY",
      tr(`${file} cannot be replaced while it is open.`, `${file} 正被占用，无法替换。`),
      tr("Close the sessions that use ctxkit, then repair it again.", "请关闭正在使用 ctxkit 的会话后再次修复。"),
      { cause: error },
    );
  }
}

async function repairStore(file: string, name: StoreName): Promise<DoctorFinding> {
  const scratch = mkdtempSync(join(dirname(file), "repair-"));
  const [damagedCopy, freshFile] = [join(scratch, "damaged"), join(scratch, "fresh")];
  const keptAs = newDamagedCopyOf(file);
  try {
    for (const suffix of ["", "-wal"]) if (existsSync(file + suffix)) copyFileSync(file + suffix, damagedCopy + suffix);
    const { rows, incomplete } = salvage(damagedCopy, freshFile, name);
    await releaseClosedDatabases();
    // A kill at any point must leave a store with all the rows. The copy has taken in its log, so the log can go.
    replaceKeeping(file, damagedCopy, keptAs);
    for (const suffix of SIDE_FILES) removeFile(file + suffix);
    move(freshFile, file);
    const lost = incomplete.join(", ");
    return warning(
      "repair",
      tr(
        `${name} was rebuilt with ${rows} rows. ${lost ? `Rows may be lost from: ${lost}.` : "Every table was read whole."} The damaged file is kept as ${keptAs}`,
        `${name} 已重建，恢复 ${rows} 行。${lost ? `以下表可能有数据丢失：${lost}。` : "所有表均已完整读出。"}损坏的文件保留为 ${keptAs}`,
      ),
      tr("Restart running sessions, which still have the old file open.", "请重启运行中的会话，它们仍在使用旧文件。"),
    );
  } finally {
    removeTree(scratch);
  }
}

/** Repairs each store that is damaged. One that is locked, unwritable or too new is left alone. */
export async function repairStores(workspace: Workspace): Promise<DoctorFinding[]> {
  const findings: DoctorFinding[] = [];
  for (const name of STORE_NAMES) {
    const file = workspace.storeFile(name);
    if (!isDamaged(file, name)) continue;
    findings.push(
      await repairStore(file, name).catch((error) => failureFrom("repair", explainStoreError(error, file))),
    );
  }
  return findings;
}
