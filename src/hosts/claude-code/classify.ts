// What Claude Code's tools do, and what its attachments are. The mod loads this too, so it uses no Node API.
import { asArray, asObject, asString, type JsonObject } from "../../core/base/json.ts";
import * as actions from "../api/actions.ts";

/** The host's own tools that ordinary work does not need. The others are never offered, used or not. */
export const OPTIONAL_TOOLS = ["Workflow", "ScheduleWakeup", "ReportFindings", "ListAgents", "NotebookEdit"];

/** The host's own tools that it defers while tool search is on. */
export const DEFERRED_TOOLS = [
  ...["CronCreate", "CronDelete", "CronList", "EnterPlanMode", "ExitPlanMode", "EnterWorktree", "ExitWorktree"],
  ...["McpTaskCheck", "Monitor", "NotebookEdit", "SendMessage", "TaskStop", "WebFetch", "WebSearch"],
];

const REFUSAL_WITH_REASON = /^The user doesn't want to proceed[\s\S]*the user said:/;
const REFUSAL =
  /^(?:The user doesn't want to|\[Request interrupted by user|Permission (?:to use|for this) .* denied|PreToolUse:\S+ hook)/;

function actionOf(name: string, input: JsonObject, result?: { text: string; failed: boolean }): actions.Action {
  if (result?.failed && REFUSAL_WITH_REASON.test(result.text)) return { kind: "question" };
  const path = input.file_path ?? input.notebook_path;
  switch (name) {
    case "Bash":
      return actions.shellAction(input.command, "posix");
    case "PowerShell":
      return actions.shellAction(input.command, "powershell");
    case "Read":
      return actions.readAction(path, input.offset ?? input.limit ?? input.pages);
    case "Write":
      return actions.writeAction(path, input.content);
    case "Edit":
    case "MultiEdit":
    case "NotebookEdit": {
      const edits = [input, ...asArray(input.edits).map(asObject)];
      return actions.editAction(
        path,
        edits.map((edit) => ({ from: edit.old_string, to: edit.new_string ?? edit.new_source })),
      );
    }
    case "Grep":
      return { kind: "search", target: "text" };
    case "Glob":
      return { kind: "search", target: "files" };
    case "Agent":
    case "Task":
      return { kind: "subagent", task: asString(input.description) ?? "" };
    case "ExitPlanMode":
      return { kind: "plan", text: asString(input.plan) ?? result?.text ?? "" };
    case "TodoWrite":
      return actions.todoListAction(input.todos, "content");
    case "TaskCreate":
    case "TaskUpdate": {
      // A new task gets its number in the call's result.
      const id = input.taskId ?? /#(\w+)/.exec(result?.text ?? "")?.[1] ?? input.subject;
      return { kind: "todos", todos: [actions.todoOf(id, input.subject, input.status)], isWholeList: false };
    }
    case "AskUserQuestion":
      return { kind: "question" };
    default:
      return actions.mcpAction(name);
  }
}

function outputOf(shown: string): actions.ToolOutput {
  return {
    body: shown.replace(/^Exit code \d+\n/, ""),
    isPreview: shown.startsWith("<persisted-output>"),
    isRefusal: REFUSAL.test(shown),
  };
}

const ROLES: readonly [RegExp, actions.AttachmentRole][] = [
  [/^(?:Base directory for this skill:|The following skills were invoked)/, "skill"],
  [/^(?:Contents of .+:\n|Plan mode is active)/, "instructions"],
  [/^\S+ hook (?:additional context|success|feedback|blocking error)/, "hook"],
  [/^(?:.*\n){0,8}<task-notification>/, "report"],
  [/^This session is being continued from a previous conversation/, "recap"],
];

function roleOf(text: string): actions.AttachmentRole {
  const start = text.slice(0, 2000).replace(/^\s*<system-reminder>\s*/, "");
  return ROLES.find(([pattern]) => pattern.test(start))?.[1] ?? "other";
}

export const classifier: Required<actions.Classifier> = { actionOf, outputOf, roleOf };
