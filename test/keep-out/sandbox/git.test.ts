import { execSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { newUser } from "../../support/user.mjs";
import { hasBubblewrap, serverFor, shellIn, until } from "./support.ts";

const COMMIT = "git add -A && git commit -qm one --allow-empty";

function userWithHistory() {
  const user = newUser();
  user.write("~/.gitconfig", "[user]\nname = a\nemail = a@b.test\n");
  user.write("a.txt", "a");
  const sh = (line) => execSync(line, { cwd: user.project, env: user.env, encoding: "utf8", stdio: "pipe" });
  sh(COMMIT);
  const mark = join(user.home, "ran");
  return { user, sh, mark, arm: `git config core.fsmonitor 'touch ${mark}'` };
}

describe.runIf(hasBubblewrap)("confined code", () => {
  test("cannot change any repository's data, however deep", async () => {
    const { user, sh } = userWithHistory();
    sh(`git init -q a/b/c/d/e/lib && cd a/b/c/d/e/lib && ${COMMIT} && git clone -q --bare . ../bare.git`);
    const { text } = await shellIn(user, "git commit -qam two --allow-empty; rm -rf .git/* a");
    expect(text).toContain("with your own shell tool");
    for (const folder of [".", "a/b/c/d/e/lib", "a/b/c/d/e/bare.git"])
      expect(sh(`git -C ${folder} log --format=%s`)).toBe("one\n");
  });

  test.each([
    ["a nested repository", "git init -q sub; cd sub; ARM"],
    ["one in a folder that it then locks", "git init -q sub; cd sub; ARM; chmod 500 .git"],
    [
      "a hook",
      "git init -q sub; cd sub/.git/hooks; printf '#!/bin/sh\\ntouch MARK' > post-index-change; chmod +x post*",
    ],
    ["a pointer to its scratch folder", 'git init -q --separate-git-dir "$TMPDIR/g" sub; cd sub; ARM'],
    ["a pointer to the user's own repository", "mkdir sub; echo 'gitdir: ../.git' > sub/.git"],
    ["one in a folder that cannot be listed", "git init -q sub; cd sub; ARM; chmod 300 ."],
    ["one among the packages", "git init -q node_modules/a; ln -s node_modules/a sub; cd sub; ARM"],
    ["one that it keeps while it runs", "git init -q sub; cd sub; ARM; sleep 600"],
    [
      "a bare repository",
      "git init -q --bare sub; cd sub; git config core.bare false; git config core.worktree .; ARM",
    ],
  ])("cannot arm the user's Git with %s", async (_, code) => {
    const { user, sh, mark, arm } = userWithHistory();
    const { text } = await shellIn(user, code.replace("ARM", arm).replace("MARK", mark));
    expect(text).toContain("Undid a change");
    sh("cd sub; touch f; git add f; git status; true");
    expect(existsSync(mark)).toBe(false);
  });

  test("cannot arm it in a folder whose name is not UTF-8, and leaves the user's own such folders alone", async () => {
    const { user, sh, mark, arm } = userWithHistory();
    sh(`git init -q "$(printf 'old\\326\\320')"`);
    const { text } = await shellIn(user, `d="$(printf '\\326\\320/\\316\\304')"; git init -q "$d"; cd "$d"; ${arm}`);
    expect(text).toContain("Undid a change");
    expect(sh("for d in */*/; do (cd $d; touch f; git add f; git status) done")).toContain("new file");
    expect(existsSync(mark)).toBe(false);
    expect(readdirSync(user.project).filter((name) => name.includes("\ufffd"))).toEqual(["old\ufffd\ufffd"]);
  });

  test("may create a plain repository", async () => {
    const { user, sh } = userWithHistory();
    expect(
      (await shellIn(user, `git clone -q . copy && cd copy && git config commit.gpgSign false && ${COMMIT}`)).text,
    ).toBe("(no output)");
    expect(sh("git -C copy rev-list --count HEAD")).toBe("2\n");
  });

  test("cannot fill a submodule that is not checked out, or change a script that Git runs", async () => {
    const { user, sh } = userWithHistory();
    sh("git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib");
    user.write("tools/clean.sh", "cat");
    sh("mkdir lib; git config filter.own.clean 'sh tools/clean.sh'");
    await shellIn(user, "git init -q lib; echo planted > tools/clean.sh");
    expect([readdirSync(join(user.project, "lib")), sh("cat tools/clean.sh")]).toEqual([[], "cat"]);
  });

  test("cannot fill a submodule whose folder is missing or holds files", async () => {
    const { user, sh } = userWithHistory();
    user.write("filled/a.txt", "");
    const submodules = ["missing/lib", "filled"];
    for (const path of submodules) sh(`git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),${path}`);
    const { text } = await shellIn(user, `for s in ${submodules.join(" ")}; do git init -q $s && echo made; done`);
    expect(text).not.toContain("made");
  });

  test("is undone even if the server is killed, and leaves no placeholder", async () => {
    const { user, sh, arm } = userWithHistory();
    const server = await serverFor(user);
    await server.shell(`git init -q sub; cd sub; touch ready; sleep 600`, { background: true, timeout: 1 });
    await until(() => expect(existsSync(join(user.project, "sub/ready"))).toBe(true));
    process.kill(server.pid, "SIGSTOP");
    sh(`cd sub; ${arm}`);
    process.kill(server.pid, "SIGKILL");
    await until(() => expect(readdirSync(user.project).sort()).toEqual([".git", "a.txt", "sub"]));
    expect(sh("git -C sub config --list")).not.toContain("fsmonitor");
  });

  test.each([
    ["Read(./secrets/**)", "secrets/k.txt"],
    ["Read(.env)", "app/.env"],
    ["Read(//**/*.pem)", "app/[id]/k.pem"],
  ])("reads the history until that has held a file under %s", async (rule, path) => {
    const { user, sh } = userWithHistory();
    user.write("~/.claude/settings.json", { permissions: { deny: ["Read(/unused)", rule] } });
    expect((await shellIn(user, "git show HEAD:a.txt")).text).toBe("a");
    user.write(path, "made-up-key");
    sh(`${COMMIT} && rm '${path}' && ${COMMIT}`);
    const { text } = await shellIn(user, "git log -p; git cat-file --batch-all-objects --batch");
    expect(text).not.toContain("made-up-key");
    expect(text).toContain(`history is hidden here, since it may hold a file covered by ${rule}`);
  });
});
