// What the launcher adds to each hook: a shell, and one more script.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { binary, newUser } from "../test/support/user.mjs";
import { ratio, report } from "./support.mjs";

export async function run() {
  const user = newUser();
  user.out(["setup", "claude-code", "--yes"]);
  const input = JSON.stringify(user.hookEvent("PreToolUse", { tool_name: "Bash", tool_input: { command: "ls" } }));
  const hook = (program, ...args) => spawnSync(program, [...args, "hook", "claude-code"], { env: user.env, input });
  const launched = () => hook(join(user.dataFolder, "bin/ctxkit"));
  const times = await ratio(30, launched, () => hook(process.execPath, binary));
  report("A hook through the launcher, against the same hook started directly", `${times.toFixed(2)}×`);
}
