import os
import shutil
import tempfile
from pathlib import Path

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import pytest

from skipplay.analysis import model as installed
from skipplay.demo.library import write_library
from tests.home import Home

WEIGHTS = installed.weights_file()  # the developer's own, before any test moves the home


def new_home():
    return Home(Path(tempfile.mkdtemp(prefix="sp")))  # a socket's path must be short


def needs(*programs):
    """CI installs them all, and so skips nothing."""
    missing = [name for name in programs if not shutil.which(name)]
    return pytest.mark.skipif(
        bool(missing) and not os.environ.get("SKIPPLAY_TEST_EVERYTHING"), reason=f"needs {missing}"
    )


@pytest.fixture
def home(monkeypatch):
    made = new_home()
    monkeypatch.setenv("SKIPPLAY_HOME", str(made.path))
    yield made
    made.close()


@pytest.fixture
def model(home):
    """Gives `home` the real model."""
    if not os.path.exists(WEIGHTS) and not os.environ.get("SKIPPLAY_TEST_EVERYTHING"):
        pytest.skip("needs skipplay model install")
    (home.path / "model").mkdir()
    return Path(shutil.copy(WEIGHTS, home.path / "model"))


@pytest.fixture(scope="session")
def indexed_once():
    made = new_home()
    tracks = write_library(str(made.music), seconds=21)
    assert made.index(made.music)["found"] == len(list(made.music.glob("*/*.flac")))
    yield made, tracks
    made.close()


@pytest.fixture
def tracks(home, indexed_once):
    """Gives `home` an indexed library of 40 tracks in four styles. The files are shared: leave them as they are."""
    for folder in ("cache", "state"):
        shutil.copytree(indexed_once[0].path / folder, home.path / folder)
    return indexed_once[1]


@pytest.fixture
def playing(home, tracks):
    home.start("--seed", tracks[0].path)
    return home
