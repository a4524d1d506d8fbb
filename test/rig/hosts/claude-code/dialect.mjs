// A script's calls, as Claude Code's tools take them.
import { resolve } from "node:path";
import { missingTools, spellingOf } from "../tool-names.mjs";

const loadedNames = (request) => request.tools.map((tool) => tool.name);

/** Deferred tools are announced by name only, one to a line. */
const announcedNames = (request) => request.text.match(/^mcp__[\w-]+$/gm) ?? [];

export function claudeCodeDialect(projectDir) {
  const onFile = (name, path, input) => ({
    name,
    input: { file_path: resolve(projectDir, path), ...input },
  });
  return {
    callsBefore(calls, request) {
      const names = missingTools(calls, loadedNames(request)).map((name) => spellingOf(name, announcedNames(request)));
      if (names.length === 0) return [];
      return [{ name: "ToolSearch", input: { query: `select:${names}` } }];
    },
    shell: ({ command }) => ({ name: "Bash", input: { command } }),
    read: ({ path, lines }) => onFile("Read", path, lines),
    write: ({ path, content }) => onFile("Write", path, { content }),
    edit: ({ path, before, after }) => onFile("Edit", path, { old_string: before, new_string: after }),
    tool: ({ name, input }, request) => ({ name: spellingOf(name, loadedNames(request)), input }),
    subagent: ({ prompt, inBackground }) => ({
      name: "Agent",
      input: { description: "Side task", prompt, run_in_background: inBackground },
    }),
  };
}
