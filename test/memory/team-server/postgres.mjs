// A throwaway PostgreSQL on loopback. Plain JavaScript, so that the benchmark can use it too.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { needs } from "../../support/needs.mjs";
import { findPostgres } from "../../support/postgres-programs.mjs";
import { onCleanUp } from "../../support/user.mjs";

const NOBODY = 65534;
const programs = findPostgres();

export const needsPostgres = () =>
  needs(programs, "PostgreSQL with pgvector (installed, or fetched if micromamba is there)");

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function query(url, text, values) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** `settings` are for `postgres -c`. Without `fsync` a commit still outlives the server's crash, if not the machine's. */
export async function startPostgres(settings = ["fsync=off"]) {
  // PostgreSQL refuses to run as root, and nobody cannot enter a scratch home.
  const isRoot = process.getuid?.() === 0;
  const folder = mkdtempSync(join(isRoot ? "/tmp" : tmpdir(), "ctxkit-postgres-"));
  if (isRoot) chownSync(folder, NOBODY, NOBODY);
  const options = { cwd: folder, env: { LC_ALL: "C" }, ...(isRoot && { uid: NOBODY, gid: NOBODY }) };
  const port = await freePort();
  const urlOf = (database) => `postgres://ctxkit@127.0.0.1:${port}/${database}`;
  let server;
  let databases = 0;

  const cluster = {
    /** Where the tables and indexes lie, without the write-ahead log. */
    tablesFolder: join(folder, "data/base"),

    async start() {
      const all = ["listen_addresses=127.0.0.1", "unix_socket_directories=", `port=${port}`, ...settings];
      const args = ["-D", "data", ...all.flatMap((setting) => ["-c", setting])];
      server = spawn(join(programs, "postgres"), args, { ...options, stdio: "ignore" });
      while (!(await query(urlOf("postgres"), "SELECT 1").catch(() => false))) {
        if (server.exitCode !== null) throw new Error(`postgres ended with ${server.exitCode}`);
        await sleep(50);
      }
    },

    /** An immediate shutdown: no checkpoint, and recovery from the log at the next start. */
    async crash() {
      if (server?.kill("SIGQUIT")) await once(server, "exit");
    },

    /** A database as plain SQL that any client can run: no comments, no settings and no commands of psql's own. */
    dump(url) {
      const flags = ["--no-owner", "--rows-per-insert=1000", url];
      const sql = execFileSync(join(programs, "pg_dump"), flags, { ...options, encoding: "utf8" });
      return sql.replace(/^(?:--.*|SET .*|\\.*|)\n/gm, "");
    },

    /** The URL of an empty database. */
    async newDatabase() {
      const name = `test${++databases}`;
      await query(urlOf("postgres"), `CREATE DATABASE ${name}`);
      return urlOf(name);
    },
  };

  onCleanUp(async () => {
    await cluster.crash();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });
  execFileSync(
    join(programs, "initdb"),
    ["-D", "data", "-U", "ctxkit", "-A", "trust", "-E", "UTF8", "--no-sync"],
    options,
  );
  await cluster.start();
  return cluster;
}
