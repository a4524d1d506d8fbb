import { closeSync, type Dirent, openSync, readdirSync, readSync, type Stats, statSync } from "node:fs";

// A host deletes and locks its files whenever it likes, so to a listing an unreadable one is absent.

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return []; // Absent or unreadable: either way it has nothing to list.
  }
}

export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined; // A part of the path is a file, or may not be entered.
  }
}

/** What a listing says of a session's own file. */
export function fileFacts(path: string): { updatedAt: number; bytes: number | undefined } {
  const stat = statOf(path);
  return { updatedAt: stat?.mtimeMs ?? 0, bytes: stat?.size };
}

/** Up to `length` bytes from `offset`; none if the file cannot be read. */
export function readBytes(path: string, offset: number, length: number): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, length, offset));
  } catch {
    return Buffer.alloc(0); // Callers treat a vanished file as one that holds nothing.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function isDatabaseFile(path: string): boolean {
  return readBytes(path, 0, 15).toString() === "SQLite format 3";
}
