import pytest

from skipplay.library.track import Place, Tags, Track
from skipplay.playback.backend import Join
from skipplay.player import albums
from skipplay.stations.pick import Origin, Pick


def pick(path, album="", origin=Origin.QUEUE, artist="", number=0, part=()):
    return Pick(Track(Place(path, *part), None, "", (artist,), album, tags=Tags(number=number)), "", origin)


@pytest.mark.parametrize(
    ("first", "second", "join", "share_a_gain"),
    [
        (pick("/a/CD1/z.mp3", "Live"), pick("/a/CD2/a.mp3", "Live"), Join.EXACT, True),
        (pick("/a/01.mp3"), pick("/a/02.mp3"), Join.EXACT, True),
        (pick("/a/x.flac", part=(0, 9)), pick("/a/x.flac", part=(9,)), Join.EXACT, True),
        (pick("/a/x.mp3"), pick("/a/y.mp3"), Join.EXACT, False),
        (pick("/a/01.mp3", artist="A"), pick("/a/02.mp3", artist="B"), Join.MIX, False),
        (pick("/a/1.mp3", "Hits"), pick("/b/2.mp3", "Hits"), Join.MIX, False),
        (pick("/a/x.mp3", "Live", number=3), pick("/a/y.mp3", "Live", Origin.RADIO, number=4), Join.CUT, False),
        (pick("/a/x.mp3", "Live", number=3), pick("/a/y.mp3", "Live", Origin.RADIO, number=9), Join.MIX, False),
    ],
)
def test_how_one_track_leads_to_the_next(first, second, join, share_a_gain):
    both = (first.track.place, second.track.place) if share_a_gain else ()
    assert albums.join(first, second) is join
    assert albums.around([], first, [second]) == albums.around([first], second, []) == both
