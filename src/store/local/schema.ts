export const FORMAT = 1;
/** `FRSH`, in the header field where SQLite lets a program sign its files. */
export const APPLICATION_ID = 0x46525348;

// Vectors have a table of their own so that the exact scan reads nothing else. Large pages keep each in one piece.
export const PAGE_SIZE = 16384;

export const SCHEMA = `
  CREATE TABLE chunks (
    row INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    source TEXT NOT NULL,
    path TEXT NOT NULL,
    embed_hash TEXT NOT NULL,
    lang_tags TEXT NOT NULL,
    metadata TEXT NOT NULL,
    chunk TEXT NOT NULL
  );
  CREATE INDEX chunks_by_source ON chunks (source);
  CREATE INDEX chunks_by_path ON chunks (source, path);
  CREATE INDEX chunks_by_embed_hash ON chunks (embed_hash);

  CREATE TABLE vectors (row INTEGER PRIMARY KEY, vector BLOB NOT NULL);

  CREATE VIRTUAL TABLE words USING fts5 (
    title, headings, text,
    content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
  );

  CREATE TABLE notes (
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (kind, source, key)
  ) WITHOUT ROWID;

  PRAGMA application_id = ${APPLICATION_ID};
  PRAGMA user_version = ${FORMAT};
`;
