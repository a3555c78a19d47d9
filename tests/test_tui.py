import asyncio
import io
from contextlib import asynccontextmanager

import mutagen.flac
import numpy as np
import pytest
from PIL import Image
from textual import events
from textual.widgets import Input

from skipplay.config.settings import Settings
from skipplay.errors import SkipplayError
from skipplay.evaluation.trials import Trial
from skipplay.library.track import Place, Track
from skipplay.protocol import launch
from skipplay.tui.app import PlayerApp
from skipplay.tui.bars import ViewBar
from skipplay.tui.islands import IslandPicture, Islands
from skipplay.tui.library_view import LibraryView
from skipplay.tui.listening_test import ListeningTest
from skipplay.tui.now_playing import Progress
from skipplay.tui.queue_view import QueueView
from skipplay.tui.similar_artists import SimilarArtists
from skipplay.tui.track_lists import History
from tests.home import TIMEOUT_S
from tests.signals import song

NASTY = "[bold \x1b[31m</script>\nمصر 漢字"


def screen(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, wanted):
    """`wanted` is some text on the screen, or a test. Each round waits for the app's messages to be handled."""
    async with asyncio.timeout(TIMEOUT_S):
        try:
            while not (wanted in screen(pilot.app) if isinstance(wanted, str) else wanted()):
                await pilot.pause()
        except asyncio.CancelledError:
            print(screen(pilot.app))
            raise


@asynccontextmanager
async def tui(size=(80, 24), **settings):
    app = PlayerApp(Settings().changed({"measure": "g1c+", **settings}))
    async with app.run_test(size=size, notifications=True) as pilot:
        await until(pilot, lambda: app.status and app.shown_play == app.status["play"])
        yield pilot


async def move(pilot, key):
    before = pilot.app.shown_play
    await pilot.press(key)
    await until(pilot, lambda: pilot.app.shown_play != before and pilot.app.status["upcoming"])


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
async def test_s_skips_in_the_real_player(playing, size):
    async with tui(size) as pilot:
        await move(pilot, "a")
        before = playing.settled()
        await until(pilot, before["upcoming"][0]["title"])
        await move(pilot, "s")
        after = playing.do("status")
        assert (after["track"], after["skipped"]) == (before["if_skipped"], 1)
        assert after["upcoming"][0] != before["upcoming"][0] or after["track"] != before["upcoming"][0]
        for text in (
            f"- {before['track']['title']}",
            "+ Amber Harbour",
            after["upcoming"][0]["title"],
            "u takes it back",
            "? Help",
        ):
            await until(pilot, text)


async def test_a_held_key_judges_only_the_track_that_was_shown(playing):
    async with tui() as pilot:
        await move(pilot, "n")
        for _ in range(10):
            pilot.app.action_order("skip")
        await until(
            pilot, lambda: all(worker.name != "order" for worker in pilot.app.workers) and pilot.app.status["skipped"]
        )
        assert playing.do("status")["skipped"] == 1


async def test_the_model_is_offered_once_and_only_a_key_asks_for_it(playing, monkeypatch):
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    async with tui(measure="auto") as pilot:
        await until(pilot, "Press M")
        assert not (playing.path / "model").exists()
        await pilot.press("M")
        await until(pilot, "Download the neural model?")
        await pilot.press("enter")
        await until(pilot, "cannot download")
    async with tui(measure="auto") as pilot:
        assert not pilot.app._notifications


async def test_keys_change_the_player_and_can_be_remapped(playing):
    async with tui(keys={"toggle": "s", "love": "ctrl+L"}) as pilot:
        for key, text in (
            ("s", "⏸"),
            ("right", "0:1"),
            ("minus", "volume 95"),
            ("ctrl+l", "♥ Amber"),
            ("T", "thesis mode · volume"),
            ("T", "Thesis mode is off"),
            ("R", "repeat queue"),
            ("S", "stops after this"),
            ("Z", "sleep in 15 min"),
            ("comma", "Variety"),
            ("l", "0.6"),
            ("j", "before an artist may return"),
            ("h", "Artist gap              2"),
            ("escape", "Up next"),
        ):
            await pilot.press(key)
            await until(pilot, text)
        await pilot.press("Q")
        await until(pilot, lambda: not pilot.app.is_running or pilot.app._exit)
    assert not (playing.path / "skipplay.sock").exists()
    for settings in ({"keys": {"skip": "control-x"}}, {"keys": {"skip": "x", "love": "x"}}, {"theme": "pink"}):
        with pytest.raises(SkipplayError, match=r"config\.toml"):
            PlayerApp(Settings().changed(settings))


