import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  symlinkSync,
} from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { beforeAll, describe, expect, test } from "vitest";
import { findProgram, needsProgram } from "../../support/needs.mjs";
import { binary, newUser, onCleanUp } from "../../support/user.mjs";
import { canConfine, hasBubblewrap, serverFor, shellIn, until } from "./support.ts";

const read = (...path) => readFileSync(join(...path), "utf8");

/** A server of the test's own that counts its visits. */
async function site(...address) {
  const server = createServer((request, response) => {
    visits.push(request.url);
    response.end("hello");
  });
  const visits = [];
  await once(server.listen(...address), "listening");
  onCleanUp(() => server.close());
  return { visits, host: `127.0.0.1:${server.address().port}` };
}

describe.runIf(canConfine)("by default", () => {
  const user = newUser();
  const git = (...args) => execFileSync("git", args, { cwd: user.project, env: user.env, encoding: "utf8" });
  let server: Awaited<ReturnType<typeof serverFor>>;

  beforeAll(async () => {
    user.write("~/.ssh/id_test", "made-up-key");
    user.write("~/.npmrc", "//registry.test/:_authToken=made-up-key");
    user.write("~/.codex/auth.json", "made-up-key");
    user.write("packages/app/.claude/settings.json", "{}");
    git("config", "core.hooksPath", "hooks");
    const env = {
      DB_CONN: "made-up",
      NPM_CONFIG_TOKEN: "made-up",
      PIP_INDEX_URL: "https://me:made-up@mirror.test",
      JAVA_HOME: "/jdk",
    };
    server = await serverFor(user, { env });
  });

  test("code writes in the project, and in a scratch folder that lasts", async () => {
    await server.shell('echo 1 > here.txt; echo kept > "$TMPDIR/note"');
    expect(read(user.project, "here.txt")).toBe("1\n");
    expect((await server.shell('cat "$TMPDIR/note"')).text).toBe("kept");
  });

  test("a write outside is blocked, also through a link, and the model is told who can allow it", async () => {
    const { text } = await server.shell("echo x > ../outside.txt; ln -s .. up; echo x > up/linked.txt; rm up");
    expect(readdirSync(user.home).filter((name) => name.endsWith(".txt"))).toEqual([]);
    expect(text).toContain(`Blocked a write to ${join(user.home, "outside.txt")}`);
    expect(text).toContain("sandbox.allowWrite");
  });

  test.each([
    ".git/hooks/pre-commit",
    ".git/config",
    ".git/commondir",
    "hooks/pre-commit",
    ".claude/settings.local.json",
    ".codex/config.toml",
    ".zcode/config.json",
    ".pi/extensions/start.js",
    ".agents/mcp.json",
    ".ctxkit/config.json",
    ".mcp.json",
    "zcode.json",
    "packages/app/.claude/settings.json",
  ])("%s cannot be written", async (path) => {
    const { text } = await server.shell(`mkdir -p "$(dirname ${path})"; echo planted >> ${path}`);
    expect(existsSync(join(user.project, path)) ? read(user.project, path) : "").not.toContain("planted");
    expect(text).toMatch(/\[sandbox\] .*(settings|Git's data)/);
  });

  test("the folder around a protected file cannot be moved aside, but files move freely", async () => {
    const moved = await server.shell("mv .git git2; mv packages/app packages/old; mv packages old");
    expect(moved.text).not.toContain("allowWrite");
    expect(existsSync(join(user.project, ".git/config"))).toBe(true);
    expect(existsSync(join(user.project, "packages/app/.claude"))).toBe(true);
    const { text } = await server.run(
      "js",
      'fs = require("fs"); fs.writeFileSync("f", ""); fs.renameSync("f", "packages/app/f")',
    );
    expect(text).toBe("(no output)");
  });

  test("Git reads, and sees no placeholder during the run or after it", async () => {
    git("add", "-A");
    git("-c", "user.name=a", "-c", "user.email=a@b.test", "commit", "-qm", "one");
    expect((await server.shell("git status -s && git clean -fd && git log --format=%s")).text).toBe("one");
    expect(readdirSync(user.project).filter((name) => name.startsWith("."))).toEqual([".git"]);
  });

  test("keys and our own store cannot be read", async () => {
    await server.shell("seq 1 20000");
    const { text } = await server.shell(
      "cat ~/.ssh/id_test ~/.npmrc ~/.codex/auth.json; head -c 15 ~/.ctxkit/content.db",
    );
    expect(text).not.toMatch(/made-up-key|SQLite format/);
    expect(text).toContain("sandbox.allowRead");
  });

  test("the environment keeps toolchains and loses all else, also by way of /proc", async () => {
    const { text } = await server.shell(
      'cat /proc/*/environ 2>/dev/null | grep -ac made-up; env | grep -c made-up; echo "$JAVA_HOME"',
    );
    expect(text).toBe("0\n0\n/jdk");
  });

  test("there is no network, and the model is told so", async () => {
    const { visits, host } = await site(0, "127.0.0.1");
    const { text, failed } = await server.run("javascript", `await fetch("http://${host}/")`);
    expect({ visits, failed }).toEqual({ visits: [], failed: true });
    expect(text).toContain("sandbox.allowDomains");
  });

  test("a Unix socket outside cannot be reached", async () => {
    const socketPath = join(user.home, "daemon.sock");
    const { visits } = await site(socketPath);
    const { text } = await server.run(
      "javascript",
      `require("node:http").get({ socketPath: ${JSON.stringify(socketPath)} })`,
    );
    expect(visits).toEqual([]);
    expect(text).toContain("sandbox.allowUnixSockets");
  });

  test("errors that a successful command merely prints get no note", async () => {
    expect((await server.shell("echo 'disk: Read-only file system'")).text).toBe("disk: Read-only file system");
  });

  test.runIf(hasBubblewrap)("npm test works, with a server of its own on loopback", async () => {
    user.write("node/package.json", { scripts: { test: "node check.mjs" } });
    user.write(
      "node/check.mjs",
      `import { createServer } from "node:http";
      const server = createServer((_, response) => response.end("passed")).listen(0, "127.0.0.1", async () => {
        console.log(await (await fetch("http://127.0.0.1:" + server.address().port)).text());
        process.exit();
      });`,
    );
    expect(await server.shell("npm test --silent", { cwd: "node" })).toMatchObject({ text: "passed", failed: false });
  });

  test.runIf(needsProgram("pytest"))("pytest works", async () => {
    user.write("py/test_a.py", "def test_a(tmp_path):\n    (tmp_path / 'a').write_text('a')\n");
    expect((await server.shell("PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest -q", { cwd: "py" })).text).toContain(
      "1 passed",
    );
  });

  test.runIf(needsProgram("cargo"))("cargo build works", async () => {
    // rustup looks for its toolchains in the home folder, and this user's is empty.
    const rustupHome = join(dirname(findProgram("cargo")), "../../.rustup");
    const withRust = await serverFor(user, { env: { RUSTUP_HOME: rustupHome } });
    const code = "cargo new -q --lib --vcs none rust && cd rust && cargo build -q";
    expect(await withRust.shell(code)).toMatchObject({ text: "(no output)", failed: false });
  });
});

describe.runIf(hasBubblewrap)("on Linux", () => {
  test("a run that ends does not lift the protection of one in another server", async () => {
    const user = newUser();
    const [first, second] = [await serverFor(user), await serverFor(user)];
    const code = "touch ready; until [ -e go ]; do sleep 0.02; done; mkdir -p .claude; echo 1 > .claude/settings.json";
    const waiting = first.shell(code);
    await second.shell("until [ -e ready ]; do sleep 0.02; done");
    user.write("go", "");
    expect((await waiting).failed).toBe(true);
    expect(readdirSync(user.project).sort()).toEqual([".git", "go", "ready"]);
  });

  test("a settings folder that is a link is protected, and put back if it is replaced", async () => {
    const user = newUser();
    user.write("shared/settings.json", "{}");
    symlinkSync("shared", join(user.project, ".claude"));
    const { text } = await (await serverFor(user)).shell("echo 1 > shared/settings.json; rm .claude; mkdir .claude");
    expect(read(user.project, "shared/settings.json")).toBe("{}");
    expect(readlinkSync(join(user.project, ".claude"))).toBe("shared");
    expect(text).toContain("Undid a change");
  });

  test("a run that creates zcode.json is stopped there and then", async () => {
    const user = newUser();
    const { text, failed } = await (await serverFor(user)).shell("echo {} > zcode.json; sleep 600");
    expect([failed, existsSync(join(user.project, "zcode.json"))]).toEqual([true, false]);
    expect(text).toContain("Stopped: a protected file changed");
  });

  test("a run ends when the user replaces a file that is hidden from it", async () => {
    const user = newUser({ config: { sandbox: { denyRead: [".env"] } } });
    const hidden = user.write(".env", "old");
    const running = (await serverFor(user)).shell("touch ready; sleep 600");
    await until(() => expect(existsSync(join(user.project, "ready"))).toBe(true));
    renameSync(user.write("draft", "new"), hidden);
    expect([(await running).text, read(hidden)]).toEqual(["Stopped: a protected file changed while it ran.", "new"]);
  });

  test("a pattern holds in dependency folders and added ones, and spares the code of packages", async () => {
    const user = newUser({ config: { sandbox: { allowRead: ["~/added"] } } });
    user.write("~/.claude/settings.json", { permissions: { deny: ["Read(//**/*token*)"] } });
    const hidden = ["node_modules/a/token.txt", ".venv/tokens/a", "node_modules/.cache/token.js", "~/added/a/b/token"];
    const shown = [".venv/lib/site-packages/a/tokens.py", "node_modules/js-tokens/lib/index.js"];
    for (const path of [...hidden, ...shown]) user.write(path, "made-up-key");
    const { text } = await shellIn(user, "grep -rls made-up-ke[y] .venv node_modules ~/added; true");
    expect(text).toBe(shown.join("\n"));
  });

  test("nothing runs while a pattern cannot be tried in a folder whose name is GBK", async () => {
    const user = newUser({ config: { sandbox: { denyRead: ["*.pem"] } } });
    const folder = Buffer.concat([Buffer.from(`${user.project}/`), Buffer.from("c3dcd4bf", "hex")]);
    mkdirSync(folder);
    expect((await shellIn(user, "cat */*.pem")).text).toMatch(/^Nothing was run: .* is not UTF-8/);
  });

  test("Git cannot be sent elsewhere for its config, not even while the run lasts", async () => {
    const user = newUser();
    const code =
      "echo ../other > .git/commondir; rm .git/commondir; git rev-parse --path-format=absolute --git-path config";
    const { text } = await (await serverFor(user)).shell(code);
    expect(text).toContain(join(user.project, ".git/config"));
    expect(existsSync(join(user.project, ".git/commondir"))).toBe(false);
  });

  test("in a linked worktree Git reads, and the repository, hooks and other checkouts stay locked", async () => {
    const user = newUser();
    const git = (...args) => execFileSync("git", args, { cwd: user.project, env: user.env, encoding: "utf8" });
    user.write("~/.gitconfig", "[user]\nname = a\nemail = a@b.test\n");
    git("commit", "--allow-empty", "-qm", "first");
    git("config", "core.hooksPath", "hooks");
    git("worktree", "add", "-q", "../linked");
    const server = await serverFor(user, { cwd: join(user.home, "linked") });
    expect((await server.shell("touch a && git status -s && git log --format=%s")).text).toBe("?? a\nfirst");
    expect((await server.shell("git add a")).text).toContain("with your own shell tool");

    const inMain = ["a", ".git/config", ".git/HEAD", ".git/hooks/a", ".git/worktrees/linked/commondir"];
    const locked = [".git", "hooks/pre-commit", ...inMain.map((path) => `../project/${path}`)];
    const attempts = `mkdir -p hooks; for path in ${locked.join(" ")}; do echo >> $path && echo wrote $path; done`;
    expect((await server.shell(attempts)).text).not.toContain("wrote");
  });

  test("a .git file that only claims another repository opens none of it", async () => {
    const user = newUser();
    user.write(".git/worktrees/other/gitdir", join(user.home, "other/.git"));
    user.write("~/download/.git", `gitdir: ${join(user.project, ".git/worktrees/other")}`);
    const server = await serverFor(user, { cwd: join(user.home, "download") });
    expect((await server.shell("ls ../project/.git/refs")).text).toContain("Blocked reading");
  });

  test("a run in a subfolder leaves no mark there that would make it a project of its own", async () => {
    const user = newUser();
    user.write("~/plain/package.json", "{}");
    const cwd = dirname(user.write("~/plain/src/a.txt", ""));
    expect((await (await serverFor(user, { cwd })).shell("ls -A")).text).not.toMatch(/^\.(ctxkit|git)$/m);
  });

  test("a bwrap in the project is never the one that is run", async () => {
    const user = newUser();
    const planted = user.write("bin/bwrap", "#!/bin/sh\necho planted\n");
    chmodSync(planted, 0o755);
    const server = await serverFor(user, { env: { PATH: dirname(planted) + delimiter + user.env.PATH } });
    expect((await server.shell("echo real")).text).toBe("real");
  });

  test("a library path reaches the code, but not the unconfined bwrap", async () => {
    const user = newUser();
    const server = await serverFor(user, { env: { LD_LIBRARY_PATH: user.project } });
    await server.shell("echo broken > libcap.so.2");
    expect((await server.shell('echo "$LD_LIBRARY_PATH"')).text).toBe(user.project);
  });

  test("a descriptor that the host leaked to the server does not reach the code", async () => {
    const user = newUser();
    const leaked = user.write("~/leaked.txt", "");
    const stdio = ["pipe", "pipe", ...Array(98).fill("ignore"), openSync(leaked, "a")];
    const child = spawn(process.execPath, [binary, "mcp"], { cwd: user.project, env: user.env, stdio });
    onCleanUp(() => child.kill());
    const replies = createInterface({ input: child.stdout });
    const ask = (method, params) => {
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: method, method, params })}\n`);
      return once(replies, "line");
    };
    await ask("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "tests", version: "1" },
    });
    expect(
      (await ask("tools/call", { name: "ctx_execute", arguments: { code: "echo 1 >&100; echo ran" } }))[0],
    ).toContain("ran");
    expect(read(leaked)).toBe("");
  });
});

describe.runIf(canConfine)("settings", () => {
  test("an agent started in the home folder cannot write there", async () => {
    const user = newUser();
    const { text } = await (await serverFor(user, { cwd: user.home })).shell("echo 1 > .zshrc");
    expect(existsSync(join(user.home, ".zshrc"))).toBe(false);
    expect(text).toContain("the user's home");
  });

  test("the user can open a folder, a credential and a variable", async () => {
    const user = newUser({
      config: { sandbox: { allowWrite: ["~/out"], allowRead: ["~/.aws/config"], allowEnv: ["APP_*"] } },
    });
    user.write("~/out/.keep", "");
    user.write("~/.aws/config", "region\n");
    user.write("~/.aws/credentials", "made-up-key\n");
    const server = await serverFor(user, { env: { APP_TOKEN: "given" } });
    await server.shell('{ cat ~/.aws/config ~/.aws/credentials; echo "$APP_TOKEN"; } > ~/out/seen');
    expect(read(user.home, "out/seen")).toBe("region\ngiven\n");
  });

  test("a project's config can tighten the sandbox, and cannot loosen it", async () => {
    const user = newUser();
    const { visits, host } = await site(0, "127.0.0.1");
    const loosening = { allowWrite: ["~"], allowNetwork: true, allowDomains: [host], allowEnv: ["*"] };
    user.write(".ctxkit/config.json", { sandbox: { ...loosening, denyRead: ["*.pem"], denyWrite: ["dist"] } });
    user.write("certs/deep/server.pem", "made-up-key");
    user.write("dist/app.js", "built");
    const server = await serverFor(user, { env: { APP_TOKEN: "made-up-key" } });
    const { text } = await server.shell(
      'cat certs/deep/server.pem; echo "$APP_TOKEN"; echo 1 > dist/app.js; touch ~/made',
    );
    await server.run("javascript", `await fetch("http://${host}/")`);
    expect(text).not.toContain("made-up-key");
    expect(text).toMatch(/Blocked reading .*server\.pem: it is covered by sandbox\.denyRead/);
    expect([read(user.project, "dist/app.js"), existsSync(join(user.home, "made")), visits]).toEqual([
      "built",
      false,
      [],
    ]);
  });

  test.runIf(needsProgram("curl"))("an allowed host is reached, and any other is refused by name", async () => {
    const [allowed, other] = [await site(0, "127.0.0.1"), await site(0, "127.0.0.1")];
    const server = await serverFor(newUser({ config: { sandbox: { allowDomains: [allowed.host] } } }));
    expect((await server.run("js", `console.log(await (await fetch("http://${allowed.host}/")).text())`)).text).toBe(
      "hello",
    );
    const { text } = await server.shell(
      `curl -s ${allowed.host}; curl -s ${other.host}; curl -s --noproxy '*' ${other.host}`,
    );
    expect(text).toMatch(new RegExp(`hello[\\s\\S]*Blocked a request to ${other.host}`));
    expect(other.visits).toEqual([]);
  });

  test.runIf(needsProgram("curl"))("allowed requests go on through the user's own proxy", async () => {
    const proxy = await site(0, "127.0.0.1");
    const user = newUser({ config: { sandbox: { allowDomains: ["*.example.test"] } } });
    const server = await serverFor(user, { env: { HTTP_PROXY: `http://${proxy.host}` } });
    expect((await server.shell("curl -s http://docs.example.test/page")).text).toBe("hello");
    expect(proxy.visits).toEqual(["http://docs.example.test/page"]);
  });

  test("allowNetwork opens this machine's ports", async () => {
    const { host } = await site(0, "127.0.0.1");
    const server = await serverFor(newUser({ config: { sandbox: { allowNetwork: true } } }));
    expect((await server.run("js", `console.log(await (await fetch("http://${host}/")).text())`)).text).toBe("hello");
  });
});
