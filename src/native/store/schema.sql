-- Version 1. Times are Unix milliseconds; a call with no time has the least integer.

CREATE TABLE sessions (
  key INTEGER PRIMARY KEY,
  agent TEXT NOT NULL,
  id TEXT NOT NULL,
  title TEXT,
  forked_from TEXT,
  -- Of its first and its latest call.
  first_at INTEGER,
  last_at INTEGER,
  UNIQUE (id, agent)
) STRICT;

-- What many calls have in common.
CREATE TABLE origins (
  key INTEGER PRIMARY KEY,
  session INTEGER NOT NULL,
  thread TEXT NOT NULL,
  kind TEXT NOT NULL,
  project TEXT,
  branch TEXT,
  model TEXT NOT NULL,
  tier TEXT NOT NULL,
  region TEXT NOT NULL,
  miss_reason TEXT
) STRICT;
CREATE INDEX origins_by_session ON origins (session, thread);

-- In the order of time, so that a period is one run of pages.
CREATE TABLE calls (
  at INTEGER NOT NULL,
  id INTEGER NOT NULL,
  origin INTEGER NOT NULL,
  input INTEGER NOT NULL,
  cache_read INTEGER NOT NULL,
  cache_write_5m INTEGER NOT NULL,
  cache_write_1h INTEGER NOT NULL,
  output INTEGER NOT NULL,
  context INTEGER NOT NULL,
  searches INTEGER NOT NULL,
  recorded_cost REAL,
  PRIMARY KEY (at, id)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX calls_by_id ON calls (id);

CREATE TABLE quota (
  agent TEXT NOT NULL,
  window_minutes INTEGER NOT NULL,
  at INTEGER NOT NULL,
  used_percent REAL NOT NULL,
  resets_at INTEGER,
  PRIMARY KEY (at, agent, window_minutes, used_percent)
) STRICT, WITHOUT ROWID;

-- What must not come back from a transcript: these calls, and everything before a moment.
CREATE TABLE forgotten_calls (id INTEGER PRIMARY KEY) STRICT;
CREATE TABLE forgotten_before (at INTEGER PRIMARY KEY) STRICT;

-- These two only save time. A source is a digest of a transcript's path.
CREATE TABLE sources (source INTEGER PRIMARY KEY, state INTEGER NOT NULL) STRICT;
CREATE TABLE checkpoints (source INTEGER PRIMARY KEY, active_at INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT;