async def test_the_mouse_seeks_and_changes_a_past_verdict(playing):
    playing.do("next")
    playing.do("skip")
    playing.do("pause")
    async with tui() as pilot:
        await pilot.click(Progress, offset=(40, 0))
        await until(pilot, lambda: 9 < pilot.app.status["position_s"] < 13 and pilot.app.query_one(History).total)
        await pilot.click(History, offset=(5, 1), button=3)
        await until(pilot, "Mark loved")
        await pilot.press(*["j"] * 6, "enter")
        await until(pilot, "│ ♥ ")
    assert playing.verdicts()[1] == "loved"


async def test_search_seeds_and_queues(playing, tracks):
    async with tui() as pilot:
        await pilot.press("slash", *"metal 3")
        await until(pilot, "Metal Machine 3")
        await pilot.press("ctrl+n")
        await until(pilot, "2 queued")
        await pilot.press("slash", *"paper engine", "enter")
        await until(pilot, "Paper Engine r")
    assert playing.do("status")["track"]["path"] == tracks[3].path


async def test_search_starts_a_station_from_words_and_bears_with_half_a_field(playing):
    async with tui() as pilot:
        await pilot.press("slash", *"year:x")
        await until(pilot, "year: takes 1975")
        await pilot.press("ctrl+u", *"metal")
        await until(pilot, "All of metal")
        await pilot.press("enter")
        await until(pilot, "metal radio")
    assert playing.do("status")["words"] == ["genre:metal"]


async def test_stations_bans_failures_help_and_the_palette(playing, tracks):
    playing.do("ban", "artist", "Piano Machine 1")
    playing.start("--seed", tracks[3].path)
    async with tui() as pilot:
        for keys, text in (
            (["o"], "Amber Harbour radio"),
            (["down", "r"], "A name for"),
            ([*"early", "enter"], "early   "),
            (["enter"], "early  1 liked"),
            (["x"], "artist Piano Machine 1"),
            (["enter"], "nothing is banned"),
            (["escape", "f"], "could not be analysed"),
            (["escape", "question_mark"], "Q Stop and quit"),
            (["escape", "ctrl+p", *"larger"], "Larger artist gap"),
            (["enter"], "Artist gap is 4"),
        ):
            await pilot.press(*keys)
            await until(pilot, text)


async def test_tags_stay_text_and_the_cover_shows(home):
    seed = song(home.music / "a.flac", title=NASTY, artist="[/red]", album="[@click=app.quit]x")
    file, picture, data = mutagen.flac.FLAC(seed), mutagen.flac.Picture(), io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (9, 9, 3), np.uint8)).save(data, "png")
    picture.data, picture.mime = data.getvalue(), "image/png"
    file.add_picture(picture)
    file.save()
    (home.music / "[bad\x1b.mp3").write_text("junk")
    home.start("--seed", seed, "--library", home.music)
    async with tui() as pilot:
        await until(pilot, lambda: pilot.app.query_one("#cover").has_class("shown"))
        for keys, text in (
            ([], "[@click=app.quit]x"),
            (["f"], "[bad�.mp3"),
            (["escape", "slash", "b", "o"], "[/red]"),
            (["ctrl+n"], "Queued [/red]"),
        ):
            await pilot.press(*keys)
            await until(pilot, text)
            assert "[bold �[31m" in screen(pilot.app)
            assert "\x1b" not in screen(pilot.app)


async def test_two_tuis_stay_in_step_and_reconnect(playing, tracks):
    async with tui() as one, tui() as other:
        await move(one, "n")
        await until(other, playing.do("status")["track"]["title"] + " ")
        playing.do("quit")
        await until(other, "The daemon is not running")
        await asyncio.to_thread(playing.start, "--seed", tracks[3].path)
        await until(other, "Paper Engine r")
        assert "not running" not in screen(other.app)
        playing.do("quit")
        await until(other, "■")
        await other.press("space")
        await until(other, "▶")


@pytest.mark.parametrize("keys", [[*"Music"], [*"mu", "tab"]])
async def test_a_first_run_asks_for_the_folder_and_completes_it(home, monkeypatch, keys):
    song(home.music / "a.flac", title="First")
    monkeypatch.setenv("HOME", str(home.path))
    launch.ensure_daemon()
    async with tui() as pilot:
        await until(pilot, "Which folder holds your music?")
        await pilot.press(*"/no", "enter")
        await until(pilot, "is not a folder")
        await pilot.press(*keys, "enter")
        await until(pilot, "▶")
    assert home.out("library", "list") == f"{home.music}\n"


