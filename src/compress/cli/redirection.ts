import { type BigIntStats, fstatSync, statSync } from "node:fs";
import { FileSearch } from "../../core/file-search.ts";
import type { Caller } from "../../hosts/api/hook-event.ts";
import { capabilitiesOf } from "../../hosts/list.ts";

/** Folders for the project, the session and its tasks, then the file. */
const OUTPUT_FILE_DEPTH = 4;

/** On Windows, `stat` and `fstat` disagree about the device. */
const isSameFile = (one: BigIntStats, other: BigIntStats | undefined): boolean =>
  one.ino === other?.ino && (one.dev === other.dev || process.platform === "win32");

/**
 * Whether stdout is a file that is meant to hold the output, and not one through which a host shows it to its model.
 * Only Linux tells an open file's name, so it is looked for among the host's files.
 */
export function isRedirectedToFile({ host }: Caller): boolean {
  const [stdout, stderr] = [fstatSync(1, { bigint: true }), fstatSync(2, { bigint: true })];
  if (!stdout.isFile()) return false;
  const { outputFile, tempFolders } = capabilitiesOf(host);
  if (!outputFile || !isSameFile(stdout, stderr)) return true;
  const isStdout = (path: string): boolean =>
    outputFile.test(path) && isSameFile(stdout, statSync(path, { bigint: true, throwIfNoEntry: false }));
  const holdsStdout = (folder: string): boolean =>
    new FileSearch(folder).find(folder, isStdout, { maxDepth: OUTPUT_FILE_DEPTH }).paths.length > 0;
  return !tempFolders?.(process.env).some(holdsStdout);
}
