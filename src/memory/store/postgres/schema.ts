import { CtxkitError, codeOf } from "../../../core/base/errors.ts";
import { tr } from "../../../core/base/language.ts";
import type { Postgres, Sql } from "./database.ts";

/** The advisory lock under which replicas take turns to change the schema: "ctxk" in ASCII. */
const SCHEMA_LOCK = 0x6374786b;

/** Byte order, as in SQLite. It is also the fastest, and no upgrade of the system's locales can change it. */
const KEY = 'text COLLATE "C"';

/**
 * Every key starts with the scope, so each table can be partitioned by it; bindings are how a scope is found.
 * Full text is a table of postings, not a tsvector: the terms are ours, and a term's newest matches are one index range.
 * Vectors are plain arrays, so pgvector can be installed or removed with no migration.
 */
export const MEMORY_MIGRATIONS = [
  `
CREATE TABLE ctxkit.scopes (
  id ${KEY} PRIMARY KEY,
  title text NOT NULL,
  created_at text NOT NULL,
  shares_sources boolean NOT NULL DEFAULT false,
  last_source integer NOT NULL DEFAULT 0,
  last_memory integer NOT NULL DEFAULT 0
);
CREATE TABLE ctxkit.bindings (key ${KEY} PRIMARY KEY, scope_id ${KEY} NOT NULL);
CREATE INDEX ON ctxkit.bindings (scope_id);

CREATE TABLE ctxkit.sources (
  scope_id ${KEY} NOT NULL,
  position integer NOT NULL,
  key ${KEY} NOT NULL,
  session ${KEY},
  turn integer NOT NULL,
  time ${KEY} NOT NULL,
  author text NOT NULL,
  speaker text,
  host text,
  branch text,
  outdated boolean NOT NULL,
  terms text NOT NULL,
  text text NOT NULL,
  PRIMARY KEY (scope_id, position),
  UNIQUE (scope_id, key)
);
CREATE INDEX ON ctxkit.sources (scope_id, session, turn) WHERE session IS NOT NULL;
CREATE INDEX ON ctxkit.sources (scope_id, time);

CREATE TABLE ctxkit.memories (
  scope_id ${KEY} NOT NULL,
  position integer NOT NULL,
  id ${KEY} NOT NULL,
  version integer NOT NULL,
  active boolean NOT NULL,
  terms text NOT NULL,
  text text NOT NULL,
  PRIMARY KEY (scope_id, position),
  UNIQUE (scope_id, id)
);
CREATE TABLE ctxkit.memory_versions (
  scope_id ${KEY} NOT NULL,
  id ${KEY} NOT NULL,
  version integer NOT NULL,
  record text NOT NULL,
  PRIMARY KEY (scope_id, id, version)
);

CREATE TABLE ctxkit.postings (
  scope_id ${KEY} NOT NULL,
  kind ${KEY} NOT NULL,
  term ${KEY} NOT NULL,
  position integer NOT NULL,
  PRIMARY KEY (scope_id, kind, term, position)
);
CREATE TABLE ctxkit.vectors (
  scope_id ${KEY} NOT NULL,
  kind ${KEY} NOT NULL,
  position integer NOT NULL,
  model text NOT NULL,
  embedding real[] NOT NULL,
  PRIMARY KEY (scope_id, kind, position)
);

CREATE TABLE ctxkit.jobs (
  scope_id ${KEY} NOT NULL,
  name ${KEY} NOT NULL,
  cursor integer NOT NULL DEFAULT 0,
  failures integer NOT NULL DEFAULT 0,
  due_at text,
  last_error text,
  holder text,
  leased_until ${KEY},
  PRIMARY KEY (scope_id, name)
);

CREATE TABLE ctxkit.handoffs (
  scope_id ${KEY} NOT NULL,
  draft_id ${KEY} NOT NULL,
  line ${KEY} NOT NULL,
  version integer,
  time ${KEY} NOT NULL,
  written bigserial,
  record text NOT NULL,
  PRIMARY KEY (scope_id, draft_id),
  UNIQUE (scope_id, line, version)
);`,
  // As `scopeOwnersSchema` does for SQLite.
  `
ALTER TABLE ctxkit.scopes ADD COLUMN owner text;
ALTER TABLE ctxkit.scopes ADD COLUMN is_shared boolean NOT NULL DEFAULT false;

UPDATE ctxkit.scopes SET owner = (
  SELECT min(author) FROM (
    SELECT author FROM ctxkit.sources WHERE scope_id = scopes.id
    UNION SELECT record::json->>'author' FROM ctxkit.memory_versions WHERE scope_id = scopes.id
    UNION SELECT record::json->>'author' FROM ctxkit.handoffs WHERE scope_id = scopes.id
  ) AS authors HAVING count(*) = 1
) WHERE id = 'default' OR (id <> title AND title <> 'personal');
UPDATE ctxkit.bindings SET key = (SELECT owner FROM ctxkit.scopes WHERE id = scope_id) || '@workspace:' || key
WHERE (key LIKE 'repository:%' OR key LIKE 'plugin:%:workspace:%')
  AND scope_id IN (SELECT id FROM ctxkit.scopes WHERE owner IS NOT NULL);
`,
  // The planner's statistics hold sample values, which would outlive a forget. Restating a type drops those it has.
  `
ALTER TABLE ctxkit.sources ALTER text TYPE text, ALTER text SET STATISTICS 0, ALTER terms TYPE text, ALTER terms SET STATISTICS 0;
ALTER TABLE ctxkit.memories ALTER text TYPE text, ALTER text SET STATISTICS 0, ALTER terms TYPE text, ALTER terms SET STATISTICS 0;
ALTER TABLE ctxkit.memory_versions ALTER record TYPE text, ALTER record SET STATISTICS 0;
ALTER TABLE ctxkit.handoffs ALTER record TYPE text, ALTER record SET STATISTICS 0;
`,
];

