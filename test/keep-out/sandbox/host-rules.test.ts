import { execSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readAccess } from "../../../src/keep-out/tools/access.ts";
import { executionTools } from "../../../src/keep-out/tools/execution/index.ts";
import { newUser } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";
import { canConfine, serverFor } from "./support.ts";

/** Calls the tool in this process, as the dsh plugin does. */
function shell(workspace, caller, code, more = {}) {
  const { signal } = new AbortController();
  return executionTools[0].call({ code, ...more }, { workspace, caller, signal, shutdown: signal });
}

const entry = (access, path) => ({ access, path });
const special = (kind, subpath = undefined) => ({ type: "special", value: { kind, subpath } });
const codexWith = (...entries) => ({
  host: "codex",
  permissionProfile: {
    type: "managed",
    file_system: { type: "restricted", entries: [entry("read", special("root")), ...entries] },
  },
});

describe("what a caller may read", () => {
  const user = newUser();
  user.write(".claude/settings.json", {
    permissions: { deny: ["Read(./.env)", "Read(/secrets/**)", "Read(**/*.pem)"] },
  });
  user.write("~/.ssh/id_test", "");
  user.write("secrets/db.txt", "");
  user.write("~/.claude/skills/a/SKILL.md", "");
  symlinkSync(join(user.home, ".ssh"), join(user.project, "keys"), "junction");
  symlinkSync(join(user.project, "secrets"), join(user.project, "docs"), "junction");

  test.each([
    ["~/.ssh/id_test", "sandbox.allowRead"],
    ["keys/id_test", "credential"],
    ["~/other/.env", "outside the project"],
    ["../.ctxkit/memory.db", "own store"],
    [".env", "Read(./.env)"],
    ["docs/db.txt", "Read(/secrets/**)"],
    ["a/b/server.pem", "Read(**/*.pem)"],
  ])("%s is refused, naming the rule", async (path, rule) => {
    const access = await readAccess(workspaceOf(user), { host: "claude-code" });
    expect(() => access.resolve(path)).toThrow(expect.objectContaining({ code: "READ_DENIED" }));
    try {
      access.resolve(path);
    } catch (error) {
      expect(`${error.message} ${error.nextStep}`).toContain(rule);
    }
  });

  test.each([".env.example", "src/secrets.ts", "~/.claude/skills/a/SKILL.md"])("%s may be read", async (path) => {
    const access = await readAccess(workspaceOf(user), { host: "claude-code" });
    expect(access.allows(access.resolve(path))).toBe(true);
  });

  test("one host's rules do not bind another, and all bind a caller that is unknown", async () => {
    const allowsEnvFile = async (caller) =>
      (await readAccess(workspaceOf(user), caller)).allows(join(user.project, ".env"));
    expect([await allowsEnvFile({ host: "codex" }), await allowsEnvFile({})]).toEqual([true, false]);
  });

  test.runIf(process.platform === "linux")("a process's environment is refused", async () => {
    expect((await readAccess(workspaceOf(user), {})).allows("/proc/self/environ")).toBe(false);
  });
});

