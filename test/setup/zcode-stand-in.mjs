// ZCode cannot be run in tests. This loads a plugin by ZCode's documented rules, and throws where ZCode would
// disable a part of it or lose a reply.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect } from "vitest";
import { onCleanUp } from "../support/user.mjs";

const EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PermissionRequest",
  "PostToolUse",
  "PostToolUseFailure",
  "Stop",
];
const OPTION_TYPES = ["string", "number", "boolean", "directory", "file"];
const DECISION_FIELDS = ["permissionDecision", "permissionDecisionReason", "updatedInput"];
const MAX_REPLY_BYTES = 32_768;

const readJson = (file) => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {});

function matches(matcher = "", name) {
  if (matcher === "" || matcher === "*") return true;
  return /^[\w|]+$/.test(matcher) ? matcher.split("|").includes(name) : new RegExp(matcher).test(name);
}

function readManifest(root) {
  const files = [".zcode-plugin", ".claude-plugin", ".codex-plugin"].map((folder) => join(root, folder, "plugin.json"));
  const manifest = readJson(files.find(existsSync));
  for (const { type } of Object.values(manifest.userConfig ?? {})) expect(OPTION_TYPES).toContain(type);
  for (const event of Object.keys(manifest.hooks ?? {})) expect(EVENTS).toContain(event);
  // These load beside the manifest, so a file meant for another host would register everything twice.
  expect([".mcp.json", "hooks/hooks.json"].filter((file) => existsSync(join(root, file)))).toEqual([]);
  return manifest;
}

function readReply(event, stdout) {
  expect(Buffer.byteLength(stdout)).toBeLessThanOrEqual(MAX_REPLY_BYTES);
  const { hookEventName = event, ...fields } = JSON.parse(stdout || "{}").hookSpecificOutput ?? {};
  expect(hookEventName).toBe(event);
  const allowed = ["additionalContext", ...(event === "PreToolUse" ? DECISION_FIELDS : [])];
  expect(Object.keys(fields).filter((field) => !allowed.includes(field))).toEqual([]);
  return fields;
}

/** Loads the plugin in `root`, under the id that ZCode would give it. */
export function loadPlugin(user, root, marketplace) {
  const manifest = readManifest(root);
  const id = `${manifest.name}@${marketplace}`;
  const options = readJson(join(user.home, ".zcode/cli/config.json")).plugins?.options?.[id] ?? {};
  const places = {
    PLUGIN_ROOT: root,
    PLUGIN_DATA: join(user.home, ".zcode/cli/plugins/data", id),
    PROJECT_DIR: user.project,
  };
  const variables = Object.fromEntries(
    Object.entries(places).flatMap(([name, value]) => [`ZCODE_${name}`, `CLAUDE_${name}`].map((twin) => [twin, value])),
  );
  const expand = (text) =>
    text.replace(/\$\{(user_config\.)?(\w+)\}/g, (written, isOption, name) => {
      const value = isOption ? (options[name] ?? manifest.userConfig[name]?.default) : variables[name];
      if (value === undefined) throw new Error(`ZCode would disable the server for ${written}.`);
      return value;
    });

  async function startServer({ command, args, env }) {
    const client = new Client({ name: "zcode", version: "4" }, { versionNegotiation: { mode: "auto" } });
    const own = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, expand(value)]));
    const place = { cwd: user.home, env: { ...user.env, ...variables, ...own } };
    onCleanUp(() => client.close());
    await client.connect(new StdioClientTransport({ command: expand(command), args: args.map(expand), ...place }));
    return client;
  }

  /** The reply of the hook that matches, or undefined if none does. Hooks get no options. */
  function hook(event, sessionId, fields = {}) {
    const groups = (manifest.hooks[event] ?? []).filter(({ matcher }) =>
      matches(matcher, fields.tool_name ?? fields.source),
    );
    const [{ type, command, args, timeoutMs } = {}, ...others] = groups.flatMap(({ hooks }) => hooks);
    if (!command) return undefined;
    expect({ type, others }).toEqual({ type: "process", others: [] });
    expect(timeoutMs).toBe(10_000);
    const base = { hook_event_name: event, session_id: sessionId, cwd: user.project, permission_mode: "build" };
    const { status, stdout } = spawnSync(expand(command), args.map(expand), {
      input: `${JSON.stringify({ ...base, transcript_path: join(user.home, "stub"), turnId: "turn_1", ...fields })}\n`,
      env: { ...user.env, ...variables, ZCODE_SESSION_ID: sessionId },
      encoding: "utf8",
    });
    expect(status).toBe(0);
    return readReply(event, stdout);
  }

  /** The server starts twice: a disposable process answers the probe for the protocol's revision. */
  async function connect(sessionId) {
    const [[serverName, server]] = Object.entries(manifest.mcpServers);
    await (await startServer(server)).close();
    const client = await startServer(server);
    const context = { session_id: sessionId, trace_id: "t", workspace_path: user.project, runtime_scope: "main" };
    return {
      client,
      prefix: `mcp__plugin_${manifest.name}_${serverName}__`,
      tools: (await client.listTools()).tools,
      async call(name, input = {}) {
        const { content } = await client.callTool({
          name,
          arguments: input,
          _meta: { "com.zcode/request-context": context },
        });
        return content.map(({ text }) => text).join("\n");
      },
    };
  }

  return { manifest, hook, connect };
}
