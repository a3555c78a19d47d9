"""Random actions of MPD's other clients, with restarts. Every verdict must match this script's own record."""

import random
import time
from collections import Counter
from contextlib import closing

from skipplay.demo.library import write_library
from tests.mpd_server import Mpd
from tests.signals import song

_LENGTH_S = 60
_ACTIONS = {"next": 30, "end": 10, "stop": 6, "previous": 8, "jump": 6, "clear": 3, "add": 8, "pause": 6, "seek": 6}
_ACTIONS |= {"mode": 10, "update": 3, "restart": 4}


class _Clients:
    """Each action returns whether it ends the play, and with which verdict. It avoids what MPD cannot tell apart."""

    def __init__(self, home, server, paths):
        self.home, self.server, self.paths, self.chance = home, server, paths, random.Random(0)
        self.own = []  # the ids of the entries that it has added, in order

    @property
    def status(self):
        return self.server.client.status()

    @property
    def ids(self):
        return [song["id"] for song in self.server.client.playlistinfo()]

    def next(self):
        self.server.mpc("next")
        return True, "skipped"

    def end(self):
        entry = self.status["songid"]
        self.server.client.seekcur(_LENGTH_S - 1.2)
        self.server.until(lambda: self.status.get("songid") != entry)
        if self.status["single"] != "0":
            self.home.wait(lambda status: status["state"] == "paused")
            self.server.mpc("play")
        return True, "accepted"

    def stop(self):
        self.server.mpc("stop")
        self.home.wait(lambda status: status["phase"] == "halted")
        assert self.status["state"] == "stop"
        self.server.mpc("play")

    def previous(self):
        if self.status["random"] == "0" and int(self.status["song"]) > 0 and self.status["consume"] == "0":
            self.server.mpc("prev")
            return True, None
        return None

    def jump(self):
        if others := [entry for entry in self.own if entry not in (self.status["songid"], self.status["nextsongid"])]:
            self.server.client.playid(self.chance.choice(others))
            return True, None
        return None

    def clear(self):
        self.server.mpc("clear")
        self.home.wait(lambda status: status["phase"] == "halted")
        assert self.status["playlistlength"] == "0"
        self.own = []
        self.home.do("play")

    def add(self):
        self.own.append(self.server.client.addid(self.server.uri(self.chance.choice(self.paths))))

    def pause(self):
        self.server.mpc("pause")
        self.home.wait(lambda status: status["state"] == "paused")
        self.server.mpc("play")

    def seek(self):
        self.server.mpc("seek", self.chance.randint(1, 30))

    def mode(self):
        """With both single and repeat, Next only starts the track again."""
        mode = self.chance.choice(["consume", "random", "repeat", "single"])
        if self.status[{"repeat": "single", "single": "repeat"}.get(mode, mode)] == "0" or self.status[mode] != "0":
            self.server.mpc(mode)

    def update(self):
        self.server.mpc("update", "--wait")

    def restart(self):
        before = self.ids
        self.server.close()
        self.home.wait(lambda status: status["notice"])
        self.server.start()
        self.own = [self.ids[before.index(entry)] for entry in self.own]
        self.home.wait(lambda status: not status["notice"])

    def settle(self):
        """As long as a quick listener takes. There must be a next entry by then."""
        time.sleep(0.25)
        status = self.home.wait(lambda status: status["phase"] == "playing")
        assert status["track"]["path"] == self.server.path_of("song"), (status, self.status)
        ids = self.ids
        assert "nextsong" in self.status or self.status["single"] != "0", ("it ran dry", self.status, self.own, ids)
        if self.status["consume"] != "0":
            self.own = [entry for entry in self.own if entry in ids]
        assert [entry for entry in ids if entry in self.own] == self.own, "an entry of the listener's was touched"
        assert len(ids) - len(self.own) <= 5, "too many entries"
        return status["track"]["path"]


def run(home, count=1000):
    paths = [track.path for track in write_library(str(home.music), artists=10, seconds=_LENGTH_S)]
    seed = str(song(home.path / "seed.flac", seconds=_LENGTH_S))
    home.index(home.music)
    with closing(Mpd(home.path / "mpd", home.music)) as server:
        home.env |= server.env
        home.start("--player", "mpd", "--seed", seed)
        clients, record, done = _Clients(home, server, paths), [], Counter()
        playing = clients.settle()
        for name in clients.chance.choices(list(_ACTIONS), list(_ACTIONS.values()), k=count):
            if ending := getattr(clients, name)():
                record.append((playing, "accepted" if playing == seed and not record else ending[1]))
            done[name] += 1
            playing = clients.settle()
            last = [(play["path"], play["verdict"]) for play in home.ask("recent", 2)["plays"]][:-1]
            assert last == record[-1:] or last[0][0] == seed, (name, last, record[-1:], clients.status)
        plays = [(play["path"], play["verdict"]) for play in home.json("history")["plays"]][:-1]
        assert [play for play in plays if play[0] != seed] == [play for play in record if play[0] != seed]
    print(f"{len(record)} plays as recorded: {dict(Counter(verdict for _, verdict in record))}, from {dict(done)}")
