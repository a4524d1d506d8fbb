// The words of a script. Each gives one reply of the model; an array of them is a single reply,
// whose calls run in parallel. Paths are relative to the project.

const calling = (call) => ({ calls: [call] });

export const say = (text) => ({ text });
export const think = (reasoning) => ({ reasoning });
export const shell = (command) => calling({ action: "shell", command });

/** @param {{ offset: number, limit: number }} [lines] `offset` counts from 1. */
export const read = (path, lines) => calling({ action: "read", path, lines });
export const write = (path, content) => calling({ action: "write", path, content });

/** Replaces whole lines. Claude Code and dsh want the file read first. */
export const edit = (path, before, after) => calling({ action: "edit", path, before, after });

/** An MCP or plugin tool, by its bare name or its full one. A deferred tool is loaded first. */
export const tool = (name, input = {}) => calling({ action: "tool", name, input });

/** Hands `prompt` to a subagent that follows `script`, and waits for it. Claude Code can leave it `inBackground`. */
export const subagent = (prompt, script, { inBackground = false } = {}) =>
  calling({ action: "subagent", prompt, script, inBackground });

/** A call exactly as the host names it, for what the other steps cannot say. */
export const hostCall = (name, input) => calling({ action: "hostCall", name, input });