describe.runIf(canConfine)("the host's rules", () => {
  test("hold for commands, paths and batches", async () => {
    const user = newUser();
    const permissions = { deny: ["Bash(git push:*)", "Read(.env)", "Edit(/generated/**)"], ask: ["Bash(rm *)"] };
    user.write("~/.claude/settings.json", { permissions: { deny: ["Bash(python3:*)"] } });
    user.write(".claude/settings.json", { permissions });
    user.write("app/.env", "made-up-key");
    user.write("generated/api.ts", "generated");
    const server = await serverFor(user);

    expect((await server.shell("touch ran && git push")).text).toContain("Bash(git push:*)");
    expect((await server.shell("touch ran; rm -r app")).text).toContain("your own shell tool");
    expect((await server.run("python", "open('ran', 'w')")).text).toContain("Bash(python3:*)");
    expect((await server.call("ctx_batch_execute", { commands: ["touch ran", "git push"] })).failed).toBe(true);
    expect(existsSync(join(user.project, "ran"))).toBe(false);

    expect(
      (await server.call("ctx_execute_file", { path: "app/.env", language: "shell", code: "true" })).text,
    ).toContain("Read(.env)");
    const { text } = await server.shell("grep -r made-up app; echo 1 > generated/api.ts");
    expect(text).not.toContain("made-up-key");
    expect(text).toContain("Edit(/generated/**)");
    expect(readFileSync(join(user.project, "generated/api.ts"), "utf8")).toBe("generated");
  });

  test.each([
    ["Claude Code's plan mode", { host: "claude-code", permissionMode: "plan" }],
    ["dsh's read-only mode", { host: "dsh", permissionMode: "read-only" }],
    ["Codex's read-only sandbox", codexWith()],
  ])("in %s, code reads and uses scratch, but cannot change the project", async (_, caller) => {
    const user = newUser();
    const { text } = await shell(workspaceOf(user), caller, 'echo fine > "$TMPDIR/a"; cat "$TMPDIR/a"; touch made');
    expect(text).toMatch(/fine[\s\S]*read-only mode/);
    expect(existsSync(join(user.project, "made"))).toBe(false);
  });

  test("the tools that run code are marked destructive, which is how ZCode's plan mode refuses them", async () => {
    const { tools } = await (await serverFor(newUser())).client.listTools();
    expect(tools.filter(({ annotations }) => annotations?.destructiveHint).map(({ name }) => name)).toEqual(
      expect.arrayContaining(["ctx_execute", "ctx_execute_file", "ctx_batch_execute", "ctx_purge"]),
    );
  });

  test.runIf(process.platform === "linux")("Codex's writable folder is the only one", async () => {
    const user = newUser();
    user.write("out/.keep", "");
    await shell(workspaceOf(user), codexWith(entry("write", special("project_roots", "out"))), "touch made out/made");
    expect(["made", "out/made"].map((path) => existsSync(join(user.project, path)))).toEqual([false, true]);
  });

  test("a home that Claude Code's sandbox hides stays hidden, but for the project that it opens", async () => {
    const user = newUser();
    user.write(".claude/settings.json", {
      sandbox: { enabled: true, filesystem: { denyRead: ["~/"], allowRead: ["."] } },
    });
    user.write("~/diary.txt", "private");
    const { text } = await shell(workspaceOf(user), { host: "claude-code" }, "echo open > a; cat a ~/diary.txt");
    expect(text).toContain("open");
    expect(text).not.toContain("private");
  });

  test.each([
    ["claude-code", ".claude/settings.json", '{ "permissions": '],
    ["claude-code", ".claude/settings.json", { permissions: { deny: "Bash(touch:*)" } }],
    ["claude-code", "~/.claude/settings.json", { permissions: { ask: ["Bash(touch"] } }],
    ["codex", "~/.codex/config.toml", "sandbox_mode = "],
    ["codex", "~/.codex/rules/own.rules", 'for name in NAMES: prefix_rule([name], "forbidden")'],
    ["zcode", "~/.zcode/cli/config.json", "{"],
  ])("%s runs nothing while %s cannot be read: %j", async (host, file, content) => {
    const user = newUser();
    const path = user.write(file, content);
    expect((await shell(workspaceOf(user), { host }, "touch made")).text).toContain(path);
    expect(existsSync(join(user.project, "made"))).toBe(false);
  });

  test("calls follow the session into a worktree, under the main checkout's rules, and not after a cd", async () => {
    const user = newUser();
    const commit = "git -c user.name=a -c user.email=a@b.test commit -q --allow-empty -m one";
    execSync(`${commit}; git worktree add -q .claude/worktrees/fix`, { cwd: user.project, env: user.env });
    user.write(".claude/settings.local.json", { permissions: { deny: ["Read(/secrets/**)"] } });
    user.write(".claude/worktrees/fix/secrets/key.txt", "made-up-key");
    user.write("src/.ctxkit/config.json", "{");
    const server = await serverFor(user, { env: { CLAUDE_PROJECT_DIR: user.project } });
    const from = async (folder, code, permission_mode = "default") => {
      user.hook("PreToolUse", {
        tool_name: "mcp__ctxkit__ctx_execute",
        tool_use_id: "call",
        permission_mode,
        cwd: join(user.project, folder),
      });
      return (await server.shell(code, {}, { meta: { "claudecode/toolUseId": "call" } })).text;
    };
    const text = await from(".claude/worktrees/fix", "git branch --show-current; touch ../../../made; cat secrets/*");
    expect(text).toMatch(/^fix$/m);
    expect(text).not.toContain("made-up-key");
    expect(existsSync(join(user.project, "made"))).toBe(false);
    expect(await from("src", "pwd")).toBe(user.project);
    expect(await from("src", "touch made", "plan")).toContain("read-only mode");
  });

  test("two projects in one process share no folder and no background run", async () => {
    const user = newUser();
    const [first, second] = [workspaceOf(user), workspaceOf(user, user.newProject("second"))];
    const started = await shell(first, {}, 'echo 1 > "$TMPDIR/note"; sleep 60', { background: true, timeout: 1 });
    const job = started.text.match(/job "(\w+)"/)[1];
    await shell(first, {}, 'until [ -e "$TMPDIR/note" ]; do sleep 0.02; done');
    expect((await shell(second, {}, 'ls "$TMPDIR"')).text).toBe("(no output)");
    expect((await shell(second, {}, "touch ../project/made")).failed).toBe(true);
    expect((await shell(second, {}, undefined, { job })).text).toContain("no background run");
    expect((await shell(first, {}, undefined, { job, stop: true })).failed).toBe(false);
  });
});
