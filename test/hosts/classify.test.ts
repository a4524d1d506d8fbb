import { expect, onTestFinished, test } from "vitest";
import { FileSearch } from "../../src/core/file-search.ts";
import { partOf } from "../../src/hosts/api/actions.ts";
import { textOf } from "../../src/hosts/api/timeline.ts";
import { HOSTS, hostById } from "../../src/hosts/list.ts";
import { advise } from "../../src/inspect/advice/advise.ts";
import { hiddenPaths } from "../../src/keep-out/sandbox/hidden-paths.ts";
import { protectedPaths } from "../../src/keep-out/sandbox/protected-paths.ts";
import { toolUseOf } from "../../src/sessions/calls.ts";
import { openExample } from "../../src/sessions/session.ts";
import { newUser } from "../support/user.mjs";
import { workspaceOf } from "../support/workspace.ts";

const PATCH = "*** Begin Patch\n*** Add File: src\\new.ts\n";
const useOf = (host, label, body) => toolUseOf({ host }, { label, body });

test.each([
  ["codex", "exec", 'text(await tools.exec_command({"cmd":"npm test","yield_time_ms":9}))', { command: "npm test" }],
  ["codex", "exec", "for (const cmd of [\"ls\", 'pwd']) await tools.exec_command({ cmd })", { command: "ls; pwd" }],
  ["codex", "exec", "await tools.mcp__tracker__search({})", { server: "tracker", tool: "search" }],
  ["codex", "exec", `tools.apply_patch(${JSON.stringify(PATCH)})`, { kind: "edit", paths: ["src\\new.ts"] }],
  ["codex", "apply_patch", PATCH, { kind: "edit", paths: ["src\\new.ts"] }],
  ["codex", "shell", '{"command":["bash","-lc","ls"]}', { command: "ls" }],
  ["codex", "shell", JSON.stringify({ command: `apply_patch <<E\n${PATCH}E` }), { also: [{ paths: ["src\\new.ts"] }] }],
  ["dsh", "read", '{"file_path":"a.ts","offset":5}', { kind: "read", isWhole: false }],
  ["pi", "edit", '{"path":"@a.ts","edits":[{"oldText":"a","newText":"b"}]}', { paths: ["a.ts"], oldTexts: ["a"] }],
  ["pi", "edit", '{"path":"a.ts","oldText":"a","newText":"b"}', { kind: "edit", newText: "b" }],
  ["zcode", "Write", '{"file_path":"a.ts","content":"b"}', { kind: "edit", isWhole: true, newText: "b" }],
])("%s classifies a call of %s: %s", (host, label, body, expected) => {
  expect(useOf(host, label, body)).toMatchObject(expected);
});

test.each([
  ["dsh", "todo_write", '{"todos":[{"content":"Cap it","status":"pending"}]}'],
  ["codex", "update_plan", '{"plan":[{"step":"Cap it","status":"pending"}]}'],
  ["codex", "exec", 'tools.update_plan({plan:[{step:"Cap it",status:"pending"}]}); tools.exec_command({cmd:"ls"})'],
])("%s keeps to-dos with %s", (host, label, body) => {
  expect(partOf(useOf(host, label, body), "todos").todos).toEqual([{ id: "1", text: "Cap it", isOpen: true }]);
});

/** Adds a host that is Claude Code with its tools' and arguments' names in capitals. */
function addShoutingHost() {
  const base = hostById("claude-code");
  const names = { BASH: "Bash", READ: "Read", EDIT: "Edit", WRITE: "Write", GREP: "Grep", GLOB: "Glob" };
  const inLowerCase = (input) => Object.fromEntries(Object.entries(input).map(([key, is]) => [key.toLowerCase(), is]));
  const actionOf = (name, input) => base.classifier.actionOf(names[name] ?? name, inLowerCase(input));
  const paths = { private: [".shout"], variables: [], protected: { ".shout": "reserved" } };
  HOSTS.push({ ...base, id: "shout", paths, classifier: { ...base.classifier, actionOf } });
  onTestFinished(() => void HOSTS.pop());
  return Object.values(names);
}

test("a host with other tool names gets the same findings", async () => {
  const workspace = workspaceOf(newUser());
  const findingsOf = async (session) =>
    (await advise(workspace, [session])).findings.map(({ kind, culprit }) => `${kind} ${culprit}`);
  const expected = await findingsOf(await openExample(workspace));

  const tools = addShoutingHost();
  const renamedExample = async (host) => {
    const session = await openExample(workspace);
    const rename = (timeline) => {
      timeline.host = host;
      for (const item of timeline.items.filter(({ label }) => tools.includes(label))) {
        if (item.category !== "toolCalls") continue;
        item.label = item.label.toUpperCase();
        item.body = textOf(item).replace(/"(command|file_path)":/, (key) => key.toUpperCase());
      }
      for (const agent of timeline.subagents) rename(agent.timeline);
    };
    rename(session.analysis().timeline);
    return session;
  };
  expect(await findingsOf(await renamedExample("shout"))).toEqual(expected);
  expect(await findingsOf(await renamedExample("claude-code"))).not.toEqual(expected);
});

test("the sandbox hides and protects what a host declares", async () => {
  const workspace = workspaceOf(newUser());
  addShoutingHost();
  expect(hiddenPaths(workspace).builtIn.map(({ base }) => base)).toContainEqual(expect.stringMatching(/\.shout$/));
  const { reserved } = await protectedPaths(workspace, new FileSearch(workspace.project.root));
  expect(reserved).toContainEqual(expect.stringMatching(/\.shout$/));
});
