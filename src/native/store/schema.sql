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

-- Calls of one origin and one UTC day, as block.rs packs them.
CREATE TABLE blocks (
  key INTEGER PRIMARY KEY,
  origin INTEGER NOT NULL,
  first_at INTEGER NOT NULL,
  last_at INTEGER NOT NULL,
  calls BLOB NOT NULL
) STRICT;
CREATE INDEX blocks_by_time ON blocks (first_at);
CREATE INDEX blocks_by_origin ON blocks (origin);

-- What the prompts of a block's calls were made of, as notes.rs packs it. A block need not have a row here.
CREATE TABLE notes (block INTEGER PRIMARY KEY, notes BLOB NOT NULL) STRICT;

-- Every call that was ever stored. One with no block is forgotten, and must not come back from a transcript.
CREATE TABLE call_ids (id INTEGER PRIMARY KEY, block INTEGER) STRICT;

CREATE TABLE quota (
  agent TEXT NOT NULL,
  window_minutes INTEGER NOT NULL,
  at INTEGER NOT NULL,
  used_percent REAL NOT NULL,
  resets_at INTEGER,
  PRIMARY KEY (at, agent, window_minutes, used_percent)
) STRICT, WITHOUT ROWID;

-- Nothing from before this moment is stored again.
CREATE TABLE forgotten_before (at INTEGER PRIMARY KEY) STRICT;

-- These two only save time. A source is a digest of a transcript's path.
CREATE TABLE sources (source INTEGER PRIMARY KEY, state INTEGER NOT NULL) STRICT;
CREATE TABLE checkpoints (source INTEGER PRIMARY KEY, active_at INTEGER NOT NULL, sealed BLOB NOT NULL) STRICT;
