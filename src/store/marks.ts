import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../base/errors.ts";
import { makePrivateFolder, readIfPresent } from "../base/files.ts";
import { quickHash } from "../base/hash.ts";

const LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

/**
 * Short-lived notes between hook runs, such as "this session has had that hint". Each is a tiny file, so that
 * a hook needs no database for them. A key is a list of strings: the topic, then what the note is about.
 */
export class Marks {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
  }

  get(key: readonly string[]): string | undefined {
    return readIfPresent(this.#file(key))?.toString();
  }

  set(key: readonly string[], value: string): void {
    makePrivateFolder(this.#folder);
    writeFileSync(this.#file(key), value);
  }

  delete(key: readonly string[]): void {
    rmSync(this.#file(key), { force: true });
  }

  /** True for exactly one caller, even among hooks that run at once. */
  claim(key: readonly string[]): boolean {
    makePrivateFolder(this.#folder);
    try {
      writeFileSync(this.#file(key), "", { flag: "wx" });
      return true;
    } catch (error) {
      if (codeOf(error) === "EEXIST") return false;
      throw error;
    }
  }

  /** Removes marks older than a week. */
  sweep(): void {
    if (!statSync(this.#folder, { throwIfNoEntry: false })) return;
    for (const name of readdirSync(this.#folder)) {
      const file = join(this.#folder, name);
      const writtenAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - writtenAt > LIFETIME_MS) rmSync(file, { force: true });
    }
  }

  #file(key: readonly string[]): string {
    return join(this.#folder, quickHash(key.join("\0")));
  }
}
