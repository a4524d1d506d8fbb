import { quickHash } from "../../core/base/hash.ts";
import { readBytes } from "./files.ts";

const SEAM_BYTES = 64;

/** How far a file was read, as plain JSON that holds none of its text. */
export interface FilePosition {
  offset: number;
  /** Of the last bytes that were read, by which a file that was replaced is told from one that grew. */
  seamHash: string;
}

export const FILE_START: FilePosition = { offset: 0, seamHash: quickHash("") };

export function positionIn(path: string, offset: number): FilePosition {
  if (offset === 0) return FILE_START;
  const length = Math.min(SEAM_BYTES, offset);
  return { offset, seamHash: quickHash(readBytes(path, offset - length, length).toString("latin1")) };
}

/** False if the file has been rewritten since it was read up to `position`. */
export function stillLeadsTo(path: string, { offset, seamHash }: FilePosition): boolean {
  return positionIn(path, offset).seamHash === seamHash;
}
