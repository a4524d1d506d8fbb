// From the bytes of a file or a response to the text that is indexed.
import { isAscii, isUtf8 } from "node:buffer";
import { CtxkitError } from "../../../core/base/errors.ts";
import { tr } from "../../../core/base/language.ts";
import { decodeText, detectEncoding } from "../../../core/text/decode.ts";
import { detectFormat, type TextFormat } from "../chunking/format.ts";
import { toMarkdown } from "./converter.ts";

export interface RawDocument {
  bytes: Buffer;
  url: URL;
  /** The document's name in messages. */
  name: string;
  /** The `Content-Type` header, if it came with one. */
  contentType?: string;
}

export interface Extracted {
  text: string;
  format: TextFormat;
}

const HEAD_BYTES = 4096;
const HEADER_CHARSET = /charset\s*=\s*["']?([\w-]+)/i;
const PAGE_CHARSET = /<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)/i;

export async function extractText(document: RawDocument, signal?: AbortSignal): Promise<Extracted> {
  const { bytes, url, name, contentType = "" } = document;
  const head = bytes.toString("latin1", 0, HEAD_BYTES);
  if (/^\s*%PDF-/.test(head)) {
    return { text: await toMarkdown({ kind: "pdf", bytes }, name, signal), format: "markdown" };
  }
  const text = decode(document, [HEADER_CHARSET.exec(contentType)?.[1], PAGE_CHARSET.exec(head)?.[1]]);
  if (isHtml(document, text)) {
    return { text: await toMarkdown({ kind: "html", html: text, url: url.href }, name, signal), format: "markdown" };
  }
  return { text, format: /json\s*(;|$)/i.test(contentType) ? "json" : detectFormat(text, url.pathname) };
}

function isHtml({ url, contentType }: RawDocument, text: string): boolean {
  if (contentType) return /html/i.test(contentType) && !/^\s*[{[]/.test(text);
  return /\.x?html?$/i.test(url.pathname) || /^\s*<(!doctype html|html)/i.test(text);
}

/** A declared charset is believed unless the bytes contradict it, as they often do. */
function decode({ bytes, name }: RawDocument, declared: (string | undefined)[]): string {
  const detected = detectEncoding(bytes);
  if (!detected) {
    throw new CtxkitError(
      "SOURCE_NOT_TEXT",
      tr(`${name} is not text, HTML or PDF.`, `${name} 不是文本、HTML 或 PDF。`),
      tr(
        "Convert it to one of those first. Text in the UTF-16 encoding needs a BOM.",
        "请先将其转换为以上格式之一。UTF-16 编码的文本需要带 BOM。",
      ),
    );
  }
  const isEvident = detected.startsWith("utf-16") || (isUtf8(bytes) && !isAscii(bytes));
  const decoders = isEvident ? [] : declared.flatMap((label) => legacyDecoder(label) ?? []);
  // Latin-1 is what servers announce when nobody has told them anything.
  const decoder = decoders.find(({ encoding }) => encoding !== "windows-1252");
  return decoder ? decoder.decode(bytes) : decodeText(bytes, detected);
}

function legacyDecoder(label = "utf-8"): TextDecoder | undefined {
  try {
    const decoder = new TextDecoder(/^gb/i.test(label) ? "gb18030" : label);
    return decoder.encoding.startsWith("utf-") ? undefined : decoder;
  } catch {
    return undefined; // An unknown label says nothing, so the bytes decide.
  }
}

export function noText(name: string): CtxkitError {
  return new CtxkitError(
    "SOURCE_EMPTY",
    tr(`${name} holds no text.`, `${name} 中没有文本。`),
    tr(
      "If it is not empty: a scanned PDF needs OCR first, and a page that scripts draw needs a browser.",
      "若它并非空文件：扫描版 PDF 需先做 OCR；由脚本渲染的网页需要用浏览器打开。",
    ),
  );
}
