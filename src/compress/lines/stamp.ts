const TIME = /\d\d:\d\d:\d\d/;
const LEVEL =
  /^\W?(?:TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|SEVERE|CRITICAL|FATAL)\b|^\[ *\d+\.\d+\] |^(?:\{")?(?:ts|time|level)[="]/;
const DATE_AND_TIME = /(?:\w{3} +){0,2}[\w/-]{0,11}[T :]?\d\d:\d\d:\d\d[\d.,]*(?:Z| ?[+-]\d\d:?\d\d)?|^\[ *\d+\.\d+\]/;
const STAMP_CHARS = 72;

/** Whether a line starts a log record, by having a time or a level near its start. */
export function isStamped(line: string): boolean {
  return TIME.test(line.slice(0, STAMP_CHARS)) || LEVEL.test(line);
}

/** What a record says, whenever it was said. */
export function withoutTime(line: string): string {
  return line.slice(0, STAMP_CHARS).replace(DATE_AND_TIME, "") + line.slice(STAMP_CHARS);
}
