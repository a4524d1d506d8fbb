// What ctxkit writes for PowerShell, in a real one. The README here says how to run this.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { parsePowerShell } from "../../../src/core/shell/powershell.ts";
import { shellLine } from "../../../src/hosts/settings/commands.ts";
import { prepareScript } from "../../../src/keep-out/sandbox/script.ts";
import { binary, newUser } from "../../support/user.mjs";

vi.mock("../../../src/keep-out/sandbox/runtimes.ts", () => ({
  findRuntime: () => ({ name: "PowerShell", program: "pwsh" }),
}));

const user = newUser();
const OFFLINE = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
const FAIL = 'node -e "process.exit(3)"';

function pwsh(args, { env, ...options } = {}) {
  const where = { cwd: user.project, env: { ...user.env, ...OFFLINE, ...env } };
  return spawnSync(process.env.CTXKIT_TEST_PWSH, args, { encoding: "utf8", ...where, ...options });
}

async function execute(text, input, options) {
  const { argv, env } = await prepareScript({ language: "shell", text, input }, user.home, user.env);
  return pwsh(argv.slice(1), { env, ...options });
}

test.each([
  ["echo 你好 # a comment", 0, /^你好/],
  ["using namespace System.IO\n[Path]::GetExtension('a.b')", 0, /^\.b/],
  [`${FAIL}; echo after`, 0, /^after/],
  [`[pscustomobject]@{ name = 'row' }; ${FAIL}`, 3, /name\s+-+\s+row/],
  ["[pscustomobject]@{ name = 'row' }; exit 4", 4, /name\s+-+\s+row/],
  ["Set-StrictMode -Version Latest; Get-Item nothing", 1, /script\.ps1:1[\s\S]* 1 \| +Set-StrictMode/],
  ["echo one\nthrow 'bad'", 1, /^one[\s\S]*script\.ps1:2/],
  ["echo (1", 1, /ParserError/],
])("the code %j exits with %i", async (text, exitCode, printed) => {
  const { status, stdout, stderr } = await execute(text);
  expect({ status, printed: stdout + stderr }).toEqual({ status: exitCode, printed: expect.stringMatching(printed) });
});

test("a GBK file is decoded, and a program's GBK output is left for ctxkit to decode", async () => {
  const bytes = Buffer.from("b1e0d2eb", "hex");
  const input = { path: user.write("旧 [1].txt", bytes), encoding: "gb18030" };
  expect((await execute("$FILE_CONTENT", input)).stdout.trim()).toBe("编译");
  const print = `node -e "process.stdout.write(fs.readFileSync(process.env.FILE_CONTENT_PATH))"`;
  expect((await execute(print, input, { encoding: "buffer" })).stdout).toEqual(bytes);
});

test("a hook's line reaches a path with quotes and brackets, and the hook gets its input", () => {
  const script = user.write("~/张 三's (a&b) [c]; ‘d’/ctxkit.cjs", `require(${JSON.stringify(binary)});`);
  const line = shellLine({ command: "node", args: [script, "hook", "codex"] }, "win32");
  pwsh(["-Command", line], {
    input: JSON.stringify(user.hookEvent("UserPromptSubmit", { prompt: "看看任务 kept7x" })),
  });
  expect(user.out(["memory", "export"])).toContain("看看任务 kept7x");
});

test("`run` keeps its command's flags behind a .ps1 shim, from which PowerShell takes the `--`", () => {
  user.write("ctxkit.ps1", `& node '${binary}' $args`);
  const line = `${join(user.project, "ctxkit.ps1")} run -- node --print 6*7`;
  expect(pwsh(["-Command", line]).stdout).toBe("42\n");
});

test("the files that a line's redirects write are those that ctxkit reads from it", () => {
  const line =
    "echo a >one 2>&1; echo b 2>> 't''wo'; echo c *> \"th`\"ree\"; & { echo d } 3>fo` ur; 5 > five; echo '>no'";
  const cwd = user.newProject("redirects");
  pwsh(["-Command", line], { cwd });
  const redirects = parsePowerShell(line).commands.flatMap((command) => command.redirects);
  const targets = redirects.flatMap(({ operator, target }) => (operator === ">&" ? [] : target));
  expect([".git", ...targets].sort()).toEqual(readdirSync(cwd).sort());
});
