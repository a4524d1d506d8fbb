// A run's claim on its project's sandbox folders, which every ctxkit process can see.
import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { codeOf } from "../base/errors.ts";
import { makePrivateFolder } from "../base/files.ts";
import type { SandboxFolders } from "./folders.ts";

const SCRATCH_LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

function tidy(step: () => void): void {
  try {
    step();
  } catch {
    // Another process has done it, the folder is in use, or the user has filled a placeholder. None is a failure.
  }
}

const remove = (path: string): void => tidy(() => rmSync(path, { recursive: true, force: true }));

export class Lease {
  /** For the run's own files. It goes with the lease. */
  readonly folder: string;
  readonly #folders: SandboxFolders;

  constructor(folders: SandboxFolders) {
    for (const folder of Object.values(folders)) makePrivateFolder(folder);
    this.#folders = folders;
    this.folder = mkdtempSync(join(folders.runs, `${process.pid}-`));
  }

  /** Makes an empty folder to mount on. Git does not list one, as it would a file. */
  addPlaceholder(path: string): void {
    const { placeholders } = this.#folders;
    writeFileSync(join(placeholders, basename(this.folder)), `${path}\0`, { flag: "a" });
    tidy(() => mkdirSync(path));
  }

  /** Removing a placeholder would lift its mount in every sandbox, so that is left to the last run to end. */
  release(): void {
    remove(this.folder);
    tidy(() => {
      const { runs } = this.#folders;
      const abandoned = (name: string): boolean => !isAlive(Number.parseInt(name, 10));
      for (const name of readdirSync(runs).filter(abandoned)) remove(join(runs, name));
      if (readdirSync(runs).length > 0) return;
      this.#removePlaceholders();
      this.#expireScratch();
    });
  }

  #removePlaceholders(): void {
    for (const name of readdirSync(this.#folders.placeholders)) {
      const note = join(this.#folders.placeholders, name);
      for (const path of readFileSync(note, "utf8").split("\0").filter(Boolean)) tidy(() => rmdirSync(path));
      remove(note);
    }
  }

  #expireScratch(): void {
    for (const name of readdirSync(this.#folders.scratch)) {
      const path = join(this.#folders.scratch, name);
      if (Date.now() - lstatSync(path).ctimeMs > SCRATCH_LIFETIME_MS) remove(path);
    }
  }
}