async def test_the_library_opens_plays_and_queues_and_the_queue_is_edited(playing):
    def queued():
        return [track["artists"][0] for track in playing.ask("queue", "list")["queue"]]

    async with tui() as pilot:
        for keys, text in (
            ("5", "Genres  4"),
            (["end", "l"], "Genres / piano  5"),
            (["end", "k"], "Piano Machine 5"),
            ("e", "2 queued"),
            ("4", "Albums  20"),
            (["enter"], "Albums / Ambient Works 1  2"),
            (["enter"], "Ambient Works 1 radio"),
            ("2", "Queue  3"),
            ("J", "to place 2"),
            ("d", "u puts it back"),
        ):
            await pilot.press(*keys)
            await until(pilot, text)
        assert queued() == ["Piano Machine 4"] * 2
        await pilot.press("U")
        await until(pilot, lambda: queued() == ["Piano Machine 4", "Ambient Machine 1", "Piano Machine 4"])
        await pilot.press("D")
        await until(pilot, "Clear the queue?")
        await pilot.press("enter")
        await until(pilot, "The queue is empty")
        await pilot.click(ViewBar, offset=(22, 0))
        await until(pilot, "Artists  20")
        await pilot.double_click(LibraryView, offset=(5, 4))
        await until(pilot, "Artists / Ambient Machine 3")
        await pilot.press("h", "r")
        await until(pilot, "Ambient Machine 3 radio")


async def test_a_long_list_is_fetched_as_it_comes_into_view(playing, tracks):
    (playing.path / "l.m3u").write_text(f"{tracks[1].path}\n" * 999 + tracks[39].path)
    playing.do("queue", playing.path / "l.m3u")
    async with tui() as pilot:
        await until(pilot, "No difference")
        await pilot.press("2")
        await until(pilot, "Queue  1,000")
        await pilot.press("G")
        await until(pilot, tracks[39].artist)
        assert len(pilot.app.screen.query_one(QueueView)._rows) < 1000


@pytest.mark.parametrize("word", ["Beatles", "The Who", "Queen", "byrds", "hello", "Radiohead", "Metallica"])
async def test_a_word_typed_by_mistake_goes_to_the_search_and_changes_nothing(playing, word):
    def lasting():
        status = playing.do("status")
        return [status[key] for key in ("play", "loved", "measure", "heuristic", "repeat", "queued")], playing.ask(
            "bans"
        )["bans"]

    before = lasting()
    async with tui() as pilot:
        for character in word:
            pilot.app.post_message(events.Key("space" if character == " " else character, character))
        await until(pilot, lambda: [field.value for field in pilot.app.screen.query(Input)] == [word])
    assert lasting() == before


async def test_a_skip_that_turns_out_to_begin_a_word_is_taken_back(playing):
    play = playing.do("next")["play"]
    async with tui() as pilot:
        began = events.Key("s", "s")
        pilot.app.post_message(began)
        await until(pilot, lambda: pilot.app.status["skipped"])
        for character in "layer":
            key = events.Key(character, character)
            key.time = began.time + 0.1
            pilot.app.post_message(key)
        await until(pilot, lambda: pilot.app.status["play"] == play and pilot.app.screen.query(Input))
        assert (pilot.app.screen.query_one(Input).value, pilot.app.status["skipped"]) == ("slayer", 0)
    assert playing.ask("loved")["tracks"] == []


async def test_a_ban_asks_first_and_says_how_to_undo_it(playing):
    async with tui() as pilot:
        for key, text in (("B", "Ban Club Machine 1?"), ("enter", "u takes it back"), ("u", "Took back the ban")):
            await pilot.press(key)
            await until(pilot, text)


async def test_n_says_no_and_y_leaves_the_question_open(playing):
    async with tui() as pilot:
        await pilot.press("b")
        await until(pilot, "Enter: yes")
        await pilot.press("y")
        assert "Enter: yes" in screen(pilot.app)
        await pilot.press("5", "n")
        await until(pilot, lambda: len(pilot.app.screen_stack) == 1)
    assert playing.ask("bans")["bans"] == []


async def test_the_playing_album_is_shown_and_a_row_of_it_loved(playing):
    track = playing.do("status")["track"]
    async with tui() as pilot:
        await pilot.press("C")
        library = pilot.app.screen.query_one(LibraryView)
        await until(pilot, lambda: f"Albums / {track['album']}" in screen(pilot.app) and library.total > 1)
        await pilot.press("G", "asterisk")
        await until(pilot, "Loved " + library.chosen["artists"][0])
        assert (
            [loved["path"] for loved in playing.ask("loved")["tracks"]] == [library.chosen["path"]] != [track["path"]]
        )
        await pilot.press("3", "F")
        await until(pilot, "Show only")
        await pilot.press(*track["artists"][0], "enter")
        await until(pilot, lambda: library.total == 1 and (library.chosen or {}).get("name") == track["artists"][0])


