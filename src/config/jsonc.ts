import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { CtxkitError, messageOf } from "../base/errors.ts";
import { readIfPresent } from "../base/files.ts";
import { isObject, type JsonObject } from "../base/json.ts";
import { tr } from "../base/language.ts";
import { decodeText } from "../text/decode.ts";

function unreadable(file: string, cause: string): CtxkitError {
  return new CtxkitError(
    "SETTINGS_UNREADABLE",
    tr(`${file} cannot be read: ${cause}.`, `无法读取 ${file}：${cause}。`),
    tr("Correct the file, then try again.", "请修正该文件后重试。"),
  );
}

/** Parses settings in JSON, allowing comments and trailing commas. An empty file is an empty object. */
export function parseJsonSettings(text: string, file: string): JsonObject {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [first] = errors;
  if (first) {
    const line = text.slice(0, first.offset).split("\n").length;
    const problem = printParseErrorCode(first.error)
      .replace(/\B(?=[A-Z])/g, " ")
      .toLowerCase();
    throw unreadable(file, tr(`line ${line}: ${problem}`, `第 ${line} 行语法错误（${problem}）`));
  }
  if (!isObject(value)) throw unreadable(file, tr("it must hold one JSON object", "内容必须是一个 JSON 对象"));
  return value;
}

/** The settings in a JSON file, or undefined if there is no such file. */
export function readJsonSettings(file: string): JsonObject | undefined {
  let bytes: Buffer | undefined;
  try {
    bytes = readIfPresent(file);
  } catch (error) {
    throw unreadable(file, messageOf(error));
  }
  return bytes && parseJsonSettings(decodeText(bytes), file);
}
