// Documents and command output, which may be in any encoding. chardetng, the detector in Firefox, tells which.
// It weighs only what is not ASCII, whereas jschardet and ICU judge code and logs by their English.
import { isAscii, isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import type * as chardetng from "chardetng-wasm";
import { builtFile } from "../base/build.ts";
import { encodingOfBom } from "./utf8.ts";

/** A name that Node, Python, iconv and .NET all know. */
export type Encoding = string;

/** Outside a browser, GBK lacks its four-byte characters and windows-874 goes by another name. */
const PORTABLE_NAMES: Record<string, Encoding> = { gbk: "gb18030", "windows-874": "tis-620" };
const SAMPLE_BYTES = 64 * 1024;

function guess(bytes: Uint8Array): Encoding {
  const file = builtFile("charset", "detector.cjs");
  const detector = (createRequire(file)(file) as typeof chardetng).EncodingDetector.new();
  // It skips an ASCII start at once and reads the rest at 6 MB/s, so it gets two samples of that.
  for (let at = 0, samples = 0; at < bytes.length && samples < 2; at += SAMPLE_BYTES) {
    if (detector.feed(bytes.subarray(at, at + SAMPLE_BYTES))) samples++;
  }
  const name = detector.guess(undefined, true).toLowerCase();
  detector.free();
  return PORTABLE_NAMES[name] ?? name;
}

/** The encoding of a text, or undefined for binary data, which Git too knows by a NUL. */
export function detectEncoding(bytes: Uint8Array): Encoding | undefined {
  const declared = encodingOfBom(bytes);
  if (declared || bytes.subarray(0, SAMPLE_BYTES).includes(0)) return declared;
  return isUtf8(bytes) ? "utf-8" : guess(bytes);
}

/** Line ends are kept. */
export function decodeText(bytes: Uint8Array, encoding: Encoding = detectEncoding(bytes) ?? "utf-8"): string {
  // Except in a stream, some versions of Node read Windows-1252 as Latin-1, which has no € or curly quotes.
  return new TextDecoder(encoding).decode(bytes, { stream: encoding === "windows-1252" });
}

/** Decodes a text that comes in chunks. The first that is not ASCII decides: a GBK log may be English for megabytes. */
export class ChunkDecoder {
  #decoder: TextDecoder | undefined;

  write(chunk: Uint8Array): string {
    if (!this.#decoder && !isAscii(chunk)) this.#decoder = new TextDecoder(detectEncoding(chunk) ?? "utf-8");
    return (this.#decoder ?? new TextDecoder()).decode(chunk, { stream: true });
  }

  end(): string {
    return this.#decoder?.decode() ?? "";
  }
}
