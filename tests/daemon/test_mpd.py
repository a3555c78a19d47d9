"""skipplay as the DJ of a real MPD, whose other client is the real mpc."""

import os
import shutil
import socket
from contextlib import closing
from pathlib import Path

import pytest

from skipplay.playback.mpd.link import Address, addresses
from tests.conftest import needs
from tests.library.test_lists import sheet
from tests.mpd_server import Mpd
from tests.signals import song

pytestmark = needs("mpd", "mpc")


class Party:
    def __init__(self, home, server, tracks):
        self.home, self.server, self.mpc, self.paths = home, server, server.mpc, [track.path for track in tracks]
        home.env |= server.env

    def start(self, *words):
        self.home.start("--player", "mpd", *words)
        return self.ready()

    def ready(self):
        """MPD has the track for a skip next, and the track has been heard."""
        status = self.home.wait(lambda status: status["if_skipped"] and status["position_s"] > 0.2)
        self.server.until(lambda: self.server.path_of("nextsong") == self.home.do("status")["if_skipped"]["path"])
        return self.home.do("status") | {"position_s": status["position_s"]}

    def after(self, *words):
        """The status once that mpc command has led to another play."""
        before = self.home.do("status")["play"]
        self.mpc(*words)
        status = self.home.wait(lambda status: status["play"] not in (before, None) and status["phase"] != "loading")
        assert status["track"]["path"] == self.server.path_of("song")
        return status

    def heard(self):
        self.home.wait(lambda status: status["position_s"] > 0.2)

    def verdicts(self):
        return self.home.verdicts()[1:-1]


@pytest.fixture
def party(home, tracks):
    with closing(Mpd(home.path / "mpd", Path(tracks[0].path).parent.parent)) as server:
        yield Party(home, server, tracks)


@pytest.mark.parametrize("mode", [None, "consume", "random", "repeat"])
def test_next_is_a_skip_and_an_end_an_accept_and_each_lands_on_its_track(party, mode):
    party.mpc("volume", 37)
    if mode:
        party.mpc(mode, "on")
    status = party.start("--seed", party.paths[0])
    for _ in range(3):
        assert party.after("next")["track"] == status["if_skipped"]
        status = party.ready()
    assert party.after("seek", "0:19")["track"] == status["upcoming"][0]
    assert (party.ready()["volume"], len(party.server.queue) <= 5) == (37, True)
    assert party.verdicts() == ["skipped", "skipped", "accepted"]
    party.home.out("quit")
    fields = party.server.client.status()
    assert [name for name in ("consume", "random", "repeat", "single") if fields[name] != "0"] == [mode] * bool(mode)
    assert (fields["state"], fields["volume"]) == ("play", "37")


def test_stop_previous_a_jump_and_a_clear_give_no_verdict_and_nothing_starts_by_itself(party):
    home = party.home
    party.start("--seed", party.paths[0])
    party.after("next")
    play = party.ready()["play"]
    party.mpc("stop")
    assert "MPD is stopped" in home.wait(lambda status: status["phase"] == "halted")["notice"]
    home.do("set", "variety", "0.9")
    assert party.server.client.status()["state"] == "stop"
    party.mpc("play")
    assert home.wait(lambda status: status["phase"] == "playing")["play"] == play
    party.after("prev")
    party.mpc("add", *map(party.server.uri, party.paths[30:32]))
    party.heard()
    party.server.until(lambda: party.server.path_of("nextsong") == party.paths[30])
    party.after("play", len(party.server.queue))
    party.mpc("clear")
    home.wait(lambda status: status["phase"] == "halted")
    assert (home.verdicts()[1:], party.server.queue) == ([None] * 3, [])
    assert home.do("play")["track"]["path"] == party.server.path_of("song")


def test_the_listeners_tracks_play_first_and_stay_as_they_are(party):
    own = party.paths[30:33]
    party.mpc("add", *map(party.server.uri, own))
    party.mpc("play")
    entry = party.server.client.status()["songid"]
    assert party.home.start("--player", "mpd")["track"]["path"] == own[0]
    assert (party.server.queue, party.server.client.status()["songid"]) == (own, entry)
    assert party.home.do("skip")["track"]["path"] == own[1]
    party.heard()
    assert party.after("next")["track"]["origin"] == "queue"
    party.ready()
    for _ in range(4):
        assert party.after("next")["track"]["origin"] == "radio"
        party.ready()
    assert party.server.queue[:3] == own
    assert len(party.server.queue) == 8


def test_the_players_own_commands_and_a_pause_from_either_side(party):
    home, server = party.home, party.server
    party.start("--seed", party.paths[0])
    home.do("queue", party.paths[25])
    assert home.do("next")["track"]["path"] == server.path_of("song") == party.paths[25]
    assert home.do("skip")["track"]["path"] == server.path_of("song") != party.paths[25]
    assert home.do("undo")["track"]["path"] == server.path_of("song") == party.paths[25]
    for command in (["seek", 9], ["volume", 20], ["pause"]):
        home.do(*command)
    server.until(lambda: server.client.status()["state"] == "pause")
    assert (server.client.status()["volume"], float(server.client.status()["elapsed"]) >= 9) == ("20", True)
    party.mpc("play")
    home.wait(lambda status: status["state"] == "playing")
    party.mpc("single", "once")
    assert party.after("seek", "0:19")["state"] == "paused"
    assert home.verdicts()[-2] == "accepted"


