"""The tables of stations.db."""

MIGRATIONS = [
    """
    CREATE TABLE folders (path BLOB PRIMARY KEY);

    CREATE TABLE stations (
        id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT, used_at REAL NOT NULL, position_s REAL NOT NULL DEFAULT 0
    );

    -- What was played, as it was last seen, so that the history reads the same with no cache.
    -- `id` comes from the audio and is filled in once the file has been analysed.
    CREATE TABLE tracks (
        ref INTEGER PRIMARY KEY, id INTEGER, path BLOB NOT NULL, start_s REAL NOT NULL, end_s REAL,
        title TEXT NOT NULL, artists TEXT NOT NULL, album TEXT NOT NULL, duration_s REAL
    );
    CREATE INDEX tracks_by_id ON tracks (id, path, start_s);

    CREATE TABLE plays (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        station INTEGER NOT NULL REFERENCES stations ON DELETE CASCADE,
        track INTEGER NOT NULL REFERENCES tracks,
        at REAL NOT NULL, heard_s REAL NOT NULL DEFAULT 0,
        seed INTEGER NOT NULL, played INTEGER NOT NULL, attended INTEGER NOT NULL DEFAULT 1,
        verdict TEXT CHECK (verdict IN ('accepted', 'loved', 'skipped')),
        judged INTEGER,  -- counts up with each verdict, for undo
        earlier_verdict TEXT, earlier_judged INTEGER  -- what undo returns to
    );
    CREATE INDEX plays_by_station ON plays (station, id);
    CREATE INDEX plays_by_track ON plays (track, station);
    CREATE INDEX plays_by_judgement ON plays (station, judged);
    CREATE INDEX plays_by_time ON plays (at);

    -- Each track's latest verdict in each station, kept in step with `plays`.
    CREATE TABLE standings (
        station INTEGER NOT NULL REFERENCES stations ON DELETE CASCADE, track INTEGER NOT NULL,
        verdict TEXT NOT NULL, seed INTEGER NOT NULL, PRIMARY KEY (station, track)
    ) WITHOUT ROWID;

    CREATE TABLE bans (
        id INTEGER PRIMARY KEY AUTOINCREMENT, track INTEGER REFERENCES tracks, artist TEXT,
        play INTEGER REFERENCES plays ON DELETE SET NULL,  -- undoing this play's verdict lifts the ban
        CHECK ((track IS NULL) != (artist IS NULL))
    );

    CREATE TABLE preferences (key TEXT PRIMARY KEY, value NOT NULL)
    """
]
