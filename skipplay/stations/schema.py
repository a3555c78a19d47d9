"""The tables of stations.db. Migration n takes format n - 1 to n."""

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
    """,
    """
    -- The stamp and the profile let a track be recognised once its id or its place is no help.
    ALTER TABLE tracks ADD stamp TEXT NOT NULL DEFAULT '';
    ALTER TABLE tracks ADD profile BLOB NOT NULL DEFAULT x'';
    ALTER TABLE tracks ADD loved_at REAL;
    UPDATE tracks SET loved_at = (SELECT max(at) FROM plays WHERE track = ref AND verdict = 'loved')
    WHERE ref IN (SELECT track FROM standings WHERE verdict = 'loved' EXCEPT SELECT track FROM bans);

    -- Every id that a recording has had. `tracks.id` is the one last seen.
    CREATE TABLE ids (id INTEGER PRIMARY KEY, track INTEGER NOT NULL REFERENCES tracks);
    CREATE INDEX ids_by_track ON ids (track);
    INSERT OR IGNORE INTO ids SELECT id, ref FROM tracks WHERE id NOT NULL;

    -- `turn` counts up as stations are tuned in, whatever the clock says. `playing` is the play to resume.
    ALTER TABLE stations ADD turn INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE stations ADD playing INTEGER;
    ALTER TABLE stations ADD deleted INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE stations ADD accepted INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE stations ADD skipped INTEGER NOT NULL DEFAULT 0;
    CREATE TEMP TABLE turns (turn INTEGER PRIMARY KEY, station INTEGER UNIQUE);
    INSERT INTO turns (station) SELECT id FROM stations ORDER BY used_at, id;
    UPDATE stations SET turn = (SELECT turn FROM turns WHERE station = stations.id),
        playing = (SELECT max(id) FROM plays WHERE station = stations.id AND played);
    DROP TABLE turns;
    CREATE INDEX stations_by_turn ON stations (turn);

    -- What the listener did, for undo. `play` is the one to return to.
    CREATE TABLE acts (id INTEGER PRIMARY KEY, what TEXT NOT NULL, play INTEGER);
    -- The values that an act replaced. `field` is a key of acts.FIELDS, and `row` is a row of its table.
    CREATE TABLE replaced (act INTEGER NOT NULL REFERENCES acts ON DELETE CASCADE, field TEXT NOT NULL, row, value);
    CREATE INDEX replaced_by_act ON replaced (act);
    INSERT INTO acts (what, play)
        SELECT CASE WHEN plays.id IN (SELECT play FROM bans) THEN 'the ban on '
               WHEN verdict = 'loved' THEN 'the love for ' ELSE 'the skip of ' END || title, plays.id
        FROM plays JOIN tracks ON ref = track JOIN stations ON stations.id = station
        WHERE judged AND verdict != 'accepted' ORDER BY turn, judged;
    INSERT INTO replaced SELECT acts.id, 'verdict', play, earlier_verdict FROM acts JOIN plays ON plays.id = play;
    INSERT INTO replaced SELECT acts.id, 'love', track, CASE WHEN verdict != 'loved' THEN at END
        FROM acts JOIN plays ON plays.id = play WHERE (verdict = 'loved') != (earlier_verdict IS 'loved');
    INSERT INTO replaced SELECT acts.id, 'lifted', bans.id, 1 FROM acts JOIN bans USING (play);

    -- A lifted ban keeps its row, so that undo can put it back.
    CREATE TABLE new_bans (
        id INTEGER PRIMARY KEY AUTOINCREMENT, track INTEGER REFERENCES tracks, artist TEXT, lifted INTEGER NOT NULL,
        CHECK ((track IS NULL) != (artist IS NULL))
    );
    INSERT INTO sqlite_sequence SELECT 'new_' || name, seq FROM sqlite_sequence WHERE name IN ('bans', 'plays');
    INSERT INTO new_bans SELECT id, track, artist, 0 FROM bans;
    DROP TABLE bans;
    ALTER TABLE new_bans RENAME TO bans;

    -- Format 1 kept no origin, and of `idle` only whether it was over 8.
    CREATE TABLE new_plays (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        station INTEGER NOT NULL REFERENCES stations, track INTEGER NOT NULL REFERENCES tracks,
        at REAL NOT NULL, heard_s REAL NOT NULL DEFAULT 0,
        seed INTEGER NOT NULL, played INTEGER NOT NULL, idle INTEGER NOT NULL DEFAULT 0,
        verdict TEXT CHECK (verdict IN ('accepted', 'loved', 'skipped')),
        origin TEXT CHECK (origin IN ('seed', 'radio', 'queue', 'album'))
    );
    INSERT INTO new_plays SELECT id, station, track, at, heard_s, seed, played, 9 * NOT attended, verdict,
        CASE WHEN id IN (SELECT min(id) FROM plays WHERE seed GROUP BY station, track) THEN 'seed' END FROM plays;
    DROP TABLE plays;
    ALTER TABLE new_plays RENAME TO plays;
    CREATE INDEX plays_by_station ON plays (station, id);
    CREATE INDEX plays_by_track ON plays (track, station);
    CREATE INDEX plays_by_time ON plays (at);

    -- Each track of each station, with its latest verdict and the play that has it. Nothing else decides that.
    CREATE VIEW latest AS
        SELECT own.station, own.track, judged.verdict, coalesce(judged.seed AND judged.verdict != 'skipped', 0) AS seed,
            judged.id AS play, own.heard_at
        FROM (
            SELECT station, track, max(CASE WHEN verdict NOT NULL THEN id END) AS play,
                max(CASE WHEN played THEN at END) AS heard_at
            FROM plays GROUP BY track, station
        ) AS own LEFT JOIN plays AS judged ON judged.id = own.play;

    -- `latest`, kept in step with `plays`, so that a long station opens as quickly as a short one.
    DROP TABLE standings;
    CREATE TABLE standings (
        station INTEGER NOT NULL, track INTEGER NOT NULL, verdict TEXT, seed INTEGER NOT NULL, play INTEGER,
        heard_at REAL, PRIMARY KEY (station, track)
    ) WITHOUT ROWID;
    CREATE INDEX anchors ON standings (station, play) WHERE seed OR verdict = 'loved';
    CREATE TRIGGER count_in AFTER INSERT ON standings WHEN new.verdict NOT NULL BEGIN
        UPDATE stations SET accepted = accepted + (new.verdict != 'skipped'),
            skipped = skipped + (new.verdict = 'skipped') WHERE id = new.station;
    END;
    CREATE TRIGGER count_out AFTER DELETE ON standings WHEN old.verdict NOT NULL BEGIN
        UPDATE stations SET accepted = accepted - (old.verdict != 'skipped'),
            skipped = skipped - (old.verdict = 'skipped') WHERE id = old.station;
    END;
    INSERT INTO standings SELECT * FROM latest
    """,
    """
    ALTER TABLE stations ADD wish TEXT NOT NULL DEFAULT '{}';  -- the fields of a Wish, as JSON

    -- The chance that the track suited its station. Without it, a verdict says nothing of the listener's taste.
    -- Earlier formats did not keep it, so their verdicts get a cautious one.
    ALTER TABLE plays ADD fit REAL;
    UPDATE plays SET fit = 0.4 WHERE verdict NOT NULL AND played AND NOT seed AND idle < 9;
    CREATE INDEX evidence ON plays (id, track, verdict, seed, fit, at) WHERE fit NOT NULL;
    CREATE INDEX loves ON tracks (loved_at) WHERE loved_at NOT NULL;

    -- A typical member that has yet to be heard is not counted as accepted.
    DROP TRIGGER count_in;
    DROP TRIGGER count_out;
    CREATE TRIGGER count_in AFTER INSERT ON standings
    WHEN new.verdict = 'skipped' OR (new.verdict NOT NULL AND (new.seed OR new.heard_at NOT NULL)) BEGIN
        UPDATE stations SET accepted = accepted + (new.verdict != 'skipped'),
            skipped = skipped + (new.verdict = 'skipped') WHERE id = new.station;
    END;
    CREATE TRIGGER count_out AFTER DELETE ON standings
    WHEN old.verdict = 'skipped' OR (old.verdict NOT NULL AND (old.seed OR old.heard_at NOT NULL)) BEGIN
        UPDATE stations SET accepted = accepted - (old.verdict != 'skipped'),
            skipped = skipped - (old.verdict = 'skipped') WHERE id = old.station;
    END;

    -- Its positions have no gaps, and may start anywhere. The columns from `id` on are as in `tracks`.
    CREATE TABLE queue (
        position INTEGER NOT NULL, reason TEXT NOT NULL, origin TEXT, follows_play INTEGER NOT NULL,
        id INTEGER, path BLOB NOT NULL, start_s REAL NOT NULL, end_s REAL,
        title TEXT NOT NULL, artists TEXT NOT NULL, album TEXT NOT NULL, duration_s REAL,
        stamp TEXT NOT NULL, profile BLOB NOT NULL
    );
    CREATE INDEX queue_in_order ON queue (position)
    """,
]