function changeSchema<Result>(database: Postgres, work: (sql: Sql) => Promise<Result>): Promise<Result> {
  return database.atomically(async (sql) => {
    await sql("SELECT pg_advisory_xact_lock($1)", SCHEMA_LOCK);
    return work(sql);
  });
}

async function versionOf(sql: Sql, part: string): Promise<number> {
  if ((await sql("SELECT 1 FROM pg_tables WHERE schemaname = 'ctxkit' AND tablename = 'versions'")).length === 0) {
    await sql("CREATE SCHEMA IF NOT EXISTS ctxkit");
    await sql("CREATE TABLE ctxkit.versions (part text PRIMARY KEY, version integer NOT NULL)");
  }
  return (await sql<{ version: number }>("SELECT version FROM ctxkit.versions WHERE part = $1", part))[0]?.version ?? 0;
}

/** Runs the scripts that this part of the schema has not had yet, all or none. The list is append only. */
export function migrate(database: Postgres, part: string, scripts: readonly string[]): Promise<void> {
  return changeSchema(database, async (sql) => {
    const version = await versionOf(sql, part);
    if (version > scripts.length) {
      throw new CtxkitError(
        "STORE_TOO_NEW",
        tr(
          `The database has format ${version}, and this ctxkit reads up to ${scripts.length}. It was left untouched.`,
          `数据库的格式版本为 ${version}，当前 ctxkit 最高支持 ${scripts.length}。数据库未被改动。`,
        ),
        tr("Upgrade ctxkit.", "请升级 ctxkit。"),
      );
    }
    for (const script of scripts.slice(version)) await sql(script);
    await sql(
      "INSERT INTO ctxkit.versions VALUES ($1, $2) ON CONFLICT (part) DO UPDATE SET version = excluded.version",
      part,
      scripts.length,
    );
  });
}

/** Enables pgvector. Returns false when it is not installed, or this role may not create it. */
export async function enablePgvector(database: Postgres): Promise<boolean> {
  try {
    await changeSchema(database, (sql) => sql("CREATE EXTENSION IF NOT EXISTS vector; SELECT '[1]'::vector"));
    return true;
  } catch (error) {
    if (codeOf(error) === "STORE_UNAVAILABLE") throw error;
    return false;
  }
}
