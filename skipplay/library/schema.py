"""The index's tables. All of it can be computed again from the music."""

PENDING, ANALYSED, FAILED = range(3)  # a file's state

MIGRATIONS = [
    """
    CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);

    -- Paths are bytes. The root is empty for the folder of a seed, which need not be in the library.
    CREATE TABLE folders (
        id INTEGER PRIMARY KEY, root BLOB NOT NULL, relative BLOB NOT NULL, path BLOB NOT NULL,
        signature BLOB,  -- of the listing last seen; NULL while the folder is away
        UNIQUE (path, root)
    );

    -- One piece of audio, wherever it lies. Slots count from 0 with no gaps: they number the distances' rows.
    CREATE TABLE tracks (slot INTEGER PRIMARY KEY, id INTEGER NOT NULL UNIQUE, seconds REAL NOT NULL);

    CREATE TABLE features (
        kind TEXT NOT NULL, track INTEGER NOT NULL, version INTEGER NOT NULL, data BLOB NOT NULL,
        UNIQUE (kind, track)
    );

    -- A place where a track lies.
    CREATE TABLE files (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
        name BLOB NOT NULL, start_s REAL NOT NULL, end_s REAL,
        stamp TEXT NOT NULL, read_stamp TEXT,  -- as last seen, and as it was when `track` was found
        turn INTEGER NOT NULL,  -- random, so that the first tracks analysed sample the library; seeds go first
        state INTEGER NOT NULL DEFAULT 0,
        loose INTEGER NOT NULL, away INTEGER NOT NULL DEFAULT 0, excluded INTEGER NOT NULL DEFAULT 0,
        track INTEGER, reason TEXT, retry_at REAL,
        cue TEXT, tags TEXT, keys BLOB,
        UNIQUE (folder, name, start_s)
    );
    CREATE INDEX files_by_state ON files (away, excluded, loose, state, turn);
    CREATE INDEX files_by_track ON files (track);

    -- Apart from `files`, so that a search reads little.
    CREATE TABLE words (file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE, text TEXT NOT NULL)
    """
]
