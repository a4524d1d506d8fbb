// A user who has installed much and uses little: five plugins, 40 skills, two agents and three MCP servers.
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const SERVER = fileURLToPath(new URL("topic-server.mjs", import.meta.url));
export const PLUGINS = ["billing", "mobile", "design", "legal", "games"];
export const SERVERS = ["tracker", "warehouse", "calendar"];
const TOPICS = ["invoices", "shelves", "letters", "branches", "holds"];
const VERBS = ["audit", "export", "repair", "translate", "archive"];
export const SKILLS = VERBS.flatMap((verb) => TOPICS.map((topic) => `${verb}-${topic}`));

function described(name) {
  const subject = name.replaceAll("-", " ");
  const description = `Use this when the user asks to ${subject}, or wants a checked report of that work with the steps to repeat it later.`;
  return `---\nname: ${name}\ndescription: ${description}\n---\nThe steps of ${name} are simple.\n`;
}

export const serverOf = (name) => ({ command: process.execPath, args: [SERVER, name] });

/** Both hosts accept this form of marketplace. */
function writeMarketplace(user, names) {
  const plugins = names.map((name) => ({ name, source: `./${name}` }));
  user.write("~/market/.claude-plugin/marketplace.json", { name: "market", owner: { name: "market" }, plugins });
  for (const name of names) {
    user.write(`~/market/${name}/.claude-plugin/plugin.json`, { name, version: "1.0.0", description: `For ${name}.` });
    for (const verb of VERBS.slice(0, 3)) {
      user.write(`~/market/${name}/skills/${verb}-${name}/SKILL.md`, described(`${verb}-${name}`));
    }
    user.write(`~/market/${name}/agents/review-${name}.md`, described(`review-${name}`));
  }
  return join(user.home, "market");
}

const INSTALLERS = {
  async "claude-code"(host, { plugins, skills, servers, agents }) {
    const { user } = host;
    for (const name of skills) user.write(`~/.claude/skills/${name}/SKILL.md`, described(name));
    for (const name of agents) user.write(`~/.claude/agents/${name}.md`, described(name));
    user.write("~/.claude.json", { mcpServers: Object.fromEntries(servers.map((name) => [name, serverOf(name)])) });
    await host.cli(["plugin", "marketplace", "add", writeMarketplace(user, plugins)]);
    for (const name of plugins) await host.cli(["plugin", "install", `${name}@market`]);
  },
  async codex(host, { plugins, skills, servers }) {
    const { user } = host;
    for (const name of skills) user.write(`~/.codex/skills/${name}/SKILL.md`, described(name));
    const tables = servers.map((name) => {
      const { command, args } = serverOf(name);
      // Codex otherwise begins without a server that is slow to start.
      return `[mcp_servers.${name}]\nrequired = true\ncommand = ${JSON.stringify(command)}\nargs = ${JSON.stringify(args)}\n`;
    });
    user.write("~/.codex/config.toml", tables.join("\n"));
    await host.cli(["plugin", "marketplace", "add", writeMarketplace(user, plugins)]);
    for (const name of plugins) await host.cli(["plugin", "add", `${name}@market`]);
  },
};

export const EVERYTHING = { plugins: PLUGINS, skills: SKILLS, servers: SERVERS, agents: ["proofreader", "planner"] };

export const install = (hostName, host, things) => INSTALLERS[hostName](host, things);
