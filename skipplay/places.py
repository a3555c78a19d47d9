"""Where skipplay keeps its files. Every hotkey imports this, so it imports almost nothing."""

import os
import sys


def config_file() -> str:
    return os.path.join(_folder("", "XDG_CONFIG_HOME", ".config", "Application Support"), "config.toml")


def state_folder() -> str:
    """What cannot be recomputed: stations, verdicts, bans and the library's folders."""
    return _folder("state", "XDG_STATE_HOME", ".local/state", "Application Support")


def cache_folder() -> str:
    return _folder("cache", "XDG_CACHE_HOME", ".cache", "Caches")


def model_folder() -> str:
    """Apart from the cache, which may be deleted at any time."""
    return _folder("model", "XDG_DATA_HOME", ".local/share", "Application Support")


def log_file() -> str:
    return os.path.join(state_folder(), "daemon.log")


def lock_file() -> str:
    """The running daemon holds a lock on it."""
    return os.path.join(state_folder(), "daemon.lock")


def socket_file() -> str:
    """With no runtime folder it lies in the private state folder, never in a shared one such as /tmp."""
    if home := os.environ.get("SKIPPLAY_HOME"):
        return os.path.join(_absolute(home), "skipplay.sock")
    # Hotkey daemons and cron often lack the variable that the listener's shell has.
    for runtime in (os.environ.get("XDG_RUNTIME_DIR", ""), f"/run/user/{os.getuid()}"):
        if os.path.isdir(runtime) and os.stat(runtime).st_uid == os.getuid():
            return os.path.join(runtime, "skipplay.sock")
    return os.path.join(state_folder(), "skipplay.sock")


def is_locked(path: str) -> bool:
    """By another process. Asking would drop a lock that this one holds."""
    if not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as lock:
        try:
            os.lockf(lock.fileno(), os.F_TEST, 0)
        except (BlockingIOError, PermissionError):
            return True
    return False


def typed(path: str, cwd: str) -> str:
    """A path as the listener typed it in the folder `cwd`."""
    return os.path.normpath(os.path.join(cwd, os.path.expanduser(path)))


def private(folder: str) -> str:
    """Make one of skipplay's own folders, for its owner alone."""
    os.makedirs(folder, 0o700, exist_ok=True)
    if os.stat(folder).st_mode & 0o077:
        os.chmod(folder, 0o700)
    return folder


def private_file(path: str) -> str:
    """Make sure that the file exists; a new one is for its owner alone."""
    if not os.path.exists(path):  # closing a second descriptor would drop SQLite's locks
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
    return path


def _folder(under_home: str, variable: str, linux: str, macos: str) -> str:
    if home := os.environ.get("SKIPPLAY_HOME"):
        return _absolute(os.path.join(home, under_home))
    usual = f"~/Library/{macos}" if sys.platform == "darwin" else f"~/{linux}"
    chosen = os.environ.get(variable, "")
    return os.path.join(chosen if os.path.isabs(chosen) else os.path.expanduser(usual), "skipplay")


def _absolute(path: str) -> str:
    return os.path.abspath(os.path.expanduser(path))