async def test_undo_in_the_queue_puts_back_what_was_just_removed(playing, tracks):
    playing.do("skip")
    playing.do("queue", tracks[20].path, tracks[21].path)
    async with tui() as pilot:
        await pilot.press("2")
        await until(pilot, lambda: pilot.app.screen.query_one(QueueView).total == 2)
        await pilot.press("d")
        await until(pilot, "u puts it back")
        await pilot.press("u")
        await until(pilot, "Put back")
    assert [track["path"] for track in playing.ask("queue")["queue"]] == [tracks[20].path, tracks[21].path]
    playing.out("quit")
    assert [line for line in playing.out("playlist", "--queue").splitlines() if line[0] != "#"] == [
        track.path for track in tracks[20:22]
    ]


async def test_a_wide_terminal_has_more_columns_and_a_live_map(playing):
    async with tui((160, 45)) as pilot:
        await until(pilot, lambda: [list(each.marks.values()) for each in pilot.app.query(IslandPicture)] == [["▶"]])
        await move(pilot, "a")
        await until(pilot, lambda: sorted(pilot.app.query_one(IslandPicture).marks.values()) == ["+", "▶"])
        await pilot.press("7")
        await until(pilot, "Genre  ")


@pytest.mark.parametrize("no_color", [False, True])
async def test_the_map_marks_the_station_and_seeds_a_new_one(playing, monkeypatch, no_color):
    if no_color:
        monkeypatch.setenv("NO_COLOR", "1")
    async with tui() as pilot:
        await pilot.press("m")
        await until(pilot, "tracks here")
        islands = pilot.app.screen.query_one(Islands)
        assert ("▒" if no_color else "▀") in screen(pilot.app)
        assert pilot.app.screen.here[0].artists[0].startswith("Club")
        await move(pilot, "a")
        await move(pilot, "s")
        await until(pilot, lambda: sorted(islands.marks.values()) == ["+", "-", "▶"])
        await pilot.press("w", "right_square_bracket")
        await until(pilot, "bass   timbre ─────●───")
        await pilot.click(Islands, offset=(2, 2))
        await pilot.press("right", "down")
        await pilot.pause()
        here = pilot.app.screen.here[0]
        await move(pilot, "enter")
        status = playing.do("status")
        assert (status["track"]["path"], status["accepted"], status["skipped"]) == (here.place.path, 3, 0)


async def test_an_artists_view_shows_similar_ones_and_starts_a_station_from_them(playing):
    async with tui() as pilot:
        await pilot.press("3")
        await until(pilot, "Artists  20")
        await pilot.press("end", "enter")
        similar = pilot.app.query_one(SimilarArtists)
        await until(pilot, lambda: similar.chosen and "Similar artists" in screen(pilot.app))
        nearest = similar.chosen
        assert (nearest["name"].split()[0], nearest["words"][0]) == ("Piano", "piano")
        await pilot.press("tab", "r")
        await until(pilot, lambda: pilot.app.status["track"]["artists"] == [nearest["name"]])
        await pilot.press("enter")
        await until(pilot, f"Artists / {nearest['name']}  2")
        await pilot.press("1")
        await until(pilot, lambda: "Similar artists" not in screen(pilot.app))


async def test_a_group_in_the_tree_seeds_a_station(playing):
    async with tui() as pilot:
        await pilot.press("t")
        await until(pilot, "20 artists")
        await pilot.press("right")
        await until(pilot, "── ")
        await move(pilot, "enter")
        await until(pilot, "Up next")
    assert playing.do("status")["accepted"] > 1


async def test_the_listening_test_is_blind_and_reports_wilcoxon():
    seed, good, bad = (Track(Place(name), title=name) for name in ("secret", "good", "bad"))
    trials = [Trial(seed, (bad, good) if swapped else (good, bad), swapped) for swapped in (False, True) * 3]
    heard = []

    async def play(track):
        heard.append(track)

    app = ListeningTest(["g1c", "g1"], trials, play)
    async with app.run_test() as pilot:
        for _ in trials:
            for key in "ab":
                await pilot.press(key)
                await pilot.press("8" if heard[-1] == good else "3")
            assert not any(name in screen(app) for name in ("secret", "good", "g1"))
            await pilot.press("enter")
    assert app.return_value == "6 trials: g1c 8.00, g1 3.00. Wilcoxon p = 0.031: g1c was rated higher."
