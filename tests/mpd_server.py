"""A real MPD with a null output on a private socket, driven by the real mpc."""

import os
import subprocess
import threading
import time
from contextlib import suppress

import mpd

from tests.home import TIMEOUT_S


class Mpd:
    def __init__(self, folder, music, *, password="", port=None):
        folder.mkdir()
        self.music, self._config, self._password = music, folder / "mpd.conf", password
        self._socket = str(folder / "socket")
        self.env = {"MPD_HOST": f"{password}@" * bool(password) + self._socket}
        files = "".join(f'{kind}_file "{folder}/{kind}"\n' for kind in ("db", "state", "sticker"))
        self._config.write_text(
            f'music_directory "{music}"\n{files}bind_to_address "{self._socket}"\nzeroconf_enabled "no"\n'
            + f'bind_to_address "127.0.0.1:{port}"\n' * bool(port)
            + f'password "{password}@read,add,control,player,admin"\n' * bool(password)
            + 'audio_output {\ntype "null"\nname "null"\nmixer_type "null"\n}\n'
        )
        self.start()
        self.mpc("update", "--wait")

    def start(self):
        command = ["mpd", "--no-daemon", "--stderr", "--verbose", self._config]
        self._process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace")
        assert any("sticker" in line or "simple_db" in line for line in self._process.stderr)  # it listens by then
        threading.Thread(target=self._process.stderr.read, daemon=True).start()
        self.client = mpd.MPDClient()
        self.client.connect(self._socket)
        if self._password:
            self.client.password(self._password)

    def close(self):
        with suppress(OSError, mpd.MPDError):
            self.client.disconnect()
        self._process.terminate()
        self._process.wait()

    def mpc(self, *words):
        done = subprocess.run(["mpc", *map(str, words)], env=os.environ | self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def uri(self, path):
        return os.path.relpath(path, self.music)

    @property
    def queue(self):
        return [os.path.join(self.music, song["file"]) for song in self.client.playlistinfo()]

    def path_of(self, field):
        """Of the "song" or the "nextsong"."""
        self.client.command_list_ok_begin()
        self.client.status()
        self.client.playlistinfo()
        status, songs = self.client.command_list_end()
        return os.path.join(self.music, songs[int(status[field])]["file"]) if field in status else None

    def until(self, holds):
        self.client.idletimeout, deadline = TIMEOUT_S, time.monotonic() + TIMEOUT_S
        while not holds():
            assert time.monotonic() < deadline
            self.client.idle()
