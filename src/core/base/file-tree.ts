// Copying, moving, linking and removing files.
// Use these in place of `cpSync` and `rmSync`. On Windows, given a path that is not ASCII, the first crashes many
// releases of Node 22 and 24, and in many of Node 24 the second silently removes nothing.

import {
  copyFileSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "./errors.ts";
import { sleepSync } from "./process.ts";

// Windows will not move or remove a file that another process has open, as a virus scanner has every new one.

const LOCK_ERRORS = new Set(["EPERM", "EACCES", "EBUSY", "ENOTEMPTY"]);
/** The pauses add up to about a second, which a hook can afford. */
const RETRY_PAUSES_MS = [5, 10, 20, 40, 80, 160, 320, 400];

/** Whether a move or a removal may have failed only because the file is open. */
export function isFileLocked(error: unknown, platform = process.platform): boolean {
  return platform === "win32" && LOCK_ERRORS.has(codeOf(error) ?? "");
}

/** Runs `step`, retrying briefly while another process has its file open. */
export function retryWhileLocked(step: () => void, platform = process.platform): void {
  for (const pauseMs of RETRY_PAUSES_MS) {
    try {
      step();
      return;
    } catch (error) {
      if (!isFileLocked(error, platform)) throw error;
      sleepSync(pauseMs);
    }
  }
  step();
}

/** Copies a folder's files and folders. Links are left out. */
export function copyTree(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    if (entry.isDirectory()) copyTree(join(from, entry.name), join(to, entry.name));
    else if (entry.isFile()) copyFileSync(join(from, entry.name), join(to, entry.name));
  }
}

export function move(from: string, to: string): void {
  retryWhileLocked(() => renameSync(from, to));
}

/** Removes a file or a link, if it is there. */
export function removeFile(path: string): void {
  try {
    retryWhileLocked(() => unlinkSync(path));
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
}

function removeEntryByEntry(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) {
    for (const name of readdirSync(path)) removeEntryByEntry(join(path, name));
    retryWhileLocked(() => rmdirSync(path));
  } else removeFile(path);
}

/** Removes whatever is at `path`, with all that lies below it. Links are not followed. */
export function removeTree(path: string, platform = process.platform): void {
  if (platform === "win32") removeEntryByEntry(path);
  else rmSync(path, { recursive: true, force: true }); // rmSync also copes with names that are not UTF-8.
}

/** Points `path` at a folder. On Windows the link is a junction, which needs no privilege. */
export function linkFolder(path: string, target: string, platform = process.platform): void {
  const draft = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, draft, platform === "win32" ? "junction" : "dir");
  // Windows cannot rename over a junction.
  if (platform === "win32") removeFile(path);
  move(draft, path);
}
