import fc from "fast-check";
import { expect, test } from "vitest";
import { stripControlCodes } from "../../src/core/text/control-codes.ts";
import { firstBytes } from "../../src/core/text/cut.ts";
import { ChunkDecoder, decodeText, detectEncoding } from "../../src/core/text/decode.ts";
import { renderTable } from "../../src/core/text/table.ts";

const hex = (digits) => Buffer.from(digits, "hex");
const amid = (text, digits) => Buffer.concat([Buffer.from(text), hex(digits), Buffer.from(`\n${text}`)]);
const CODE = "function total(items) {\n  return items.reduce((sum, item) => sum + item.price, 0);\n}\n// ".repeat(20);

test.each([
  ["two GBK characters", hex("b4edcef3"), "错误"],
  ["GBK after a long ASCII start", Buffer.concat([Buffer.alloc(300_000, "ok\n"), hex("b1e0d2ebcaa7b0dc")]), "编译失败"],
  [
    "Windows-1252",
    Buffer.from("a configura\xe7\xe3o \x93nova\x94 custa 5 \x80", "latin1"),
    "a configuração “nova” custa 5 €",
  ],
  ["Shift-JIS", hex("8354815b836f815b82cc90dd92e8"), "サーバーの設定"],
  ["Big5", hex("a6f8aa41beb9aabab35da977c0c9"), "伺服器的設定檔"],
  ["Windows-1251", hex("cde0f1f2f0eee9eae820f1e5f0e2e5f0e0"), "Настройки сервера"],
  ["GBK in a comment among code", amid(CODE, "bcc6cbe3d7dcbcdba3acb0fcc0a8d4cbb7d1"), "计算总价，包括运费"],
  ["GBK among colour codes", amid("\x1b[31m\x1b[0m", "b1e0d2ebcaa7b0dc"), "编译失败"],
  ["GB18030's four-byte characters", hex("b1e0d2ebcaa7b0dca3acc7ebbcecb2e9c2b7beb69439fc36"), "请检查路径😀"],
  ["Windows-1251 in a comment among code", amid(CODE, "cde0f1f2f0eee9eae820f1e5f0e2e5f0e0"), "Настройки сервера"],
  ["UTF-16", Buffer.from("\ufeffbuild failed: 编译失败", "utf16le").swap16(), "build failed: 编译失败"],
  ["UTF-8 torn in its last character", Buffer.from("ok 编译失败").subarray(0, -1), "ok 编译失\ufffd"],
  ["UTF-8 torn in its only character", Buffer.from("ok 败").subarray(0, -1), "ok "],
])("%s is decoded", (_, bytes, text) => expect(decodeText(bytes)).toContain(text));

test.each([
  ["UTF-8", Buffer.from("ok ok 编译失败，请检查路径")],
  ["GBK", hex("6f6b206f6b20b1e0d2ebcaa7b0dca3acc7ebbcecb2e9c2b7beb6")],
])("%s is decoded in chunks that split a character", (_, bytes) => {
  const decoder = new ChunkDecoder();
  const chunks = [bytes.subarray(0, 3), bytes.subarray(3, -1), bytes.subarray(-1)];
  expect(chunks.map((chunk) => decoder.write(chunk)).join("") + decoder.end()).toBe("ok ok 编译失败，请检查路径");
});

test("binary data is no text", () => {
  expect(detectEncoding(hex("89504e470d0a1a0a0000000d494844520000000100000001"))).toBeUndefined();
});

test("a cut never splits a character", () => {
  const cutsCleanly = (text, maxBytes) => {
    const cut = firstBytes(text, maxBytes);
    return text.startsWith(cut) && cut.isWellFormed() && Buffer.byteLength(cut) <= maxBytes;
  };
  fc.assert(fc.property(fc.string({ unit: "binary" }), fc.nat(30), cutsCleanly), { seed: 1 });
});

test("captured text cannot steer the terminal", () => {
  expect(stripControlCodes("\x1b[31mred\x1b[0m\x1b]0;title\x07\r\x9b\u202e\tok\n")).toBe("red\tok\n");
});

test("a table aligns Chinese, and fits its width", () => {
  const columns = [
    { title: "Name", shrinks: true },
    { title: "N", align: "right" },
  ];
  const rows = [
    ["上下文窗口很长很长", "12"],
    ["a\nb", "3"],
  ];
  expect(renderTable(columns, rows, 14)).toBe("Name         N\n上下文窗…   12\na b          3");
});
