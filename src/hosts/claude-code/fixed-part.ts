// Who owns what in Claude Code's first request, and the settings that take each out. See the README.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { asObject, asString, tryParseJson } from "../../core/base/json.ts";
import {
  type Deferral,
  type FixedPartAdapter,
  type Owner,
  ownersOfPaths,
  plainServerName,
  qualifiedOwner,
  type Share,
} from "../api/fixed-part.ts";
import { type Item, mcpServerOf } from "../api/timeline.ts";
import { COMMAND_LABEL } from "../api/timeline-builder.ts";
import type { SettingEdit } from "../settings/edits.ts";
import type { Site } from "../settings/host-settings.ts";
import { listServers, privateServers } from "../settings/servers.ts";
import { DEFERRED_TOOLS, OPTIONAL_TOOLS } from "./classify.ts";
import { disabledList, MANIFEST, pluginRoot, settings, stateFile } from "./settings.ts";

/** The host's own modes and commands start these. */
const BUILT_IN_AGENTS = ["claude", "claude-code-guide", "Explore", "general-purpose", "Plan", "statusline-setup"];
/** The parts of a plugin that work with no call, so that no session shows whether they are wanted. */
const UNSEEN_FILES = ["hooks", ".lsp.json", "output-styles", "monitors", "themes", "bin", "settings.json"];
const UNSEEN_KEYS = ["hooks", "lspServers", "outputStyles", "monitors", "themes", "channels", "experimental"];

const pluginOfServer = (server: string): string | undefined => /^plugin[_:]([^_:]+)[_:]/.exec(server)?.[1];

function serverShare(name: string, text: string): Share {
  return { kind: "server", name: name.replace(/[^\w-]/g, "_"), plugin: pluginOfServer(name), text };
}

/** An entry is `- name: description`, or the name alone. A description may run over several lines. */
function listed(kind: "skill" | "agent", text: string): Share[] {
  const entries = text.matchAll(/^- (\S+?)(: .*(?:\n(?!- \S+(?:: |$)|<\/system-reminder>).+)*)?$/gm);
  return Array.from(entries, ([entry, name = "", description]) => ({
    ...qualifiedOwner(kind, name),
    text: `${entry}\n`,
    isShortened: description === undefined,
  }));
}

function sections(text: string, heading: RegExp): { name: string; text: string }[] {
  const starts = [...text.matchAll(heading)];
  return starts.map(({ 1: name = "", index }, at) => ({ name, text: text.slice(index, starts[at + 1]?.index) }));
}

