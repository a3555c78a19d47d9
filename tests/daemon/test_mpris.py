import subprocess
from itertools import takewhile
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.conftest import needs
from tests.signals import song

pytestmark = needs("dbus-run-session", "playerctl", "dbus-monitor")


@pytest.fixture
def bus(home):
    script = 'echo "$DBUS_SESSION_BUS_ADDRESS"; read -r _'
    with subprocess.Popen(
        ["dbus-run-session", "--", "sh", "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as session:
        home.env["DBUS_SESSION_BUS_ADDRESS"] = session.stdout.readline().strip()
        yield


def test_playerctl(home, bus):
    def playerctl(*words):
        return subprocess.check_output(["playerctl", "-p", "skipplay", *words], env=home.env, text=True).strip()

    for number in range(3):
        tags = {"album_artist": "Various", "track": "7/9", "genre": "Jazz"}
        song(home.music / f"{number}.flac", number, title=f"Song {number}", artist=f"Artist {number}", **tags)
    (home.music / "Cover.jpg").write_bytes(b"a picture")
    follow = [
        "playerctl",
        "-p",
        "skipplay",
        "--follow",
        "metadata",
        "--format",
        "{{status}}|{{artist}}|{{title}}|{{mpris:artUrl}}",
    ]
    with subprocess.Popen(follow, env=home.env, stdout=subprocess.PIPE, text=True) as widget:

        def signalled(text):
            return next(line for line in widget.stdout if text in line).strip()

        try:
            home.start("--seed", home.music / "0.flac", "--library", home.music)
            art = signalled("Playing|Artist 0|Song 0|file").rpartition("|")[2]
            assert Path(urlsplit(art).path).read_bytes() == b"a picture"
            second = home.do("next")
            playerctl("next")
            assert home.do("status")["skipped"] == 1
            signalled(second["if_skipped"]["title"])
            playerctl("pause")
            signalled("Paused")
            playerctl("position", "7")
            playerctl("position", "2+")
            playerctl("volume", "0.4")
            status = home.wait(lambda status: status["volume"] == 40)
            assert status["position_s"] == pytest.approx(9, abs=0.5) == float(playerctl("position"))
            assert playerctl("metadata", "mpris:length") == "21000000"
            playerctl("previous")
            assert float(playerctl("position")) < 1
            playerctl("previous")
            details = "{{xesam:albumArtist}} {{xesam:trackNumber}} {{xesam:genre}} {{xesam:userRating}}"
            assert playerctl("metadata", "--format", details) == "Various 7 Jazz 0.0"
            home.do("love")
            assert playerctl("metadata", "xesam:userRating") == "1.0"
            assert (playerctl("status"), playerctl("metadata", "title")) == ("Paused", second["track"]["title"])
            playerctl("loop", "Track")
            assert home.wait(lambda status: status["repeat"] == "track")
            playerctl("stop")
            assert playerctl("status") == "Stopped"
            playerctl("open", (home.music / "0.flac").as_uri())
            assert (playerctl("status"), home.do("status")["track"]["title"]) == ("Playing", "Song 0")
        finally:
            widget.kill()


def test_a_paused_player_never_sounds_and_a_resume_sends_seeked(home, tracks, bus):
    home.start("--seed", tracks[0].path)
    for words in (["seek", 9], ["station", "save", "first"], ["start", "--seed", tracks[1].path], ["pause"]):
        home.do(*words)
    monitor = ["dbus-monitor", "--session", "type='signal',path='/org/mpris/MediaPlayer2'"]
    with subprocess.Popen(
        ["playerctl", "--follow", "status"], env=home.env, stdout=subprocess.PIPE, text=True
    ) as widget:
        assert "Paused\n" in widget.stdout  # so the daemon is on the bus
        widget.kill()
    with subprocess.Popen(monitor, env=home.env, stdout=subprocess.PIPE, text=True) as watcher:

        def until(text):
            return "".join(takewhile(lambda line: text not in line, watcher.stdout))

        try:
            until("NameLost")
            for words in (["next"], ["previous"], ["position", "99+"]):
                before = home.do("status")["play"]
                subprocess.run(["playerctl", "-p", "skipplay", *words], env=home.env, check=True)
                assert home.do("status")["play"] != before
            home.do("volume", 50)
            assert "Playing" not in until("Volume")
            home.do("station", "switch", "first")
            until("member=Seeked")
            assert 9e6 <= int(next(watcher.stdout).split()[-1]) < 20e6
        finally:
            watcher.kill()


def test_a_dead_bus_is_no_error(home):
    home.env["DBUS_SESSION_BUS_ADDRESS"] = f"unix:path={home.path}/none"
    home.start("--seed", song(home.music / "a.flac"), "--library", home.music)
    assert home.do("skip")["state"] == "playing"
    assert "Traceback" not in (home.path / "state/daemon.log").read_text()
