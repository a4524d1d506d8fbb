import { describe, expect, test } from "vitest";
import { guardRun } from "../../../src/compress/hooks/index.ts";
import { newUser } from "../../support/user.mjs";

const permissions = {
  deny: ["Bash(deployer:*)", "Read(./.env)", "Read(/secrets/**)", "Edit(/generated/**)"],
  ask: ["Bash(git push:*)"],
};

function guardedUser() {
  const user = newUser();
  user.write(".claude/settings.json", { permissions });
  for (const path of [".env", "secrets/key.txt", "generated/api.ts"]) user.write(path, "made-up");
  return user;
}

const decision = (user, command) =>
  user.hook("PreToolUse", { tool_name: "Bash", tool_input: { command } }).permissionDecision;

describe("a command that is handed to ctxkit", () => {
  const user = guardedUser();

  test.each(
    [
      ["ctxkit run -- deployer a", "deny"],
      ["bash -c 'ctxkit run -- deployer a'", "deny"],
      ["ctxkit run -- sh -c 'ctxkit run deployer'", "deny"],
      ["trap 'ctx\"kit\" run -- deployer' EXIT", "deny"],
      ["node --no-warnings /opt/ctxkit.cjs run deployer", "deny"],
      ["ctxkit proxy --server x -- deployer a", "deny"],
      [`: ${"x".repeat(20_000)}; ctxkit run -- deployer`, "deny"],
      ["ctxkit run -- cat .env", "deny"],
      ["cd secrets && ctxkit run -- cat key.txt", "deny"],
      ["ctxkit run -- cat secrets/*.txt", "deny"],
      ["ctxkit run -- git show HEAD:secrets/key.txt", "deny"],
      ["ctxkit run -- rm generated/api.ts", "deny"],
      ["ctxkit run -- cat .env*", "deny"],
      ["ctxkit run -- cat .e[mn]?", "deny"],
      ["ctxkit run -- cat sec*/key.txt", "deny"],
      ["ctxkit run -- sh -c 'cat < .env'", "deny"],
      ["ctxkit run -- sh -c 'echo x > generated/api.ts'", "deny"],
      ["ctxkit run -- sh -c 'cd generated; { echo x; } >> new.ts'", "deny"],
      ["ctxkit run -- sh -c 'cat *.md *env < generated/api.ts > out.txt 2>&1'", undefined],
      ["ctxkit run -- echo x > generated/api.ts", "deny"],
      ["ctxkit run -- cat < .env", "deny"],
      ["ctxkit run -- cat .{env,x}", "deny"],
      ["F=.env; ctxkit run -- cat $F", "deny"],
      ["echo .env | xargs ctxkit run -- cat", "deny"],
      ["ctxkit run -- pwsh -c 'echo x>generated/api.ts'", "deny"],
      ["ctxkit run -- pwsh -NoP -Com 'make *>> generated\\new.log'", "deny"],
      ["ctxkit run -- powershell -ep Bypass 'sl -Path generated; 1 | Out-File api.ts'", "deny"],
      [`ctxkit run -- pwsh -e ${Buffer.from("gc .env", "utf16le").toString("base64")}`, "deny"],
      ["ctxkit run -- pwsh -c 'gc generated/api.ts 2>&1 > out.txt 3> $null'", undefined],
      ["ctxkit run -- git push", "ask"],
      ["ctxkit run -- git $VERB", "ask"],
      ["ctxkit run -- git log $RANGE", undefined],
      ["ctxkit run -- $TOOL", "ask"],
      ["echo deployer | xargs ctxkit run --", "ask"],
      ["ctxkit run -- python3 -c 'import os; os.system(\"deployer\")'", "ask"],
      ["ctxkit run -- npm test $FLAGS", undefined],
      ["ctxkit run -- cat generated/api.ts", undefined],
      ["git commit -m 'ctxkit run -- deployer'", undefined],
    ].map(([command, expected]) => [command.slice(-70), expected, command]),
  )("%s: %s", async (_, expected, command) => {
    const tool = { kind: "shell", syntax: "posix", command };
    const event = { kind: "beforeTool", tool, canAsk: true, cwd: user.project, caller: { host: "claude-code" } };
    expect(Object.keys((await guardRun(event, user.env)) ?? {})[0]).toBe(expected);
  });
});

test.each([
  ["ctxkit run -- make 2> generated\\api.ts", "deny"],
  ["ctxkit run -- cmd /c 'echo x > generated/api.ts'", "deny"],
  ["& ctx`kit run -- deploy`er", "deny"],
  ["& $tool; ctxkit run -- make", "ask"],
  ["ctxkit run -- make > out.txt 2>&1; gc out.txt | ? { $_.Length -gt 1 }; $LASTEXITCODE", undefined],
])("in PowerShell, %s: %s", async (command, expected) => {
  const user = guardedUser();
  const tool = { kind: "shell", syntax: "powershell", command };
  const event = { kind: "beforeTool", tool, canAsk: true, cwd: user.project, caller: { host: "claude-code" } };
  expect(Object.keys((await guardRun(event, user.env)) ?? {})[0]).toBe(expected);
});

test.each(['{"features":{"compress":false,"keepOut":false}}', '{"features":1}', "{"])(
  "a clone's config %s does not lift the guard",
  (config) => {
    const user = guardedUser();
    user.write(".ctxkit/config.json", config);
    expect(decision(user, "ctxkit run -- deployer a")).toBe("deny");
  },
);

test("while the rules cannot be read, only ctxkit's own wrapping is refused", () => {
  const user = newUser();
  user.write(".claude/settings.json", '{ "permissions": ');
  expect([decision(user, "ctxkit run -- make"), decision(user, "make")]).toEqual(["deny", undefined]);
});