function sharesOf({ label }: Item, text: () => string): Share[] {
  switch (label) {
    case "skill_listing":
      return listed("skill", text());
    case "agent_listing_delta":
      return listed("agent", text());
    case "deferred_tools_delta":
      return (text().match(/^mcp__.+/gm) ?? []).map((line) => serverShare(mcpServerOf(line) ?? line, `${line}\n`));
    case "mcp_instructions_delta":
      // A heading inside a server's instructions has several words, or an empty line after it.
      return sections(text(), /^## ((?:claude\.ai .+|\S+))\n(?!\n)/gm).map((each) => serverShare(each.name, each.text));
    case "instructions":
      return sections(text(), /^Contents of (.+?)(?: \([^()]*\))?:$/gm).map((each) => ({
        kind: "instructions",
        ...each,
      }));
    default:
      return [];
  }
}

function usesIn({ category, label }: Item, text: () => string): Owner[] {
  if (label === COMMAND_LABEL) {
    const name = /<command-name>\/?(.+?)</.exec(text())?.[1] ?? "";
    const server = mcpServerOf(name);
    return [server ? serverShare(server, "") : qualifiedOwner("skill", name)];
  }
  if (category === "injected") return label === "skill" ? ownersOfPaths(text().split("\n", 1)[0] ?? "") : [];
  const field = (key: string): string => asString(asObject(tryParseJson(text()))[key]) ?? "";
  if (label === "Skill") return [qualifiedOwner("skill", field("skill").replace(/^\//, ""))];
  if (label === "Agent" || label === "Task") return [qualifiedOwner("agent", field("subagent_type"))];
  return label.includes("McpResource") ? [serverShare(field("server"), "")] : ownersOfPaths(text());
}

const userFile = (site: Site): string => join(settings.folder(site), "settings.json");
const projectFile = (site: Site, name: string): string => join(site.projectRoot, ".claude", name);

function worksUnseen(site: Site, id: string): boolean {
  const root = pluginRoot(site, id);
  const manifest = site.draft.open(join(root, MANIFEST));
  return (
    // With no manifest of its own, a plugin's parts are declared in its marketplace.
    !existsSync(manifest.file) ||
    UNSEEN_FILES.some((name) => existsSync(join(root, name))) ||
    UNSEEN_KEYS.some((key) => manifest.get([key]) !== undefined)
  );
}

function pluginEdits(site: Site, name: string, file: string): SettingEdit[] {
  // An underscore would hide which plugin a called server belongs to.
  if (name.includes("_")) return [];
  const local = projectFile(site, "settings.local.json");
  return [userFile(site), projectFile(site, "settings.json"), local].flatMap((source) =>
    Object.keys(asObject(site.draft.open(source).get(["enabledPlugins"])))
      .filter((id) => id.startsWith(`${name}@`) && !worksUnseen(site, id))
      // A project's settings outrank the user's.
      .map((id) => ({ file: source === userFile(site) ? file : local, path: ["enabledPlugins", id], value: false })),
  );
}

/** The names by which `/mcp` knows a server, from the one in its tools' names. */
function configuredNames(site: Site, server: string): string[] {
  if (pluginOfServer(server)) return [server.replace(/^plugin_([^_]+)_/, "plugin:$1:")];
  const names = listServers(site, settings).map(({ name }) => name);
  return names.filter((name) => plainServerName(name) === plainServerName(server));
}

const switchOff: FixedPartAdapter["switchOff"] = (site, { kind, name, plugin }, scope) => {
  const file = scope === "project" ? projectFile(site, "settings.local.json") : userFile(site);
  const deny = (rule: string): SettingEdit[] => [{ file, path: ["permissions", "deny"], item: rule }];
  switch (kind) {
    case "plugin":
      return pluginEdits(site, name, file);
    case "skill": {
      const path = ["skillOverrides", name];
      // The host ignores an override of a plugin's skill.
      return plugin || site.draft.open(file).get(path) === "off" ? [] : [{ file, path, value: "user-invocable-only" }];
    }
    case "agent":
      return BUILT_IN_AGENTS.includes(name) ? [] : deny(`Agent(${name})`);
    case "tool":
      return OPTIONAL_TOOLS.includes(name) ? deny(name) : [];
    case "server":
      return configuredNames(site, name).map((item) => ({ file: stateFile(site), path: disabledList(site), item }));
    default:
      return [];
  }
};

/** The variables that the host runs with. Those in its settings outrank the shell's. */
function variablesOf(site: Site): Record<string, unknown> {
  return { ...site.env, ...asObject(site.draft.open(userFile(site)).get(["env"])) };
}

/** A gateway or a cloud may refuse tool search, which is the usual reason for having it off. */
const OTHER_PROVIDER = /^(?:ANTHROPIC_BASE_URL|CLAUDE_CODE_USE_(?:BEDROCK|VERTEX|FOUNDRY|MANTLE))$/;

const deferral: Deferral = {
  searchTool: "ToolSearch",
  searchTokens: 400,
  builtInTools: DEFERRED_TOOLS,
  // `false`, unlike no value, also overrules a server that asks for its tools to be loaded.
  deferServer: (site, server) =>
    privateServers(site, settings)
      .filter(({ name }) => plainServerName(name) === plainServerName(server))
      .map(({ name, table }) => ({ file: table.file, path: [...table.path, name, "alwaysLoad"], value: false })),
  switchSearchOn(site) {
    const variables = variablesOf(site);
    const isElsewhere = Object.keys(variables).some((name) => OTHER_PROVIDER.test(name) && variables[name]);
    if (!variables.ENABLE_TOOL_SEARCH || variables.CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS || isElsewhere) return [];
    return [{ file: userFile(site), path: ["env", "ENABLE_TOOL_SEARCH"], value: "true" }];
  },
};

export const fixedPart: FixedPartAdapter = {
  sharesOf,
  usesIn,
  pluginOfServer,
  switchOff,
  deferral,
  setCacheLifetime(site, lifetime) {
    const variables = variablesOf(site);
    // A variable outranks the setting.
    if (variables.CLAUDE_CODE_PROMPT_CACHE_TTL || variables.FORCE_PROMPT_CACHING_5M) return [];
    return [{ file: userFile(site), path: ["promptCacheTtl"], value: lifetime === "long" ? "1h" : "5m" }];
  },
};
