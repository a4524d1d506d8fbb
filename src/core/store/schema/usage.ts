export const usageSchema = `
  -- Figures only, never a session's text. Rows stay after the host has deleted the record that they came from.
  CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    host TEXT NOT NULL,
    session_id TEXT NOT NULL,
    -- '' where the host recorded no folder.
    project_id TEXT NOT NULL,
    -- Names the prices behind the session's totals, so that a change of price is noticed.
    priced_with TEXT NOT NULL,
    -- Every model call, as JSON, from which the totals can be made again.
    calls TEXT NOT NULL,
    UNIQUE (host, session_id)
  );

  -- A file or database that a session was read from. The stamp is null while the session may still be running.
  CREATE TABLE records (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    path TEXT NOT NULL,
    stamp TEXT,
    cursor TEXT,
    PRIMARY KEY (session, path)
  );

  -- A call that was copied into several sessions counts in the first that was seen to hold it.
  CREATE TABLE claims (call TEXT PRIMARY KEY, session INTEGER NOT NULL) WITHOUT ROWID;

  -- A session's calls by model, branch and quarter of an hour, on which every time zone's days begin.
  CREATE TABLE totals (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    first_at INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    model TEXT NOT NULL,
    branch TEXT NOT NULL,
    -- Tokens and dollars by name, as JSON.
    amounts TEXT NOT NULL
  );
  CREATE INDEX totals_by_session ON totals (session);
`;

export const listingsSchema = `
  -- What the price catalogue last answered, as JSON, which spares loading it for a session that has only grown.
  CREATE TABLE listings (priced_with TEXT NOT NULL, answers TEXT NOT NULL);
`;
