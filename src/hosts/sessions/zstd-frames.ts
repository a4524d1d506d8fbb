import zlib from "node:zlib";
import { Decompress } from "fzstd";
import { readBytes } from "./files.ts";

const FRAME_MAGIC = 0xfd2fb528;
const SKIPPABLE_MAGIC = 0x184d2a50;
const BLOCK_HEADER_BYTES = 3;
const REPEATED_BYTE_BLOCK = 1;
/** A frame is inflated whole, so this bounds the memory that one file can take. */
const MAX_FRAME_BYTES = 1 << 30;

type Inflate = (frame: Buffer, options: { maxOutputLength: number }) => Buffer;

/** Node has zstd from 22.15. */
const nativeInflate = (zlib as { zstdDecompressSync?: Inflate }).zstdDecompressSync;

export function isZstdFile(path: string): boolean {
  const head = readBytes(path, 0, 4);
  return head.length === 4 && head.readUInt32LE(0) === FRAME_MAGIC;
}

/** Where the frame at `start` ends, from its block headers alone. Decoders stop silently after one frame. */
export function frameEnd(bytes: Buffer, start: number): number | "unfinished" | "damaged" {
  if (start + 8 > bytes.length) return "unfinished";
  const magic = bytes.readUInt32LE(start);
  if (magic >>> 4 === SKIPPABLE_MAGIC >>> 4) return within(bytes, start + 8 + bytes.readUInt32LE(start + 4));
  if (magic !== FRAME_MAGIC) return "damaged";
  const descriptor = bytes.readUInt8(start + 4);
  const checksumBytes = descriptor & 0b100 ? 4 : 0;
  for (let at = start + headerBytes(descriptor); at + BLOCK_HEADER_BYTES <= bytes.length; ) {
    const block = bytes.readUIntLE(at, BLOCK_HEADER_BYTES);
    at += BLOCK_HEADER_BYTES + (((block >> 1) & 0b11) === REPEATED_BYTE_BLOCK ? 1 : block >> 3);
    if (block & 1) return within(bytes, at + checksumBytes);
  }
  return "unfinished";
}

/** The start of the first frame at or after `from`, or the end of the bytes. */
export function nextFrameStart(bytes: Buffer, from: number): number {
  const magic = Buffer.alloc(4);
  magic.writeUInt32LE(FRAME_MAGIC);
  const at = bytes.indexOf(magic, from);
  return at < 0 ? bytes.length : at;
}

/** A whole frame's content; undefined if it is damaged or past the limit. */
export function inflateFrame(frame: Buffer): Buffer | undefined {
  try {
    return nativeInflate?.(frame, { maxOutputLength: MAX_FRAME_BYTES }) ?? inflateBlocks(frame, true);
  } catch {
    return undefined; // The caller counts it as unreadable; the decoder's wording would add nothing.
  }
}

/** What the whole blocks at the start of an unfinished frame hold. */
export function inflateStart(bytes: Buffer): Buffer {
  try {
    return inflateBlocks(bytes, false);
  } catch {
    return Buffer.alloc(0); // A damaged start has nothing to show.
  }
}

function inflateBlocks(bytes: Buffer, isWhole: boolean): Buffer {
  const blocks: Uint8Array[] = [];
  let length = 0;
  new Decompress((block) => {
    length += block.length;
    if (length > MAX_FRAME_BYTES) throw new RangeError("The frame is too large.");
    blocks.push(block);
  }).push(bytes, isWhole);
  return Buffer.concat(blocks);
}

/** RFC 8878, section 3.1.1.1: magic, descriptor, window, dictionary id and content size. */
function headerBytes(descriptor: number): number {
  const isSingleSegment = (descriptor & 0b10_0000) !== 0;
  const dictionaryBytes = [0, 1, 2, 4][descriptor & 0b11] ?? 0;
  const contentSizeBytes = [isSingleSegment ? 1 : 0, 2, 4, 8][descriptor >> 6] ?? 0;
  return 5 + (isSingleSegment ? 0 : 1) + dictionaryBytes + contentSizeBytes;
}

function within(bytes: Buffer, end: number): number | "unfinished" {
  return end <= bytes.length ? end : "unfinished";
}
