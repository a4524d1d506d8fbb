// One interface to every real host: a scratch user, a scripted model, and sessions to talk in.
import { delimiter } from "node:path";
import { newUser, onCleanUp } from "../support/user.mjs";
import { claudeCode } from "./hosts/claude-code/driver.mjs";
import { codex } from "./hosts/codex/driver.mjs";
import { dsh } from "./hosts/dsh/driver.mjs";
import { opencode } from "./hosts/opencode/driver.mjs";
import { pi } from "./hosts/pi/driver.mjs";
import { launchersDir } from "./installation.mjs";
import { ScriptedModel } from "./model/model.mjs";
import { serveModel } from "./model/server.mjs";
import { runProgram } from "./process.mjs";

const DRIVERS = { "claude-code": claudeCode, codex, dsh, opencode, pi };

export function proxyVariables(url) {
  const proxies = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: "127.0.0.1,localhost" };
  const shouted = Object.entries(proxies).map(([name, value]) => [name.toUpperCase(), value]);
  return { ...proxies, ...Object.fromEntries(shouted), NODE_USE_ENV_PROXY: "1" };
}

class Session {
  /** The host's id for the session, once a turn has run. */
  id;
  /** The requests of the main conversation, over all turns. */
  requests = [];
  #runTurn;
  #findFile;

  constructor(runTurn, findFile) {
    this.#runTurn = runTurn;
    this.#findFile = findFile;
  }

  get file() {
    return this.#findFile(this.id);
  }

  /** Types `prompt` and lets the model follow `script`. Every turn after the first is a resume. */
  async run(prompt, script = [], options = {}) {
    if (options.compact && !this.id) throw new Error("A new session has nothing to compact.");
    const { sessionId, ...turn } = await this.#runTurn({ ...options, sessionId: this.id, prompt, script });
    this.id = sessionId;
    this.requests.push(...turn.requests);
    return turn;
  }
}

class Host {
  #driver;
  #model;
  #server;
  #settings;
  #closing = new AbortController();

  constructor({ driver, model, server, user, settings }) {
    this.#driver = driver;
    this.#model = model;
    this.#server = server;
    this.#settings = { ...settings, user, modelUrl: server.url };
    this.user = user;
    this.dataDir = driver.dataDir(user);
    this.requests = model.requests;
    this.outsideAttempts = server.outsideAttempts;
    this.env = {
      ...user.env,
      PATH: launchersDir + delimiter + user.env.PATH,
      SHELL: "/bin/bash",
      npm_config_update_notifier: "false",
      ...proxyVariables(server.url),
      ...driver.environment(this.#settings),
      ...settings.env,
    };
  }

  newSession() {
    return new Session(
      (turn) => this.#runTurn(turn),
      (id) => this.#driver.sessionFile(this.user, id),
    );
  }

  /** Runs the host's own command line, and throws if it fails. */
  cli(args, { env } = {}) {
    return this.#run(args, undefined, { ...this.env, ...env });
  }

  /** `cleanUp()` of test/support calls this. */
  async close() {
    this.#closing.abort();
    await this.#server.close();
  }

  async #run(args, converse, env = this.env) {
    const { program } = this.#driver;
    const options = { cwd: this.user.project, env, signal: this.#closing.signal, converse };
    const { status, stdout, stderr } = await runProgram(program, args, options);
    // A fault in the script, such as a failed assertion, is the cause of whatever the host did next.
    const [scriptError] = this.#server.errors.splice(0);
    if (scriptError) throw scriptError;
    if (status !== 0) throw new Error(`${program} ended with status ${status}:\n${stdout}${stderr}`);
    return { stdout, stderr };
  }

  async #runTurn(options) {
    const turn = { ...this.#settings, ...options, env: { ...this.env, ...options.env } };
    const earlierCount = this.requests.length;
    this.#model.beginTurn({ ...turn, dialect: this.#driver.dialect(this.user.project) });
    const result = await this.#driver.runTurn(turn, (args, converse) => this.#run(args, converse, turn.env));
    if (!this.#model.hasEndedTurn) {
      throw new Error(`The host stopped before the script's end:\n${result.stdout}${result.stderr}`);
    }
    const requests = this.requests.slice(earlierCount).filter((request) => request.kind === "main");
    return { ...result, requests, first: requests[0], last: requests.at(-1) };
  }
}

/**
 * Prepares a real host; test/rig/README.md lists the options. The rig's settings travel as flags and
 * variables, so the user's settings files are left to `ctxkit setup`.
 * @param {keyof typeof DRIVERS} name
 */
export async function openHost(name, { user = newUser(), files = {}, rewrite, ...options } = {}) {
  const driver = DRIVERS[name];
  const settings = { model: driver.defaultModel, permissions: "open", mcpServers: {}, args: [], ...options };
  for (const [path, content] of Object.entries(files)) user.write(path, content);
  if (typeof settings.permissions === "object") driver.writeRules(user, settings.permissions);
  const model = new ScriptedModel(driver.format, rewrite);
  const server = await serveModel(model, driver.format);
  const host = new Host({ driver, model, server, user, settings });
  onCleanUp(() => host.close());
  return host;
}
