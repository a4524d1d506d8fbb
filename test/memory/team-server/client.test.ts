import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { repositoryName } from "../../../src/core/workspace/repository.ts";
import { Workspace } from "../../../src/core/workspace/workspace.ts";
import { openMemory, scopeSelectorOf } from "../../../src/memory/open.ts";
import { GOAL, workedSession } from "../../fold/continuity/support.ts";
import { serveLocally } from "../../support/local-server.ts";
import { connectMcp } from "../../support/mcp.mjs";
import { newUser } from "../../support/user.mjs";
import { workspaceOf } from "../../support/workspace.ts";
import { newOperator, stop } from "./support.mjs";

const operator = newOperator();
let server;
let ann;
let bo;

const say = (user, session_id, prompt) => user.hook("UserPromptSubmit", { session_id, prompt }).additionalContext ?? "";
const setOrigin = (user, url) =>
  execFileSync("git", ["config", "remote.origin.url", url], { cwd: user.project, env: user.env });
const found = (user, words) => user.out(["memory", "recall", "--budget", "8000", words]);

function teammate(name, origin, ...rights) {
  const user = newUser({ config: { server: { timeoutMs: 7000 } } });
  user.token = operator.tokens("create", name, ...rights);
  setOrigin(user, origin);
  user.out(["setup", "claude-code", "--yes", "--server-url", server.url], { env: { CTXKIT_TOKEN: user.token } });
  return user;
}

beforeAll(async () => {
  server = await operator.serve();
  ann = teammate("ann", "git@git.example.com:Acme/shop.git", "--admin");
  bo = teammate("bo", "https://bo:hunter2@git.example.com/acme/shop");
});

test("teammates' clones share memories, and raw prompts only once the scope says so", () => {
  say(ann, "a", "这个项目做一点提交一次。");
  say(ann, "a", "Why does the quokka exporter crash?");
  ann.hook("Stop", { session_id: "a" });
  expect(bo.json(["scope", "list"], { cwd: bo.home }).map(({ id }) => id)).toEqual(["default:bo"]);
  ann.out(["scope", "share"]);
  expect(say(bo, "b", "这个项目多久提交一次？")).toContain("做一点提交一次");
  expect(bo.json(["memory", "list"])).toMatchObject([{ author: "ann" }]);
  expect(bo.run(["scope", "prompts", "shared"]).stderr).toContain("--admin");
  expect(found(bo, "quokka")).not.toContain("exporter");
  ann.out(["scope", "prompts", "shared"]);
  expect(found(bo, "quokka")).toContain("exporter");
  expect(bo.json(["scope", "list"])).toMatchObject([
    { id: "default:bo" },
    { bindings: ["repository:git.example.com/acme/shop"] },
  ]);
});

test("a change that names a version which a teammate has since replaced is refused, and loses nothing", async () => {
  const { id } = ann.json(["memory", "add", "The canary runs for one hour."]).memory;
  bo.out(["memory", "add", "The canary runs for two hours.", "--replaces", id]);
  const workspace = workspaceOf(ann);
  const memory = openMemory(workspace);
  const stale = { place: scopeSelectorOf(workspace), expectedVersion: 1 };
  for (const change of [
    () => memory.remember({ ...stale, text: "No canary.", origin: "user", replaces: id }),
    () => memory.retire({ ...stale, id }),
    () => memory.review({ ...stale, id, verdict: "confirm" }),
  ]) {
    await expect(change()).rejects.toMatchObject({ code: "VERSION_CONFLICT" });
  }
  expect(bo.json(["memory", "show", id]).history).toHaveLength(2);
  await expect(memory.retire({ ...stale, id, expectedVersion: 2 })).resolves.toEqual({ id });
  await memory.forget({ place: stale.place, id });
});

test("only an admin can point a repository at a scope that shows its prompts", () => {
  const [{ id }] = ann.json(["scope", "list"]);
  expect(bo.run(["scope", "bind", id])).toMatchObject({ status: 1, stderr: expect.stringContaining("--admin") });
  expect(ann.run(["scope", "bind", id]).status).toBe(0);
});

test("a teammate continues a handoff, and their own budget holds at a session's start", async () => {
  const [annsTools, bosTools] = await Promise.all([connectMcp(ann), connectMcp(bo)]);
  const { text } = await annsTools.call("handoff_current_work", { objective: "Move billing to Falcon" });
  await annsTools.call("commit_handoff", { draft_id: /draft_id "(\w+)"/.exec(text)[1] });
  expect((await bosTools.call("continue_handoff")).text).toContain("Move billing to Falcon");
  const start = (session_id) => bo.hook("SessionStart", { session_id, source: "startup" }).additionalContext ?? "";
  expect(start("d")).toContain("Falcon");
  bo.write(".ctxkit/config.json", { memory: { startBytes: 0 } });
  expect(start("e")).not.toContain("Falcon");
});

