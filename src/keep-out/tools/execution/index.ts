import * as z from "zod";
import { defineTool, type Tool } from "../../../hosts/api/tool.ts";
import { findShell, LANGUAGES } from "../../sandbox/runtimes.ts";

const SHELL = process.platform === "win32" ? findShell(process.env).name : "Bash";
/** The model, and the user who approves its call, must not count on a confinement that Windows lacks. */
const CONFINEMENT =
  process.platform === "win32" ? "unconfined" : "in a sandbox (writes only in the project, no network)";

/** Any name is accepted, so that `bash` works and `ruby` gets advice. */
const language = z.string().meta({ enum: [...LANGUAGES] });
const timeout = z.number().positive().optional();
const queries = z.array(z.string()).optional();

const execute = defineTool({
  name: "ctx_execute",
  description: `Run code ${CONFINEMENT}; only what it prints returns. Use for tests, builds, logs and data. Long output is digested and stored. shell is ${SHELL}.`,
  destructive: true,
  isEnabled: ({ features, tools }) => features.keepOut && tools.execute,
  args: {
    language: language.optional(),
    code: z.string().optional(),
    intent: z.string().optional().describe("What to find in long output"),
    timeout: timeout.describe("ms"),
    background: z.boolean().optional(),
    job: z.string().optional().describe("Read a background run"),
  },
  hiddenArgs: { cwd: z.string().optional(), queries, stop: z.boolean().optional() },
  run: async (args, call) => (await import("./execute.ts")).execute(args, call),
});

const executeFile = defineTool({
  name: "ctx_execute_file",
  description: "Analyse a big file without reading it: your code gets its text as FILE_CONTENT and prints the answer.",
  destructive: true,
  isEnabled: ({ features, tools }) => features.keepOut && tools.executeFile,
  args: { path: z.string(), language, code: z.string() },
  hiddenArgs: { timeout, intent: z.string().optional(), queries, cwd: z.string().optional() },
  run: async (args, call) => (await import("./execute.ts")).executeFile(args, call),
});

const batchExecute = defineTool({
  name: "ctx_batch_execute",
  description:
    "Run several shell commands as ctx_execute does; returns each one's status and the passages matching queries.",
  destructive: true,
  isEnabled: ({ features, tools }) => features.keepOut && tools.batchExecute,
  args: {
    commands: z
      .array(
        z.preprocess(
          (item) => (typeof item === "string" ? { command: item } : item),
          z.object({ label: z.string().optional(), command: z.string() }),
        ),
      )
      .min(1)
      .max(50)
      .meta({ maxItems: undefined }),
    queries,
  },
  hiddenArgs: {
    timeout,
    concurrency: z.number().optional(),
    cwd: z.string().optional(),
    query_scope: z.enum(["batch", "global"]).optional(),
  },
  run: async (args, call) => (await import("./batch.ts")).executeBatch(args, call),
});

export const executionTools: Tool[] = [execute, executeFile, batchExecute];
