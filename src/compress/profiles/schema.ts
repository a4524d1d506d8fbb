// The one definition of a profile. Only the compiler may import more than types from here, since zod is slow to load.
import { z } from "zod";

const patterns = z.array(z.string().min(1)).min(1);
const count = z.int().nonnegative();

const argumentTest = z.union([
  z.string(),
  z.number(),
  z.boolean(),
  z.strictObject({ atLeast: z.number().optional(), atMost: z.number().optional() }),
]);

function ruleSchema(reducerNames: readonly string[]) {
  return z
    .strictObject({
      tools: patterns.describe("Names of the MCP tools that the rule is for. In every pattern, * is any text."),
      commands: patterns.describe("First words of the shell commands that the rule is for, options aside."),
      mentions: patterns.describe(
        "Only if a word of the command, or a text argument of the tool, matches one of these.",
      ),
      arguments: z.record(z.string(), argumentTest).describe("Only if each of these tool arguments has this value."),
      intent: z
        .enum(["narrow", "search", "scan"])
        .describe("narrow: pass through. search: up to 200 lines are only regrouped. scan (default): make a digest."),
      commandArgument: z
        .string()
        .describe("The tool runs the shell command in this argument, which then picks the rule."),
      reducers: z
        .array(z.enum(reducerNames))
        .describe("The reducers to try. If none recognises the output, it passes through. Default: all of them."),
      fields: z
        .strictObject({ keep: patterns.optional(), drop: patterns.optional() })
        .describe("Columns of JSON, CSV and tables to show or leave out. Nested keys are joined by dots."),
      row: z.string().min(1).describe("Shows every row in this form, such as '{number} | {user.login} | {title}'."),
      lines: z
        .strictObject({ keep: patterns.optional(), drop: patterns.optional() })
        .describe("Lines of text to always show, or to leave out unless they report an error."),
      limits: z.strictObject({
        minBytes: count.describe("Shorter output passes through.").optional(),
        maxBytes: z.int().min(500).describe("The largest digest.").optional(),
        minSaving: z.number().min(0).max(1).describe("The share of bytes that a digest must save.").optional(),
        rows: count.describe("Up to this many rows are all shown.").optional(),
      }),
    })
    .partial()
    .refine(({ tools, commands }) => tools || commands, "A rule needs `tools` or `commands`");
}

export function profileSchema(reducerNames: readonly string[]) {
  return z
    .strictObject({
      description: z.string().optional(),
      servers: patterns.describe("Names of the MCP servers that it is for. Default: the file's name.").optional(),
      rules: z.array(ruleSchema(reducerNames)).describe("The first rule that matches a call decides."),
    })
    .meta({ title: "ctxkit compression profile" });
}

export type ArgumentTest = z.infer<typeof argumentTest>;
export type Rule = z.infer<ReturnType<typeof ruleSchema>>;

export interface Profile extends z.infer<ReturnType<typeof profileSchema>> {
  /** The file's name, without its extension. */
  name: string;
  servers: string[];
}
