import { execSync } from "node:child_process";
import { chmodSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { needsProgram } from "../../support/needs.mjs";
import { newUser } from "../../support/user.mjs";
import { hasBubblewrap, serverFor, shellIn } from "./support.ts";

const KEY = "made-up-key";
const program = (user, path, script) => chmodSync(user.write(path, `#!/bin/sh\n${script}\n`), 0o755);

describe.runIf(hasBubblewrap)("the home folder", () => {
  test("is hidden, but for this session's own files and the folders that the user has added", async () => {
    const user = newUser();
    const sessions = `~/.claude/projects/${user.project.replace(/[^a-z0-9]/gi, "-")}`;
    const hidden = [
      "~/other/.env",
      "~/.new-agent/auth.json",
      "~/.cargo/credentials.toml",
      "~/.claude/projects/-other/a.jsonl",
    ];
    const shown = [`${sessions}/mine/tool-results/a.txt`, "~/added/a.txt"];
    for (const path of [...hidden, ...shown, `${sessions}/theirs.jsonl`]) user.write(path, KEY);
    user.write("~/.claude/settings.json", { permissions: { additionalDirectories: ["~/added"] } });
    user.write(".claude/settings.json", { permissions: { additionalDirectories: ["~/other"] } });
    program(user, "~/other/bin/tool", "");
    user.env.PATH += `:${user.home}/other/bin:${user.home}`;
    symlinkSync("../other", join(user.project, "node_modules"));

    const { text } = await shellIn(user, `cd; grep -rl made-up-ke[y] . | sort`, {
      caller: { host: "claude-code", sessionId: "mine" },
    });
    expect(text.split("\n")).toEqual(shown.map((path) => path.replace("~", ".")));
  });

  test("is blamed only for a file that is really there", async () => {
    const user = newUser();
    user.write("~/notes.md", KEY);
    expect((await shellIn(user, "cat ~/notes.md")).text).toMatch(/Blocked reading .*notes\.md.*sandbox\.allowRead/);
    expect((await shellIn(user, "cat ~/missing.md")).text).not.toContain("[sandbox]");
    expect((await shellIn(user, "import nope", { language: "python" })).text).not.toContain("[sandbox]");
  });

  test("hides its settings even when it is the project", async () => {
    const user = newUser();
    for (const path of ["~/.new-agent/auth.json", "~/notes.md"]) user.write(path, KEY);
    expect((await shellIn(user, "grep -rls made-up-ke[y] .; true", { cwd: user.home })).text).toBe("./notes.md");
  });

  test("is no exception: all else outside the project is hidden, but for toolchains", async () => {
    const [user, other] = [newUser(), newUser()];
    const secret = other.write(".env", KEY);
    program(other, "~/sdk/bin/built", 'cat "$(dirname "$0")/../lib/name"');
    other.write("~/sdk/lib/name", "by-sdk");
    user.env.PATH += `:${other.home}/sdk/bin`;
    const { text } = await shellIn(user, `built; grep -rs made-up ${other.home}/*; true`);
    expect(text).toMatch(/^by-sdk\n\[sandbox\] Blocked reading [^\n]*outside the project[^\n]*$/);
    expect((await (await serverFor(user)).call("ctx_index", { path: secret })).text).toContain("outside the project");
    symlinkSync(other.project, join(user.project, "data"));
    user.write(".venv/pyvenv.cfg", `home = ${other.project}/bin`);
    expect((await shellIn(user, "echo data/.e*")).text).toMatch(/^data\/\.e\*\n\[sandbox\] Blocked reading/);
    user.configure({ sandbox: { allowRead: [other.project] } });
    expect((await shellIn(user, `cat ${secret}`)).text).toBe(KEY);
  });

  test("stays hidden around a repository that has moved, or is a second clone", async () => {
    const user = newUser();
    const sh = (line) => execSync(line, { cwd: user.home, env: user.env });
    user.write("~/other/.env", KEY);
    sh("git -C project remote add origin https://git.test/a.git");
    user.out(["memory", "add", "We use pnpm."]);
    sh("cp -r project clone; mv project moved");
    for (const name of ["clone", "moved"]) {
      const { text } = await shellIn(user, "cat ../other/.env", { cwd: join(user.home, name) });
      expect(text).toContain("outside the project");
    }
  });

  test("shows the link by which the user entered the project, and is blamed for a linked package", async () => {
    const user = newUser();
    user.env.PWD = join(user.home, "link");
    symlinkSync(user.project, user.env.PWD);
    user.write("node_modules/a.txt", "a");
    expect((await shellIn(user, "cat ~/link/node_modules/a.txt")).text).toBe("a");
    user.write("~/lib/index.js", "");
    symlinkSync("../../lib", join(user.project, "node_modules/linked"));
    const { text } = await shellIn(user, 'require("linked")', { language: "javascript" });
    expect(text).toContain(`Blocked reading ${user.home}/lib,`);
  });

  test("shows version managers and whatever is installed on PATH, also through links", async () => {
    const user = newUser();
    const printLibrary = 'cat "$(dirname "$(readlink -f "$0")")/../lib/name"';
    for (const [prefix, name] of [
      ["~/.nvm/versions/node/v22", "by-nvm"],
      ["~/.pyenv/versions/3.12", "by-pyenv"],
      ["~/.rustup/toolchains/stable", "by-cargo"],
      ["~/disk/unpacked-1.0", "unpacked"],
      ["~/tools/linked", "linked"],
    ]) {
      program(user, `${prefix}/bin/${name}`, printLibrary);
      user.write(`${prefix}/lib/name`, `${name}\n`);
    }
    program(user, "~/.pyenv/shims/by-pyenv", "exec ~/.pyenv/versions/3.12/bin/by-pyenv");
    program(user, "~/.cargo/bin/by-cargo", "exec ~/.rustup/toolchains/stable/bin/by-cargo");
    user.write("~/.local/bin/.keep", "");
    symlinkSync("../../tools/linked/bin/linked", join(user.home, ".local/bin/linked"));
    symlinkSync("disk/unpacked-1.0", join(user.home, "current"));
    user.env.PATH += [".nvm/versions/node/v22/bin", ".pyenv/shims", "current/bin"]
      .map((folder) => `:${user.home}/${folder}`)
      .join("");
    const names = ["by-nvm", "by-pyenv", "by-cargo", "unpacked", "linked"];
    expect((await shellIn(user, names.join(";"))).text).toBe(names.join("\n"));
  });

  test.runIf(needsProgram("python3"))("shows an active virtual environment", async () => {
    const user = newUser();
    execSync("python3 -m venv --without-pip envs/app && cd envs/app/lib/*/site-packages && echo 'N = 42' > own.py", {
      cwd: user.home,
      env: user.env,
    });
    user.env.PATH = `${user.home}/envs/app/bin:${user.env.PATH}`;
    expect((await shellIn(user, "import own; print(own.N)", { language: "python" })).text).toBe("42");
  });

  test("shows conda by its condabin, and the Python behind a package's virtual environment", async () => {
    const user = newUser();
    program(user, "~/opt/conda/condabin/conda", "cat ~/opt/conda/lib/name");
    user.write("~/opt/conda/lib/name", "conda\n");
    user.env.PATH += `:${user.home}/opt/conda/condabin`;
    user.write("~/built/lib/python3/os.py", "python");
    user.write("backend/.venv/pyvenv.cfg", `home = ${user.home}/built/bin`);
    expect((await shellIn(user, "conda; cat ~/built/lib/python3/os.py")).text).toBe("conda\npython");
  });

  test("shows Git's settings unless they hold a token", async () => {
    const user = newUser();
    user.write("~/.gitconfig", "[user]\nname = Li\n");
    expect((await shellIn(user, "git config user.name")).text).toBe("Li");
    user.write("~/.gitconfig", `[url "https://me:${KEY}@git.test"]\ninsteadOf = https://git.test\n`);
    expect((await shellIn(user, "git config --list; cat ~/.gitconfig")).text).not.toContain(KEY);
  });

  test("is closed to ctx_index, but what the user has indexed there is found", async () => {
    const user = newUser();
    const path = user.write("~/notes/plan.md", "The launch is on Tuesday.");
    const server = await serverFor(user);
    expect((await server.call("ctx_index", { path })).text).toContain("sandbox.allowRead");
    user.out(["index", path]);
    expect((await server.call("ctx_search", { queries: ["launch"] })).text).toContain("Tuesday");
  });
});
