/** What produced a piece of output. */
export type Call =
  | { kind: "shell"; command: string; exitCode?: number | undefined }
  | { kind: "mcp"; server: string; tool: string; arguments: Record<string, unknown>; isError?: boolean | undefined };

export function hasFailed(call: Call | undefined): boolean {
  return call?.kind === "mcp" ? call.isError === true : Boolean(call?.exitCode);
}
