"""Getting the model, and doing without it."""

import os
import subprocess
import sys

import pytest

from skipplay.analysis.model import REQUIREMENT


@pytest.fixture
def offline(home):
    home.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(home.path / "none")}
    return home


@pytest.mark.skipif(not os.environ.get("SKIPPLAY_TEST_EVERYTHING"), reason="it downloads")
def test_it_is_installed_from_the_wheel_and_a_running_daemon_takes_it_up(playing, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", tmp_path, REQUIREMENT], check=True
    )
    playing.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(tmp_path)}
    assert str(playing.path / "model") in playing.out("model", "install")
    playing.wait(lambda status: status["measure"] == "neural" and not status["indexing"]["active"])
    next((playing.path / "model").iterdir()).unlink()
    assert "is installed" in playing.out("model", "install", "--from", next(tmp_path.iterdir()))


def test_offline_or_from_another_file_nothing_is_installed(offline):
    (offline.path / "other.whl").write_text("other")
    assert "hash differs" in offline.error("model", "install", "--from", offline.path / "other.whl")
    assert "--from FILE" in offline.run("model", "install").stderr
    assert list((offline.path / "model").iterdir()) == []


def test_without_it_g1c_plus_chooses_and_start_and_doctor_mention_it(offline, tracks):
    assert "skipplay model install" in offline.run("start", "--seed", tracks[0].path).stderr
    assert "skipplay model install" in offline.out("doctor")
    assert offline.settled()["measure"] == "g1c+"
    status = offline.do("set", "measure", "neural")
    assert (status["measure"], "not installed" in status["notice"]) == ("g1c+", True)


def test_with_a_damaged_one_everything_works_and_says_why(home, tracks, model):
    home.index()
    model.write_bytes(model.read_bytes()[:-1] + b"x")
    status = home.start("--seed", tracks[0].path)
    assert (status["measure"], "is damaged" in status["notice"]) == ("g1c+", True)
    assert "is damaged" in home.run("index").stderr
    assert "FAIL  model" in home.run("doctor").stdout
    assert len(home.json("similar", tracks[0].path)) == 10
