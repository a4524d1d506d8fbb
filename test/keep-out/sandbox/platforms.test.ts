// The choices made for Windows and macOS, as far as they can be checked on any system.
import { describe, expect, test } from "vitest";
import { findConfinement, sandboxStatus } from "../../../src/keep-out/sandbox/confinement.ts";
import { findShell } from "../../../src/keep-out/sandbox/runtimes.ts";
import { launchInSeatbelt } from "../../../src/keep-out/sandbox/seatbelt.ts";
import { newUser } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";
import { canConfine } from "./support.ts";

describe("on Windows", () => {
  const windows = (programs, files = []) => ({
    platform: "win32",
    find: (name) => programs[name],
    exists: (path) => files.includes(path),
  });
  const wslBash = "C:\\Windows\\System32\\bash.exe";

  test("shell is Git's Bash, never WSL's", () => {
    const system = windows({ bash: wslBash, git: "D:\\工具\\Git\\cmd\\git.exe" }, ["D:\\工具\\Git\\bin\\bash.exe"]);
    expect(findShell({}, system)).toEqual({ name: "Git Bash", program: "D:\\工具\\Git\\bin\\bash.exe" });
  });

  test("without Git, shell is PowerShell 7, or else the built-in one", () => {
    expect(findShell({}, windows({ bash: wslBash, pwsh: "C:\\pwsh.exe" }))).toEqual({
      name: "PowerShell",
      program: "C:\\pwsh.exe",
    });
    expect(findShell({}, windows({})).program).toMatch(/WindowsPowerShell.*powershell\.exe$/);
  });

  test("there is no confinement", async () => {
    expect(await findConfinement(workspaceOf(newUser()), "win32")).toEqual({ kind: "none", cause: "platform" });
  });
});

test.runIf(process.platform !== "win32")(
  "the Seatbelt profile carries every zone as a literal path, and our scratch folder wins",
  async () => {
    const zones = [
      { path: "/Users/a", access: "none" },
      { path: "/Users/a/app", access: "write" },
      { path: "/Users/a/app/.codex", access: "read" },
      { path: '/Users/a/app/[id]/it\'s "a" *.pem', access: "none" },
    ];
    const links = [{ path: "/Users/a/code", target: "app" }];
    const watched = ["/Users/a/app/zcode.json"];
    const request = { argv: ["node"], env: { TMPDIR: "/scratch" }, zones, links, watched, network: "closed" };
    const { argv } = await launchInSeatbelt(request);
    const profile = argv[argv.indexOf("/usr/bin/sandbox-exec") + 2];
    expect(profile.split("\n").filter((line) => line.includes('(subpath "/Users/a'))).toEqual([
      '(deny file-read* process-exec file-write* (subpath "/Users/a"))',
      '(allow file-read* process-exec file-write* (subpath "/Users/a/app"))',
      '(allow file-read* process-exec (subpath "/Users/a/app/.codex"))',
      '(deny file-write* (subpath "/Users/a/app/.codex"))',
      '(deny file-read* process-exec file-write* (subpath "/Users/a/app/[id]/it\'s \\"a\\" *.pem"))',
    ]);
    expect(profile).toContain('(deny file-write-unlink (literal "/Users/a/app/[id]"))');
    expect(profile).toContain('(allow file-read* (literal "/Users/a/code"))');
    expect(profile).toContain('(deny file-write* (literal "/Users/a/app/zcode.json"))');
    expect(profile).toMatch(/^\(version 1\)\n\(deny default/);
    expect(profile).not.toContain("(allow network*)");
    expect(argv).toContain("/usr/bin/env");
    expect(argv.at(-1)).toMatch(/TMPDIR=\/scratch'? node$/);
  },
);

test.runIf(canConfine)("the status names the confinement and each runtime", async () => {
  const status = await sandboxStatus(workspaceOf(newUser()));
  expect(status).toMatchObject({
    confinement: process.platform === "darwin" ? "seatbelt" : "bubblewrap",
    refusesToRun: false,
  });
  expect(status.runtimes).toContainEqual({
    language: "typescript",
    runtime: { name: "Node.js", program: process.execPath },
  });
});
