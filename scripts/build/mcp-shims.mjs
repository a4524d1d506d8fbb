// Stands in for the MCP server SDK's Node shims. Their schema validator, Ajv, is a third of the server's start-up,
// and checks only elicited forms, which ctxkit never asks for. The SDK's other validator is a seventh of its size.

export { default as process } from "node:process";
export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from "@modelcontextprotocol/server/validators/cf-worker";
