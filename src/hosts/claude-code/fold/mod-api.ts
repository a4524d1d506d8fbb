// The part of Claude Code's mod API that ctxkit uses, as of 2.1.328. The host's plugin-authoring skill has the whole.
import type { JsonObject } from "../../../core/base/json.ts";

/** One stored message. With its `handle` it stands as the host has it, with whatever the host attached after it. */
export interface Row {
  role: "user" | "assistant";
  text: string;
  toolUses: { tool_use_id: string; tool: string; input: JsonObject }[];
  toolResults?: { tool_use_id: string; text: string; isError: boolean }[];
  handle?: string;
}

/** A message as it is sent. Only this form shows attachments, images and thinking. */
export interface ApiMessage {
  role: "user" | "assistant";
  content: JsonObject[];
}

export interface StepUsage {
  input_tokens: number;
  output_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
  ephemeral_5m_input_tokens?: number;
  ephemeral_1h_input_tokens?: number;
}

export interface Step {
  turnId: string;
  index: number;
  model: string;
  agentId?: string;
}

export interface StepResult {
  turnId: string;
  index: number;
  answer: string;
  toolUses: readonly { name: string; input: unknown }[];
  stopReason: string | null;
  usage: StepUsage | null;
}

export type StepStream = AsyncGenerator<JsonObject, StepResult>;

export interface Compaction {
  trigger: "manual" | "auto" | "plugin" | "precompute";
  agentId?: string;
  /** What was typed after `/compact`. */
  instructions?: string;
  messages: readonly Row[];
}

export type CompactionResult = { messages: readonly Row[] } | { skip: string };

export interface Appended {
  /** The route by which the row came, such as `prompt`, `response` or `tool-result`. */
  door: string;
  agentId?: string;
  message: { content: JsonObject[] };
}

/** A user's row that is about to be drawn. */
interface DrawnRow {
  props: { text: string; isExpanded: boolean };
}

interface CompletionRequest {
  model: string;
  system: string;
  prompt: string;
  effort: "low";
  maxTokens: number;
  timeoutMs: number;
}

/** The `$` that each hook is given. The host reads a mod's source for its uses, so they must be spelled out. */
export interface Engine {
  plugin: { root: string };
  clock: { now(): Promise<number>; after(ms: number, run: () => void): { cancel(): void } };
  command: {
    list(): Promise<{ name: string }[]>;
    register(command: { name: string; description: string }): Promise<unknown>;
    run(command: { command: string; args: string }): Promise<unknown>;
  };
  env: {
    get(name: string): Promise<string | undefined>;
    set(name: string, value: string | undefined): Promise<{ deny?: string }>;
  };
  model: {
    /** `text` is absent when the model failed or timed out. */
    complete(request: CompletionRequest): Promise<{ text?: string; usage: StepUsage }>;
  };
  process: {
    run(argv: readonly string[], init: { stdin: string }): Promise<{ exitCode: number; stdout: string }>;
  };
  session: {
    id(): Promise<string>;
    cwd(): Promise<string>;
    model(): Promise<string>;
    info(): Promise<{ transcriptPath: string }>;
    usage(): Promise<{ context: { tokens?: number; window: number } }>;
    messages(args: { as: "api"; agentId?: string }): Promise<ApiMessage[] | { deny: string }>;
  };
  ui: { log(text: string): void };
}

type Hook<Event, Result> = ($: Engine, event: Event, next: (event: Event) => Promise<Result>) => Promise<Result>;

export interface On {
  (event: "session.start" | "session.end", hook: Hook<JsonObject, unknown>): unknown;
  (event: "turn.complete", hook: Hook<{ agentId?: string }, unknown>): unknown;
  (event: "session.append", hook: Hook<Appended, unknown>): unknown;
  (event: "session.compact", hook: Hook<Compaction, CompactionResult>): unknown;
  (event: "command.run", matcher: { command: string }, hook: Hook<JsonObject, JsonObject>): unknown;
  (
    event: "classic.SessionStart",
    matcher: { source: string },
    hook: Hook<JsonObject, { additionalContext?: string[] }>,
  ): unknown;
  (event: "ui.render", matcher: { component: "UserMessage" }, hook: Hook<DrawnRow, unknown>): unknown;
  (event: "turn.step", hook: ($: Engine, step: Step, next: (step: Step) => StepStream) => StepStream): unknown;
}
