import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hostById } from "../../src/hosts/list.ts";
import { listServers, putBehindProxy } from "../../src/hosts/settings/servers.ts";
import { applyChanges, plannedChanges, siteOf } from "../../src/setup/changes.ts";
import { renderDiff } from "../../src/setup/diff.ts";
import { launcherOf } from "../../src/setup/launcher.ts";
import { planUndo } from "../../src/setup/undo.ts";
import { newUser } from "../support/user.mjs";
import { readText, snapshot } from "./support.mjs";

const DOCS = { command: "docs-server", args: ["--", "-v"] };
const spread = (value) => JSON.stringify({ a: 1, b: 2, c: 3, ...value }, null, 2);
const FILES = {
  "claude-code": [".claude.json", spread({ mcpServers: { docs: DOCS } })],
  codex: [
    ".codex/config.toml",
    'a = 1\nb = 2\n\n[mcp_servers.docs]\ncommand = "docs-server"\nargs = [ "--", "-v" ]\nenabled = true\n',
  ],
  zcode: [".zcode/cli/config.json", spread({ mcp: { servers: { docs: DOCS } } })],
};

async function open(host) {
  const user = newUser();
  const [path, text] = FILES[host];
  user.write(`~/${path}`, text);
  const settings = await hostById(host).settings();
  const newSite = () => siteOf({ env: user.env, home: user.dataFolder, project: { root: user.project } });
  const change = (label, edit) => {
    const site = newSite();
    edit(site, listServers(site, settings)[0]);
    applyChanges(plannedChanges(site), user.dataFolder, label);
  };
  const undo = (label) => applyChanges(planUndo(user.dataFolder, label), user.dataFolder, "undo");
  return { user, path, text, settings, newSite, change, undo, servers: () => listServers(newSite(), settings) };
}

describe("a user's own MCP servers", () => {
  test.each(Object.keys(FILES))("in %s, one is proxied, switched off, and restored exactly", async (host) => {
    const { user, settings, change, undo, servers } = await open(host);
    const before = snapshot(user);
    change("proxy", (site, server) => putBehindProxy(site, server, launcherOf(site)));
    change("hide", (site, server) => putBehindProxy(site, server, launcherOf(site), ["--hide-tool", "x"]));
    change("off", (site, { table, name }) => settings.servers.disable(site, table, name));
    expect(servers()).toMatchObject([
      { name: "docs", command: DOCS, proxyFlags: ["--hide-tool", "x"], isEnabled: false },
    ]);
    for (const label of ["off", "hide", "proxy"]) undo(label);
    expect(snapshot(user)).toEqual(before);
    expect(planUndo(user.dataFolder, "proxy")).toEqual([]);
  });

  test("an undo keeps later edits elsewhere in the file, and refuses to overwrite one in the same place", async () => {
    const { user, path, text, change, undo } = await open("codex");
    const proxy = () => change("proxy", (site, server) => putBehindProxy(site, server, launcherOf(site)));
    proxy();
    user.write(`~/${path}`, `# later\n${readText(user, path)}`);
    undo("proxy");
    expect(readText(user, path)).toBe(`# later\n${text}`);

    proxy();
    user.write(`~/${path}`, readText(user, path).replace("-v", "-w"));
    expect(() => undo("proxy")).toThrow("changed in the same place");
  });

  test("a file that changed after it was planned is not overwritten", async () => {
    const { user, path, settings, newSite } = await open("zcode");
    const site = newSite();
    putBehindProxy(site, listServers(site, settings)[0], launcherOf(site));
    const changes = plannedChanges(site);
    expect(renderDiff(changes)).toContain('-        "command": "docs-server"');
    user.write(`~/${path}`, "{}");
    expect(() => applyChanges(changes, user.dataFolder, "late")).toThrow("has changed since");
  });

  test("no path of this machine is written into a project's shared file", async () => {
    const { user, settings, newSite } = await open("claude-code");
    user.write(".mcp.json", { mcpServers: { team: DOCS } });
    const site = newSite();
    const team = listServers(site, settings).find(({ name }) => name === "team");
    expect(() => putBehindProxy(site, team, launcherOf(site))).toThrow(join(user.project, ".mcp.json"));
  });
});
