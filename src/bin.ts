#!/usr/bin/env node
// `hook` runs on every prompt and tool call, so it is dispatched before the command-line framework loads.
const [command, host] = process.argv.slice(2);

if (command === "hook" && host !== undefined && !host.startsWith("-")) {
  void import("./hook/main.ts").then(({ runHook }) => runHook(host));
} else {
  void import("./cli/main.ts").then(({ runCli }) => runCli(process.argv.slice(2)));
}
