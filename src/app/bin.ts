#!/usr/bin/env node
// Hosts wait for `hook`, `statusline` and `mcp`, so these start from cached code and without the command-line framework.
import { cacheCompiledCode } from "../core/base/code-cache.ts";
import { ctxkitHome } from "../core/base/environment.ts";

const args = process.argv.slice(2);
const [command, operand] = args;

async function runCli(): Promise<void> {
  await (await import("./cli/main.ts")).runCli(args);
}

async function runHook(host: string): Promise<void> {
  process.once("exit", cacheCompiledCode(ctxkitHome(process.env)));
  await (await import("./hook/main.ts")).runHook(host);
}

async function runStatusLine(): Promise<void> {
  process.once("exit", cacheCompiledCode(ctxkitHome(process.env)));
  await (await import("./status-line.ts")).runStatusLine();
}

async function runMcpServer(): Promise<void> {
  const stopCaching = cacheCompiledCode(ctxkitHome(process.env));
  await (await import("./mcp/main.ts")).runMcpServer().finally(stopCaching);
}

/** Once their figures are kept, compiling would be a third of what these reports cost. */
async function runBillReport(): Promise<void> {
  process.once("exit", cacheCompiledCode(ctxkitHome(process.env), { prefix: "report-", mayCreateHome: true }));
  await runCli();
}

async function runMod(): Promise<void> {
  await (await import("./claude-code-mod/main.ts")).runModHelper();
}

if (command === "hook" && operand !== undefined && !operand.startsWith("-")) void runHook(operand);
else if (command === "statusline" && operand === undefined) void runStatusLine();
// If the server cannot start, the command line meets the same failure, and reports it as it does any other.
else if (command === "mcp" && operand === undefined) runMcpServer().catch(runCli);
else if (command === "mod" && operand === "claude-code") void runMod();
else if (command === "usage" || command === "sessions") void runBillReport();
else void runCli();