test("a repository cannot be bound to a scope that teammates cannot open", async () => {
  const { status } = await server.send(ann.token, "/api/v1/bindScope", { key: "repository:a/b", scopeId: "personal" });
  expect(status).toBe(422);
});

test("side projects and home folders are their owner's alone, and a shared project can be closed again", async () => {
  const ask = async ({ token }, operation, request) => (await server.send(token, `/api/v1/${operation}`, request)).body;
  const at = (key) => ({ workspace: { keys: [key], title: "side" } });
  const repository = at("repository:git.example.com/ann/side");
  const texts = async (who, place) => (await ask(who, "listMemories", { place })).map(({ text }) => text);
  for (const place of [{}, at("workspace:/home/ann/side"), repository]) {
    const { scopeId } = (await ask(ann, "remember", { place, text: "Echidna.", origin: "user" })).memory;
    expect(await texts(bo, place)).toEqual([]);
    expect(await ask(bo, "listMemories", { place: { scopeId } })).toMatchObject({ error: { code: "scope_not_found" } });
    expect((await ask(bo, "listScopes")).map(({ id }) => id)).not.toContain(scopeId);
  }
  const { id } = await ask(ann, "shareScope", { place: repository, shared: true });
  expect((await ask(bo, "shareScope", { place: repository, shared: true })).error.message).toContain(id);
  await ask(bo, "bindScope", { key: repository.workspace.keys[0], scopeId: id });
  expect(await texts(bo, repository)).toEqual(["Echidna."]);
  expect((await ask(bo, "shareScope", { place: repository, shared: false })).error.code).toBe("forbidden");
  await ask(ann, "shareScope", { place: repository, shared: false });
  expect([await texts(ann, repository), await texts(bo, repository)]).toEqual([["Echidna."], []]);
});

test("the same folder on two machines is two scopes", async () => {
  const place = { workspace: { keys: ["workspace:/home/dev/app"], title: "app" } };
  const [first, second] = await Promise.all(
    [ann, bo].map(({ token }) => server.send(token, "/api/v1/resolveScope", { place })),
  );
  expect(first.body.id).not.toBe(second.body.id);
});

test("the token is in no settings file", () => {
  const files = [".ctxkit/config.json", ".claude/settings.json", ".claude.json"].map((file) =>
    readFileSync(join(ann.home, file), "utf8"),
  );
  expect([ann.out(["config", "show", "--json"]), ...files].join()).not.toContain(ann.token);
});

test("while the server is down hooks fail open, and their prompts arrive once, in order", async () => {
  await stop(server);
  expect([say(ann, "c", "wombat one"), say(ann, "c", "wombat two")]).toEqual(["", ""]);
  expect(ann.run(["memory", "list"])).toMatchObject({ status: 1, stderr: expect.stringContaining("did not answer") });
  server = await operator.serve(new URL(server.url).port);
  say(ann, "c", "wombat three");
  ann.out(["memory", "flush"]);
  expect(ann.out(["memory", "export"]).match(/wombat \w+/g)).toEqual(["wombat one", "wombat two", "wombat three"]);
});

test("a server that never answers costs a hook its timeout, and the prompt is kept", async () => {
  const silent = await serveLocally(() => undefined);
  const user = newUser({ config: { server: { url: silent.url, timeoutMs: 200 } } });
  const options = { env: { CTXKIT_TOKEN: "any" } };
  const input = JSON.stringify(user.hookEvent("UserPromptSubmit", { prompt: "hello there" }));
  expect(user.run(["hook", "claude-code"], { input, ...options })).toMatchObject({ status: 0, stdout: "" });
  await silent.stop();
  expect(user.run(["doctor"], { env: { CTXKIT_TOKEN: "another" } }).stdout).not.toContain("wait to be sent");
  expect(user.run(["doctor"], options).stdout).toContain("prompts that wait to be sent: 1");
});

test("doctor reports a prompt that a full outbox had no room for", async () => {
  const silent = await serveLocally(() => undefined);
  const user = newUser({ config: { server: { url: silent.url, timeoutMs: 200 } } });
  const options = { env: { CTXKIT_TOKEN: "any" } };
  user.hook("UserPromptSubmit", { prompt: "the first" }, options);
  const name = readdirSync(user.dataFolder, { recursive: true }).find((path) => /outbox.*\.json$/.test(path));
  const first = join(user.dataFolder, name);
  for (let copy = 1; copy < 10_000; copy++) writeFileSync(`${first}-${copy}.json`, "");
  user.hook("UserPromptSubmit", { prompt: "one too many" }, options);
  await silent.stop();
  const { stdout } = user.run(["doctor"], options);
  expect(stdout).toContain("prompts that wait to be sent: 10000");
  expect(stdout).toContain("a prompt was not stored");
});

