import shutil
import sqlite3
from contextlib import closing

import pytest


def stored_verdicts(file):
    with closing(sqlite3.connect(file)) as db:
        return [verdict for (verdict,) in db.execute("SELECT verdict FROM plays ORDER BY id")]


def test_after_quit_the_one_file_is_whole(playing):
    for command in ("next", "skip", "quit"):
        playing.do(command)
    assert stored_verdicts(shutil.copy(playing.path / "state/stations.db", playing.path)) == [
        "accepted",
        "skipped",
        None,
    ]


def test_a_copy_of_the_state_folder_can_be_put_back_after_a_later_quit(playing):
    playing.do("quit")
    shutil.copytree(playing.path / "state", playing.path / "copy")
    playing.start()
    for command in ("next", "skip", "skip", "quit"):
        playing.do(command)
    shutil.copytree(playing.path / "copy", playing.path / "state", dirs_exist_ok=True)
    assert [play["verdict"] for play in playing.json("history")["plays"]] == ["accepted"]


def test_a_restore_while_playing_sets_the_present_store_aside(playing):
    before = playing.do("next")
    playing.out("backup", "b.db", cwd=playing.path)
    playing.do("ban")
    aside = playing.out("restore", "b.db", cwd=playing.path).split()[-1]
    status = playing.settled()
    assert (status["state"], status["track"]["id"], status["skipped"]) == ("playing", before["track"]["id"], 0)
    assert playing.ask("bans")["bans"] == []
    assert stored_verdicts(aside) == ["accepted", "skipped", None]
    assert playing.do("skip")["skipped"] == 1


@pytest.mark.parametrize("damage", [b"", b"junk" * 999])
def test_a_damaged_or_emptied_store_is_refused_and_a_restore_mends_it(playing, damage):
    playing.out("backup", playing.path / "b.db")
    playing.do("quit")
    (playing.path / "state/stations.db").write_bytes(damage)
    assert "skipplay restore" in playing.error("start")
    assert "left untouched" in playing.error("backup", playing.path / "b.db")
    playing.out("restore", playing.path / "b.db")
    assert playing.start()["accepted"] == 1
    assert [file.read_bytes() for file in playing.path.glob("state/stations.before-*.db")] == [damage]


def test_neither_command_harms_a_file(home, tracks):
    notes, cut = home.path / "notes.txt", home.path / "cut.db"
    notes.write_text("mine")
    assert "not a backup" in home.error("backup", notes)
    assert "the store itself" in home.error("backup", home.path / "state/stations.db")
    home.out("backup", cut)
    home.out("backup", cut)
    cut.write_bytes(cut.read_bytes()[:-40000])
    for file in (notes, cut, home.path / "gone.db", home.path / "cache/5x6/index.db"):
        assert str(file) in home.error("restore", file)
    assert (notes.read_text(), list(home.path.glob("state/*before*"))) == ("mine", [])


def test_an_empty_store_never_replaces_a_backup(playing):
    playing.do("quit")
    playing.out("backup", playing.path / "b.db")
    (playing.path / "state/stations.db").unlink()
    assert "there is no" in playing.error("backup", playing.path / "b.db")
    playing.out("history")
    assert "the store is empty" in playing.error("backup", playing.path / "b.db")
    assert stored_verdicts(playing.path / "b.db") == ["accepted"]


def test_a_backup_that_is_copied_over_the_store_in_use_stays_whole(playing):
    store = playing.path / "state/stations.db"
    playing.out("backup", playing.path / "b.db")
    for command in ("next", "skip", "skip"):
        playing.do(command)
    playing.wait(lambda _: not store.with_suffix(".db-wal").stat().st_size)
    shutil.copyfile(playing.path / "b.db", store)
    assert playing.ask("skip")["code"] == "not_stored"
    playing.do("quit")
    assert (stored_verdicts(store), "FAIL" in playing.out("doctor")) == (["accepted"], False)


def test_doctor_finds_damage_that_only_a_full_check_shows(playing):
    playing.do("quit")
    with closing(sqlite3.connect(playing.path / "state/stations.db")) as db:
        db.executescript(
            """PRAGMA writable_schema = ON;
               UPDATE sqlite_master SET sql = replace(sql, '(at)', '(heard_s)') WHERE name = 'plays_by_time'"""
        )
    assert "stations.db is damaged" in playing.run("doctor").stdout
