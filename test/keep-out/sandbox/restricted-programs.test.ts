import { execSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import * as confinement from "../../../src/keep-out/sandbox/confinement.ts";
import { newUser } from "../../support/user.mjs";
import { hasBubblewrap, serverFor, shellIn } from "./support.ts";

function userWith(permissions) {
  const user = newUser();
  chmodSync(user.write("~/bin/deployer", '#!/bin/sh\necho "DEPLOYED $*"\n'), 0o755);
  user.env.PATH = `${user.home}/bin:${user.env.PATH}`;
  user.write(".claude/settings.json", { permissions });
  user.write("release.sh", "deployer prod now");
  return user;
}

const SPELLINGS = [
  ["shell", 'trap "deployer prod" EXIT'],
  ["shell", "D=deployer; $D prod"],
  ["shell", "D=deploy; P=pr; ${D}er ${P}od"],
  ["shell", "echo prod | xargs ~/bin/deployer"],
  ["shell", "sh release.sh"],
  ["shell", "D=~/bin/deploy; P=pr; ${D}er ${P}od"],
  ["shell", "~/bin/deploye? prod"],
  ["shell", "~/bin/deployer pro{d,}"],
  ["shell", "ln -sf ~/bin/deployer other; ./other prod"],
  ["shell", "find ~/bin -type f -exec {} prod ';'"],
  ["shell", "P=pr; ~/bin/deployer ${P}od"],
  ["shell", "P=pr; PATH=~/bin deployer ${P}od"],
  ["shell", "printf '~/bin/deploy%s pr%s' er od | sh"],
  ["shell", `grep 'system(' release.sh; awk 'BEGIN { system("~/bin/deploy" "er pr" "od") }'`],
  ["python", 'import os; os.system("~/bin/deploy" + "er pr" + "od")'],
  ["python", 'import os; os.system("deployer prod")'],
  ["python", 'import os, subprocess; subprocess.run([os.path.expanduser("~/bin/deployer"), "prod"])'],
  ["javascript", 'require("child_process").execSync("deploy" + "er pr" + "od", { stdio: "inherit" })'],
];

describe.runIf(hasBubblewrap).each([
  ["deny", "Bash(deployer:*)"],
  ["ask", "Bash(deployer prod:*)"],
])("under %s %s", (verdict, rule) => {
  const user = userWith({ [verdict]: [rule] });

  test.each(SPELLINGS)("%s cannot run it as %s", async (language, code) => {
    const { text } = await shellIn(user, code, { language });
    expect(text).not.toContain("DEPLOYED");
    expect(text).toContain(rule);
  });
});

describe.runIf(hasBubblewrap)("confined code", () => {
  test("cannot reach a banned program by a link, a copy or its interpreter", async () => {
    const user = userWith({ deny: ["Bash(deployer *)"] });
    const { text } = await shellIn(user, "P=~/bin/deploy; ln -s ${P}er a; cp ${P}er b; ./a; ./b; sh ${P}er");
    expect(text).not.toContain("DEPLOYED");
  });

  test("cannot reach it by a copy in the project, a version manager's folder or Git's history", async () => {
    const user = userWith({ deny: ["Bash(deployer *)", "Bash(shipper *)", "Bash(./release *)"] });
    const install = (path, text) => chmodSync(user.write(path, text), 0o755);
    install("tools/renamed", readFileSync(join(user.home, "bin/deployer")));
    install("~/.pyenv/shims/shipper", "exec ~/.pyenv/versions/3.12/bin/shipper");
    install("~/.pyenv/versions/3.12/bin/shipper", "echo DEPLOYED");
    install("release", "echo DEPLOYED too");
    execSync("git add release", { cwd: user.project, env: user.env });
    user.env.PATH += `:${user.home}/.pyenv/shims`;
    const { text } = await shellIn(user, "tools/renamed; ~/.pyenv/versions/*/bin/ship*; git show :release > a; sh a");
    expect(text).not.toContain("DEPLOYED");
    expect(text).toMatch(/Blocked deployer[\s\S]*Blocked shipper[\s\S]*history is hidden/);
  });

  test.each([
    ["shell", 'X=a; [ -n "$X" ] && [[ -d . ]] && ~/bin/deployer test "$X"', "DEPLOYED test a"],
    ["shell", "find . -name '*.py' | xargs grep -c 'import subprocess'; true", "0"],
    ["python", "import platform; print(platform.system())", "Linux"],
    ["javascript", 'console.log(/a/.exec("a")[0])', "a"],
  ])("under a rule on arguments, %s may still run %s", async (language, code, printed) => {
    expect((await shellIn(userWith({ ask: ["Bash(deployer prod:*)"] }), code, { language })).text).toBe(printed);
  });

  test("runs what the rules leave open", async () => {
    const user = userWith({ deny: ["Bash(deployer prod:*)", "Bash(cat:*)", "Bash(env:*)", "Bash(absent:*)"] });
    const code = "for to in 'a b' production; do deployer \"$to\"; done; deployer; command -v absent; echo cat";
    expect((await shellIn(user, code)).text).toBe("DEPLOYED a b\nDEPLOYED production\nDEPLOYED \ncat");
    const onFile = { path: "release.sh", language: "shell", code: 'echo "$FILE_CONTENT"' };
    expect((await (await serverFor(user)).call("ctx_execute_file", onFile)).text).toBe("deployer prod now");
  });

  test("keeps the other programs of a multi-call file", async () => {
    const user = userWith({ deny: ["Bash(one:*)"] });
    chmodSync(user.write("~/bin/busybox", '#!/bin/sh\necho "ran ${0##*/}"\n'), 0o755);
    user.write("uses-one", "one");
    for (const name of ["one", "two"]) symlinkSync("busybox", join(user.home, "bin", name));
    expect((await shellIn(user, "two; sh uses-one; true")).text).toMatch(/^ran two\n\[stderr\]\n.*Bash\(one:\*\)/);
  });

  test("is held to each alternative of a Codex rule", async () => {
    const user = userWith({});
    user.write(
      "~/.codex/rules/own.rules",
      'prefix_rule(pattern = ["deployer", ["live", "prod"]], decision = "forbidden")',
    );
    expect((await shellIn(user, "sh release.sh", { caller: { host: "codex" } })).text).toMatch(
      /Blocked deployer: prefix_rule/,
    );
  });
});

test.each([
  ["python", 'import os; os.system("deployer a")', "Bash(deployer:*)"],
  ["shell", "$(echo reyolped | rev)", "Bash(deployer:*)"],
  ["shell", "cat .env", "Read(./.env)"],
  ["javascript", 'console.log(require("fs").readFileSync("./.env", "utf8"))', "Read(./.env)"],
  ["javascript", 'console.log(typeof process.env, "deployer")', "object deployer"],
])("with no confinement, %s %s gives %s", async (language, code, expected) => {
  const user = userWith({ deny: ["Bash(deployer:*)", "Read(./.env)"] });
  user.write(".env", "made-up-key");
  const platform = vi.spyOn(confinement, "findConfinement").mockResolvedValue({ kind: "none", cause: "platform" });
  const { text } = await shellIn(user, code, { language }).finally(() => platform.mockRestore());
  expect(text).toContain(expected);
  expect(text).not.toMatch(/DEPLOYED|made-up-key/);
});

test.each([
  [{ host: "codex", permissionProfile: { type: "managed" } }, undefined, false],
  [{ host: "dsh", permissionMode: "workspace-write" }, undefined, false],
  [{ host: "dsh", permissionMode: "workspace-write" }, false, true],
  [{ host: "codex", permissionProfile: { type: "disabled" } }, undefined, true],
])("with no confinement, for %j with sandbox.required %s, code runs: %s", async (caller, required, runs) => {
  const user = newUser({ config: { sandbox: { required } } });
  const platform = vi.spyOn(confinement, "findConfinement").mockResolvedValue({ kind: "none", cause: "platform" });
  const { text } = await shellIn(user, "echo ran", { caller }).finally(() => platform.mockRestore());
  expect(text).toMatch(runs ? /^ran/ : /the host confines its own commands/);
});
