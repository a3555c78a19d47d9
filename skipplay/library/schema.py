"""The index's tables. All of it can be computed again from the music."""

# A file's state. A failed one cannot be read at all. A lacking one plays, but its track has a gap among the features
# that are wanted now. An arriving one is still being written.
PENDING, ANALYSED, FAILED, LACKING, ARRIVING = range(5)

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
    """,
    """
    -- The id that release 0.1.0 gives the track. A track that it analysed keeps that one as its `id`.
    ALTER TABLE tracks ADD former_id INTEGER;
    CREATE INDEX tracks_by_former_id ON tracks (former_id);

    -- How many tracks the index had when the file was last found to be gone.
    ALTER TABLE files ADD tracks_then INTEGER NOT NULL DEFAULT 0;

    -- Features that could not be computed. The track sits out under the measures that need them, and no others.
    CREATE TABLE gaps (
        kind TEXT NOT NULL, track INTEGER NOT NULL, reason TEXT NOT NULL, retry_at REAL, PRIMARY KEY (track, kind)
    );
    UPDATE files SET state = 0 WHERE state = 2 AND track NOT NULL
    """,
    """
    -- When the file was first seen. For one that was there at its library folder's first scan, when it was changed.
    ALTER TABLE files ADD added INTEGER NOT NULL DEFAULT 0;
    UPDATE files SET added = CAST(substr(stamp, instr(stamp, ' ') + 1) AS INTEGER) / 1000000000;
    CREATE TABLE scanned (root BLOB PRIMARY KEY);
    INSERT INTO scanned SELECT DISTINCT root FROM folders;

    -- Its tags were read by earlier rules, and are read again. So are the CUE sheets.
    ALTER TABLE files ADD outdated INTEGER NOT NULL DEFAULT 0;
    CREATE INDEX outdated_files ON files (id) WHERE outdated;
    UPDATE files SET outdated = 1 WHERE track NOT NULL;
    UPDATE folders SET signature = x'' WHERE signature NOT NULL AND id IN (SELECT folder FROM files WHERE cue NOT NULL);

    -- What queries read, as words.py and terms.py write it. While `unsearchable` is set, the indexer has yet to.
    DELETE FROM words;
    CREATE VIRTUAL TABLE trigrams USING fts5 (
        text, content = words, content_rowid = file, tokenize = 'trigram case_sensitive 1', detail = none,
        columnsize = 0
    );
    CREATE TRIGGER words_out AFTER DELETE ON words BEGIN
        INSERT INTO trigrams (trigrams, rowid, text) VALUES ('delete', old.file, old.text);
    END;
    CREATE TABLE terms (
        field TEXT NOT NULL, value NOT NULL, file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE,
        PRIMARY KEY (field, value, file)
    ) WITHOUT ROWID;
    CREATE INDEX terms_by_file ON terms (file);
    INSERT INTO meta SELECT 'unsearchable', 'true' FROM files LIMIT 1;
    DELETE FROM meta WHERE key = 'heard_all_of'  -- so that the slow stage publishes the network's tags
    """,
    """
    -- Audio that the scan leaves alone. An empty name is the folder itself.
    CREATE TABLE passed_over (
        folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE, name BLOB NOT NULL, reason TEXT NOT NULL,
        PRIMARY KEY (folder, name)
    ) WITHOUT ROWID;

    -- The parts of a file with a CUE sheet inside, which a worker finds, since the scan opens no audio.
    CREATE TABLE embedded (
        folder INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE, name BLOB NOT NULL, stamp TEXT NOT NULL,
        parts TEXT NOT NULL, PRIMARY KEY (folder, name)
    );

    -- Tags, sheets and files that failed are all read again.
    UPDATE files SET outdated = 1 WHERE track NOT NULL;
    UPDATE files SET retry_at = 0 WHERE state = 2 AND CAST(name AS TEXT) NOT LIKE '%.cue';
    UPDATE folders SET signature = x'' WHERE signature NOT NULL
    """,
]
