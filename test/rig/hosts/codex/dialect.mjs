// A script's calls, as Codex takes them: directly, or inside a program for its `exec` tool.
import { isNamed, missingTools, spellingOf } from "../tool-names.mjs";

const SUBAGENT_TOOLS = ["spawn_agent", "wait_agent"];

const inCodeMode = (request) => request.tools.some((tool) => tool.name === "exec");
const fullName = ({ namespace, name }) => (namespace ? `${namespace}__${name}` : name);
const directNames = (request) => request.tools.map(fullName);
const program = (source) => ({ name: "exec", input: source });

/** In code mode, the model knows a tool once it has seen its declaration. */
function declaredNames(request) {
  const declarations = request.text.matchAll(/declare const tools: \{ (\w+)\(/g);
  return [...declarations].map(([, name]) => name);
}

function knownNames(request) {
  return [...directNames(request), ...(inCodeMode(request) ? declaredNames(request) : [])];
}

function lookUp(name, request) {
  if (!inCodeMode(request)) return { name: "tool_search", input: { query: name, limit: 3 } };
  const matches = `ALL_TOOLS.filter((tool) => tool.name.endsWith(${JSON.stringify(name)}))`;
  return program(`for (const tool of ${matches}) text(tool.description);`);
}

/** `print` is the code that shows the model a `result`, where the call goes through `exec`. */
function invoke(name, input, request, print = "text(result);") {
  const spelling = spellingOf(name, knownNames(request));
  const direct = request.tools.find((tool) => isNamed(fullName(tool), spelling));
  if (direct) return { name: direct.name, namespace: direct.namespace, input };
  return program(`const result = await tools.${spelling}(${JSON.stringify(input)});\n${print}`);
}

function runCommand(cmd, request) {
  const print = 'text("Exit code " + result.exit_code + "\\n" + result.output);';
  // Codex otherwise returns after ten seconds with the command still running.
  return invoke("exec_command", { cmd, yield_time_ms: 30_000 }, request, print);
}

function readCommand(path, lines) {
  const quoted = `'${path.replaceAll("'", "'\\''")}'`;
  if (!lines) return `cat ${quoted}`;
  return `sed -n ${lines.offset},${lines.offset + lines.limit - 1}p ${quoted}`;
}

function marked(mark, text) {
  const lines = text.replace(/\n$/, "").split("\n");
  return lines.map((line) => mark + line);
}

function applyPatch(lines, request) {
  return invoke("apply_patch", ["*** Begin Patch", ...lines, "*** End Patch"].join("\n"), request);
}

export const codexDialect = {
  callsBefore(calls, request) {
    const needed = calls.flatMap((call) =>
      call.action === "subagent" ? SUBAGENT_TOOLS.map((name) => ({ action: "tool", name })) : call,
    );
    return missingTools(needed, knownNames(request)).map((name) => lookUp(name, request));
  },
  callsAfter(calls, request) {
    if (!calls.some((call) => call.action === "subagent")) return [];
    const [, agentId] = request.lastResult.match(/"agent_id":"([^"]+)"/) ?? [];
    return [invoke("wait_agent", agentId ? { targets: [agentId] } : {}, request)];
  },
  shell: ({ command }, request) => runCommand(command, request),
  read: ({ path, lines }, request) => runCommand(readCommand(path, lines), request),
  write: ({ path, content }, request) => applyPatch([`*** Add File: ${path}`, ...marked("+", content)], request),
  edit: ({ path, before, after }, request) =>
    applyPatch([`*** Update File: ${path}`, "@@", ...marked("-", before), ...marked("+", after)], request),
  tool: ({ name, input }, request) =>
    invoke(name, input, request, "for (const part of result.content) text(part.text);"),
  subagent({ prompt }, request) {
    // The newer kind of subagent needs a name, and inherits the conversation unless told not to.
    const spawn = request.tools.find((tool) => tool.name === "spawn_agent");
    const newerFields = spawn?.parameters.properties.task_name && { task_name: "side_task", fork_turns: "none" };
    return invoke("spawn_agent", { message: prompt, ...newerFields }, request);
  },
};