test("a refused prompt is kept and reported, holds up no other, and arrives once its scope exists", () => {
  const inScope = (CTXKIT_SCOPE) => ({ env: { CTXKIT_SCOPE } });
  const misfile = (prompt) => bo.hook("UserPromptSubmit", { session_id: "r", prompt }, inScope("later"));
  expect(misfile("numbat one").systemMessage).toMatch(/refused.*later.*ctxkit memory flush/s);
  expect(misfile("numbat two")).toEqual({});
  say(bo, "r", "numbat three");
  expect(bo.out(["memory", "sources"]).match(/numbat \w+/g)).toEqual(["numbat three"]);
  expect(bo.run(["doctor"]).stdout).toMatch(/prompts that wait to be sent: 2\. .*refusal: .*later/);
  const { stderr } = bo.run(["memory", "flush"]);
  expect(stderr).toMatch(/refused: 2\n.*later/);

  const folder = /kept in (.+)/.exec(stderr)[1];
  const file = join(folder, readdirSync(folder)[0]);
  expect(bo.json(["memory", "import", "--local", file])).toMatchObject({ sources: 1 });
  bo.out(["scope", "bind", "later", "--create", "--session", "other"]);
  expect(bo.run(["memory", "flush"])).toMatchObject({ status: 0, stderr: "" });
  expect(bo.out(["memory", "sources"], inScope("later")).match(/numbat \w+/g)).toEqual(["numbat one", "numbat two"]);
});

test("forgetting takes the words out of a fresh start that the server holds", () => {
  const [cy, prompt] = [teammate("cy", "git@git.example.com:acme/zoo.git"), "The keeper's gate opens with bilby."];
  const session = workedSession(cy, { time: Date.now() - 3_600_000 });
  session.prompt(prompt);
  say(cy, session.sessionId, prompt);
  cy.out(["fresh"]);
  expect(cy.out(["handoff", "show"])).toContain("bilby");
  cy.out(["memory", "forget", "s1"]);
  expect(cy.out(["memory", "export"])).not.toContain("bilby");
  expect(cy.out(["handoff", "show"])).toContain(GOAL);
});

test("a prompt that a proxy finds too large is set aside", async () => {
  const proxy = await serveLocally((_, response) => response.writeHead(413).end("<h1>Too large</h1>"));
  const user = newUser({ config: { server: { url: proxy.url } } });
  const workspace = new Workspace({ env: { ...user.env, CTXKIT_TOKEN: "any" }, cwd: user.project });
  const capture = openMemory(workspace).capture({ place: {}, sources: [{ key: "k", text: "large" }] });
  await expect(capture).rejects.toMatchObject({ code: "CAPTURE_REFUSED" });
  await proxy.stop();
  expect(user.run(["memory", "status"], { env: workspace.env }).stderr).toMatch(/refused: 1\n.*proxy/);
});

test("export and import move a scope either way", () => {
  const exported = ann.out(["memory", "export"]);
  expect(ann.json(["memory", "import", "--local", "-"], { input: exported })).toMatchObject({ memories: 1 });
  const local = ann.out(["memory", "export", "--local"]);
  expect(ann.json(["memory", "import", "-", "--scope", "default"], { input: local })).toMatchObject({
    memories: 1,
    skipped: 0,
  });
});

test("setup refuses plain HTTP off loopback and a wrong token, and a project cannot name a server", () => {
  const user = newUser();
  const setup = (...flags) => user.run(["setup", "claude-code", "--yes", ...flags], { env: { CTXKIT_TOKEN: "wrong" } });
  // A dry run sends nothing.
  const plain = ["--dry-run", "--server-url", "http://memory.invalid"];
  expect(setup(...plain)).toMatchObject({ status: 2, stderr: expect.stringContaining("--allow-insecure-http") });
  expect(setup(...plain, "--allow-insecure-http").status).toBe(0);
  expect(setup("--server-url", server.url)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("unknown or revoked"),
  });
  user.write(".ctxkit/config.json", { server: { url: server.url } });
  expect(user.json(["config", "show"]).server.url).toBe("");
});

test.each([
  ["ssh://git@Git.Example.com:2222/acme/shop.git/", "git.example.com/acme/shop"],
  ["https://bo:p@ss@git.example.com:8443/acme/shop.git?key=1", "git.example.com/acme/shop"],
  ["git.example.com:/acme/shop", "git.example.com/acme/shop"],
  ["C:\\work\\shop", undefined],
  ["file:///srv/shop.git", undefined],
  ["../shop", undefined],
])("the origin %s names the repository %s", (url, name) => {
  const user = newUser();
  setOrigin(user, url);
  expect(repositoryName(user.project)).toBe(name);
});
