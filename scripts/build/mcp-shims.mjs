// Stands in for the MCP server SDK's Node shims. Their schema validator, Ajv, is a third of the server's start-up,
// and checks only elicited forms, which ctxkit never asks for. The SDK's other validator is a seventh of its size.

export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from "@modelcontextprotocol/server/validators/cf-worker";

// Imported, it would have each property read by the bundler's interop. On Windows, reading `title` aborts Node 22
// when the console has none.
export const { process } = globalThis;
