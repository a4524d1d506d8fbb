/** What dsh adds after a command's output, to say how it ended. Its UI reads these lines too. */
const STATUS_LINE = /^\[(?:exit code|timed out|killed|sandbox|shell)\b.*\]$/;
export const MAX_STATUS_CHARS = 2000;

export function splitStatus(text: string): { body: string; status: string } {
  const lines = text.slice(-MAX_STATUS_CHARS).split("\n");
  const status = lines.slice(lines.findLastIndex((line) => !STATUS_LINE.test(line)) + 1).join("\n");
  return { body: text.slice(0, text.length - status.length), status };
}
