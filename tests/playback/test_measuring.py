import os

import mutagen
import pytest
from mutagen.id3 import TXXX

from skipplay.demo.library import write_audio
from skipplay.library.track import Place
from skipplay.playback import measuring
from tests.signals import FORMATS, tone

pytestmark = pytest.mark.usefixtures("home")


def written(path, level=0.1, form="flac", **tags):
    suffix, codec, options = FORMATS[form]
    write_audio(f"{path}.{suffix}", tone(1000, 40, level), tags, codec=codec, **{**options, "layout": "mono"})
    return Place(f"{path}.{suffix}")


@pytest.mark.parametrize("form", ["flac", "mp3", "opus", "aac", "wavpack"])
def test_a_tone_of_1_khz_from_both_speakers_reads_as_its_peak_level(tmp_path, form):
    place = written(tmp_path / "a", form=form)
    assert measuring.estimated(place).lufs == pytest.approx(-20, abs=0.6)
    assert measuring.whole(place).lufs == pytest.approx(-20, abs=0.6)


@pytest.mark.parametrize(
    ("form", "tags", "lufs"),
    [
        ("flac", {"REPLAYGAIN_TRACK_GAIN": "-6,5 dB"}, -11.5),
        ("opus", {"R128_TRACK_GAIN": "-512"}, -21),
        ("wavpack", {"replaygain_track_gain": "+3.00dB"}, -21),
        ("flac", {"REPLAYGAIN_TRACK_GAIN": "+64.82 dB"}, -20),
        ("flac", {"REPLAYGAIN_TRACK_GAIN": "loud"}, -20),
    ],
)
def test_a_gain_tag_counts_unless_it_is_nonsense(tmp_path, form, tags, lufs):
    assert measuring.whole(written(tmp_path / "a", form=form, **tags)).lufs == pytest.approx(lufs, abs=0.1)


def test_an_album_goes_by_its_tag_or_else_by_all_its_tracks(tmp_path):
    tracks = [written(tmp_path / "a", form="mp3", title="a"), written(tmp_path / "b", 0.2)]
    assert measuring.of_album(tracks).lufs == pytest.approx(-16, abs=0.3)
    file = mutagen.File(tracks[0].path)
    file.tags.add(TXXX(desc="REPLAYGAIN_ALBUM_GAIN", text="-9 dB"))
    file.save()
    assert measuring.of_album(tracks).lufs == -9


def test_a_measurement_is_kept_until_the_file_changes_and_outlives_a_damaged_cache(home, tmp_path):
    place = written(tmp_path / "a")
    assert measuring.estimated(place).ends_s is None
    assert measuring.whole(place) == measuring.estimated(place)
    os.utime(written(tmp_path / "a", 0.2).path, (1, 1))
    assert measuring.estimated(place).lufs == pytest.approx(-14, abs=0.2)
    (home.path / "cache/levels.db").write_text("junk" * 1000)
    assert measuring.whole(place) == measuring.whole(place) == measuring.estimated(place)