def test_nexts_in_one_burst_neither_stop_the_music_nor_bring_back_the_listeners_old_queue(party):
    party.mpc("add", *map(party.server.uri, party.paths[30:33]))
    party.mpc("play", 3)
    play = party.start()["play"]
    party.server.until(lambda: len(party.server.queue) == 5)
    party.server.client.command_list_ok_begin()
    for _ in range(3):
        party.server.client.next()
    party.server.client.command_list_end()
    status = party.home.wait(lambda status: status["play"] != play and status["phase"] == "playing")
    assert (status["track"]["origin"], party.server.queue[:3]) == ("radio", party.paths[30:33])


def test_a_ban_leaves_a_stopped_player_stopped(party):
    party.start("--seed", party.paths[0])
    party.mpc("stop")
    party.home.wait(lambda status: status["phase"] == "halted")
    assert party.home.do("ban")["phase"] == "halted"
    assert party.server.client.status()["state"] == "stop"


def test_love_and_ban_by_channel_and_by_sticker(party):
    home, uri = party.home, party.server.uri
    party.start("--seed", party.paths[0])
    party.mpc("sendmessage", "skipplay", "quit")
    party.mpc("sendmessage", "skipplay", "Love")
    home.wait(lambda status: status["loved"])
    party.mpc("sticker", uri(party.paths[20]), "set", "like", 2)
    party.mpc("sticker", uri(party.paths[21]), "set", "like", 0)
    home.wait(lambda _: len(home.ask("loved")["tracks"]) == 2 and home.ask("bans")["bans"])
    party.after("sticker", uri(party.paths[0]), "set", "like", 0)
    party.after("sendmessage", "skipplay", "ban")
    party.mpc("sticker", uri(party.paths[21]), "set", "like", 1)
    home.wait(lambda _: len(home.ask("bans")["bans"]) == 2)
    assert [track["path"] for track in home.ask("loved")["tracks"]] == [party.paths[20]]


def test_it_outlives_a_restart_and_still_knows_its_entries(party):
    party.start("--seed", party.paths[0])
    for _ in range(3):
        party.after("next")
        play = party.ready()["play"]
    party.server.close()
    party.home.wait(lambda status: "MPD does not answer" in (status["notice"] or ""))
    party.server.start()
    assert party.home.wait(lambda status: not status["notice"])["play"] == play
    party.after("next")
    party.ready()
    assert (party.verdicts(), len(party.server.queue)) == (["skipped"] * 3, 5)


def test_as_a_service_it_waits_for_mpd_to_play(party):
    home = party.home
    daemon = home.spawn("daemon", "--player", "mpd")
    party.server.until(lambda: "skipplay" in party.server.client.channels())
    assert (home.do("status")["state"], party.server.queue) == ("stopped", [])
    party.mpc("add", party.server.uri(party.paths[0]))
    party.mpc("play")
    assert party.ready()["track"]["origin"] == "seed"
    home.out("quit")
    assert daemon.wait() == 0


def test_files_that_mpd_lacks_and_cue_tracks(home):
    seed = song(home.music / "seed.flac")
    with closing(Mpd(home.path / "mpd", home.music)) as server:
        song(home.music / "new/image.flac", 1, seconds=44)
        (home.music / "new/image.cue").write_text(sheet("image.flac", starts=(0, 22)))
        shutil.copy(song(home.path / "odd.flac", 2), home.music / os.fsdecode(b"caf\xe9.flac"))
        party = Party(home, server, [])
        home.index(home.music)
        home.out("start", "--player", "mpd", "--seed", seed)
        server.until(lambda: len(server.queue) == 3)
        party.heard()
        track = party.after("next")["track"]
        assert server.client.currentsong()["range"].startswith(f"{track['start_s']:.3f}-")
        server.mpc("clear")
        server.mpc("load", "new/image.cue")
        other = 1 if track["start_s"] else 2
        server.mpc("play", other)
        home.wait(lambda status: status["track"]["title"] == f"First {other}")


def test_a_wrong_address_or_password_gets_one_line_that_keeps_it_secret(home):
    seed = song(home.music / "seed.flac")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    home.env |= {"MPD_HOST": "s3cret@127.0.0.1", "MPD_PORT": str(port)}
    said = [home.error("start", "--player", "mpd")]
    with closing(Mpd(home.path / "mpd", home.music, password="s3cret", port=port)):
        for host in ("s3cret-not@127.0.0.1", "127.0.0.1", "s3cret@127.0.0.1"):
            home.env["MPD_HOST"] = host
            said.append(home.error("start", "--player", "mpd"))
        home.configure(f'player = "mpd"\n[mpd]\nmusic_folder = "{home.music}"')
        said += [home.out("start", "--seed", seed, "--no-tui"), home.out("doctor"), home.out("status", "--json")]
        home.out("quit")
    causes = [
        "cannot reach MPD",
        "refuses that password",
        "wants a password",
        "music_folder",
        "seed",
        "ok    MPD",
        "mpd",
    ]
    assert all(cause in line for cause, line in zip(causes, said, strict=True)), said
    assert "s3cret" not in "".join(said) + (home.path / "state/daemon.log").read_text()


@pytest.mark.parametrize(
    ("given", "address"),
    [
        ("nas", Address("nas", 6600)),
        ("p@ss@nas:6601", Address("nas", 6601, "p@ss")),
        ("pw@/run/a@b/socket", Address("/run/a@b/socket", None, "pw")),
        ("@abstract", Address("@abstract")),
        ("pw@@abstract", Address("@abstract", None, "pw")),
        ("::1", Address("::1", 6600)),
    ],
)
def test_addresses(monkeypatch, given, address):
    monkeypatch.delenv("MPD_PORT", raising=False)
    assert addresses(given) == [address]
    assert "secret" not in str(addresses(f"/secret@{given}")[0])
