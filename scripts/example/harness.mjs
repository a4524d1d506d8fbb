// The example's system prompt, tools and standing instructions. None of it is a vendor's text.
const lines = (...parts) => parts.join("\n");

const tool = (name, description, properties) => ({
  name,
  description,
  input_schema: {
    type: "object",
    properties: Object.fromEntries(
      Object.entries(properties).map(([key, about]) => [key, { type: "string", description: about }]),
    ),
    required: Object.keys(properties).slice(0, 1),
    additionalProperties: false,
  },
});

const HABITS = {
  "Before you change code": [
    "read the files involved",
    "find the tests that cover them",
    "look at how similar code is written",
  ],
  "When you run commands": [
    "prefer the project's own scripts",
    "quote paths that hold spaces",
    "never push or deploy unasked",
  ],
  "When something fails": ["read the whole error", "change one thing at a time", "say plainly what you could not fix"],
  "When you answer": ["lead with the result", "cite files as path:line", "use the language that the user wrote in"],
};

export const SYSTEM = lines(
  "You are a coding agent working in a terminal, on the user's own repository.",
  ...Object.entries(HABITS).flatMap(([moment, habits]) => [
    `\n# ${moment}`,
    ...habits.map(
      (habit) => `- ${moment}, ${habit}. Where the project's instructions differ, follow those and say so.`,
    ),
  ]),
);

export const BUILT_IN_TOOLS = [
  tool(
    "Bash",
    "Runs a shell command in the project and returns what it printed. The working directory is kept from one call to the next. Output past 30,000 characters is cut. Use the file tools to read and edit.",
    {
      command: "The command line",
      description: "What the command does, in a few words",
      timeout: "Milliseconds to wait before the command is stopped",
    },
  ),
  tool(
    "Read",
    "Returns a file with numbered lines, 2,000 at most. Give an offset and a limit for part of a long file.",
    {
      file_path: "An absolute path",
      offset: "The first line",
      limit: "How many lines",
    },
  ),
  tool("Edit", "Replaces one exact passage of a file that has been read. It fails if the passage is not unique.", {
    file_path: "An absolute path",
    old_string: "The passage",
    new_string: "What replaces it",
  }),
  tool("Write", "Creates a file, or replaces all of one.", { file_path: "An absolute path", content: "The text" }),
  tool("Grep", "Searches file contents with a regular expression, leaving out what Git ignores.", {
    pattern: "The expression",
    path: "A folder or file",
  }),
  tool("Agent", "Hands a task to a subagent with a context of its own. Only its final report comes back.", {
    description: "A short name for the task",
    prompt: "All that the subagent needs to know",
  }),
];

/** A server's tools in the usual style: each verb for each noun, with the same long list of arguments. */
function server(name, nouns, verbs) {
  return nouns.flatMap((noun) =>
    verbs.map((verb) =>
      tool(
        `mcp__${name}__${verb}_${noun}`,
        `Use this tool to ${verb} ${noun} in the connected ${name} workspace. It needs a token with the "${noun}" scope. Results are paged: while next_cursor is present, pass it back as cursor. Fields that the token may not see are null.`,
        {
          query: `Which ${noun}: an id, a URL, or a filter such as "state:open updated:>2026-01-01"`,
          workspace: "The slug of the workspace. It may be left out if the token has only one",
          fields: "A comma-separated list of the fields to return. By default, all of them",
          order: 'The field to sort by, with a leading "-" for descending order',
          limit: "How many results to return on each page, from 1 to 100",
          cursor: "The next_cursor of the page before",
        },
      ),
    ),
  );
}

export const TRACKER_TOOLS = server("tracker", ["issues", "comments"], ["search", "get", "create", "update"]);
export const DESIGN_TOOLS = server(
  "design",
  ["frames", "components", "styles", "assets", "variables", "prototypes"],
  ["list", "get", "export", "annotate"],
);
export const METRICS_TOOLS = server("metrics", ["dashboards", "alerts"], ["list", "query"]);

export const INSTRUCTIONS = lines(
  "Contents of /home/dev/parcel-api/CLAUDE.md:",
  "",
  "# parcel-api",
  "Quotes and books parcel deliveries. TypeScript, PostgreSQL, Vitest.",
  "",
  "- Money is whole cents and weight is whole grams, everywhere.",
  "- A quote must equal the carrier's invoice to the cent. When in doubt, the carrier's tariff wins.",
  "- Run `npx vitest run` before you say that something works.",
  "- Commit messages are imperative, and name the tracker's issue.",
  "- 面向用户的文案需要同时提供中文和英文。",
);

export const SKILLS = lines(
  "These skills can be loaded:",
  "- release: Cut a release, write its notes and tag it.",
  "- migration: Write a database migration with its rollback, and try both on a copy of the schema.",
  "- tariff-import: Turn a carrier's tariff sheet into a rate table, and compare it with the one in use.",
);
