import { gap } from "../marker.ts";

const ERROR_WORD = /error|exception|fatal|fail|panic|错误|异常|失败/i;

/** `text.slice`, moved so as not to part a surrogate pair. */
function sliceWhole(text: string, from: number, to: number): string {
  const aligned = (at: number): number => (/[\udc00-\udfff]/.test(text.charAt(at)) ? at - 1 : at);
  return text.slice(aligned(from), aligned(to));
}

/** A long line's start and end, and the first error that lies between them. */
export function clipLine(line: string, maxChars: number): string {
  if (line.length <= maxChars * 1.25) return line;
  const edge = Math.floor(maxChars / 4);
  const [headEnd, tailStart] = [maxChars - edge, line.length - edge];
  const [head, tail] = [sliceWhole(line, 0, headEnd), sliceWhole(line, tailStart, line.length)];
  const errorAt = line.slice(headEnd, tailStart).search(ERROR_WORD);
  if (errorAt < 0) return `${head}${gap(tailStart - headEnd, "char")}${tail}`;
  const from = headEnd + Math.max(0, errorAt - Math.floor(edge / 2));
  const to = Math.min(tailStart, from + 2 * edge);
  const between = (start: number, end: number): string => (end > start ? gap(end - start, "char") : "");
  return `${head}${between(headEnd, from)}${sliceWhole(line, from, to)}${between(to, tailStart)}${tail}`;
}
