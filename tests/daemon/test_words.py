"""Asking in words, and being remembered, through the command line and the socket."""

import secrets
import sqlite3
from contextlib import closing

import pytest

from tests.signals import song


def style(track):
    return track["artists"][0].split()[0].lower()


def heard(home, count, command="accept"):
    return [home.do("status")["track"], *(home.do(command)["track"] for _ in range(count - 1))]


def in_the_store(home, statement):
    with closing(sqlite3.connect(home.path / "state/stations.db")) as db, db:
        db.execute(statement)


def skip_an_artist(home, tracks, artist):
    """In new stations of its own style, until it is no longer offered. Returns how many that took."""
    seed = next(track for track in tracks if track.style == artist.split()[0].lower() and track.artist != artist)
    for station in range(9):
        home.start("--seed", seed.path, "--station", secrets.token_hex(4))
        skips = 0
        for _ in range(7):
            is_theirs = home.do("status")["track"]["artists"] == [artist]
            home.do("skip" if is_theirs else "accept")
            skips += is_theirs
        if not skips:
            return station
    return None


def test_a_genre_word_starts_a_station_that_stays_and_begins_anew_each_time(home, tracks):
    assert "read as the genre metal" in home.out("start", "--no-tui", "heavy", "metal")
    status = home.settled()
    assert (status["station"]["label"], status["words"]) == ("metal radio", ["genre:metal"])
    assert len({home.do("start", "club")["track"]["id"] for _ in range(6)}) == 6
    home.do("station", "switch", 1)
    assert {style(track) for track in heard(home, 9)} == {"metal"}


def test_words_hold_across_styles_and_skips_end_that(home, tracks):
    home.start("artist:1")
    assert {track["artists"][0][-1] for track in heard(home, 5, "skip")} == {"1"}
    assert home.do("skip")["skipped"] == 5
    assert {track["artists"][0][-1] for track in home.settled()["upcoming"]} != {"1"}


def test_only_is_a_hard_limit_that_is_saved_and_can_be_lifted(home, tracks):
    home.start("--only", "piano", "--only", "artist:2 -metal", "--station", "twos")
    home.do("quit")
    assert home.start("--station", "twos")["only"] == "artist:2 ^genre:metal"
    offered = heard(home, 14, "skip")
    assert ({track["artists"][0][-1] for track in offered}, len({track["id"] for track in offered})) == ({"2"}, 6)
    assert "metal" not in map(style, offered)
    assert "outside the station's limit" in home.error("station", "add", "metal")
    assert home.start("--only", "")["only"] is None
    assert home.do("next")["track"]["id"] not in {track["id"] for track in offered}


def test_play_and_queue_take_an_album_or_a_set(playing):
    reply = playing.ask("play", "club works 2")
    assert reply["reading"] == "read as the album Club Works 2"
    first, second = reply["status"]["track"], reply["status"]["upcoming"][0]
    assert (first["origin"], first["album"], first["path"] < second["path"]) == ("album", second["album"], True)
    assert "and 9 more" in playing.out("queue", "metal")
    assert [style(track) for track in heard(playing, 12, "next")] == ["club"] * 2 + ["metal"] * 10


def test_a_playlist_takes_words_and_a_limit(home, tracks):
    def artists(*words):
        return [line.split("/")[-2] for line in home.out("playlist", *words).splitlines() if line.startswith("/")]

    assert {name.split()[0] for name in artists("metal", "-n8")} == {"Metal"}
    assert sorted(artists("--only", "club artist:1")) == ["Club Machine 1"] * 2
    assert "Club Machine 1" not in artists("club", "-artist:1", "-n", 8)


def test_search_says_how_it_read_and_when_its_list_is_cut(home):
    for number in range(51):
        song(
            home.music / f"{number}.flac", number, seconds=3, genre="Jazz" if number else "Soul", title=f"Take {number}"
        )
    home.index(home.music)
    home.out("start", "--seed", home.music / "0.flac")
    whole, cut = home.run("search", "jazz"), home.run("search", "take")
    assert (len(whole.stdout.splitlines()), whole.stderr) == (50, "read as the genre jazz\n")
    assert (len(cut.stdout.splitlines()), "these are the first 50" in cut.stderr) == (50, True)


def test_untagged_music_is_found_by_ear_and_a_tag_overrules_that(home, model):
    for number in range(12):
        song(home.music / f"{number}.flac", number, style=("metal", "piano")[number % 2], title=str(number))
    song(home.music / "tagged.flac", 13, style="piano", title="13", genre="Polka")
    home.index(home.music)
    home.start("--seed", home.music / "0.flac")

    def found(words):
        return {int(track["title"]) for track in home.ask("search", words)["tracks"]}

    assert {number % 2 for number in found("calm")} == {1}
    assert {number % 2 for number in found("mood:aggressive")} == {0}
    assert found("ambient") == {1, 3, 5, 7, 9, 11}


def test_loves_are_listed_and_played_and_a_first_station_begins_from_them(playing, tracks):
    for track in tracks[10], tracks[20], tracks[30]:
        playing.do("play", track.path)
        playing.do("love")
    loves = [tracks[30].path, tracks[20].path, tracks[10].path]
    playing.start("loved")
    assert {track["path"] for track in heard(playing, 3)} == set(loves)
    for station in 1, 2:
        playing.do("station", "delete", station)
    playing.do("quit")
    assert [track["path"] for track in playing.json("loved")["tracks"]] == loves
    assert "begun from your loved tracks" in playing.out("start")
    assert playing.do("status")["track"]["path"] in loves


def test_unplayed_and_forgotten_bring_back_neglected_music(playing, tracks):
    *liked, skipped = heard(playing, 4)
    current = playing.do("skip")["track"]
    assert "not heard it for 90 days" in playing.error("start", "forgotten")
    in_the_store(playing, "UPDATE standings SET heard_at = heard_at - 100 * 86400")
    played = {track["id"] for track in (*liked, skipped, current)}
    assert {track["id"] for track in playing.ask("search", "played:..-90d")["tracks"]} == played
    playing.start("unplayed")
    assert not played & {track["id"] for track in heard(playing, 20)}
    playing.start("forgotten")
    assert {track["id"] for track in heard(playing, 3)} == {track["id"] for track in liked}


def test_an_artist_that_is_skipped_again_and_again_fades_until_that_is_forgotten(home, tracks):
    assert skip_an_artist(home, tracks, "Metal Machine 3") in (1, 2, 3, 4)
    assert "Metal Machine 3" in home.out("taste")
    home.do("taste", "forget", "metal machine 3")
    assert home.json("taste")["taste"] == []
    assert skip_an_artist(home, tracks, "Metal Machine 3") > 0
    home.do("quit")
    assert "loves and bans stay" in home.out("taste", "forget", "all")
    assert "nothing is learned yet" in home.out("taste")
    home.start()
    assert home.ask("undo")["message"].startswith("took back the forgetting of all")
    assert home.json("taste")["taste"][0]["name"] == "Metal Machine 3"


@pytest.mark.parametrize(("seed", "chooser"), [(0, "adaptive"), (39, "D")])
def test_skips_in_a_station_of_other_music_or_under_the_thesis_teach_no_taste(home, tracks, seed, chooser):
    home.start("--seed", tracks[seed].path, "--heuristic", chooser)
    for track in tracks[34:36] * 4:
        home.do("play", track.path)
        home.do("skip")
    assert (home.do("status")["skipped"], home.json("taste")["taste"]) == (2, [])
