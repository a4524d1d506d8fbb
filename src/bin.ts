#!/usr/bin/env node
// Hosts wait for `hook` and `mcp`, so both start without the command-line framework.
const args = process.argv.slice(2);
const [command, operand] = args;

const runCli = async (): Promise<void> => (await import("./cli/main.ts")).runCli(args);

if (command === "hook" && operand !== undefined && !operand.startsWith("-")) {
  void import("./hook/main.ts").then(({ runHook }) => runHook(operand));
} else if (command === "mcp" && operand === undefined) {
  // If it cannot start, the command line meets the same failure, and reports it as it does any other.
  import("./mcp/main.ts").then(({ runMcpServer }) => runMcpServer()).catch(runCli);
} else {
  void runCli();
}
