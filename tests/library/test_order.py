import random

from skipplay.library import order
from skipplay.library.track import Place, Tags, Track


def track(path, album="", **tags):
    return Track(Place(path), album=album, tags=Tags(album=album, **tags))


def comes_back(put_in_order, tracks):
    return all(put_in_order(random.Random(seed).sample(tracks, len(tracks))) == tracks for seed in range(5))


def test_files_with_no_tags_are_in_natural_order():
    assert comes_back(order.by_folder, [track(f"/a/{path}.mp3") for path in ("CD2/b 2", "CD2/B 10", "CD10/a 1")])


def test_an_album_in_disc_folders_goes_by_its_numbers():
    paths = {"/a/Disc 1/z": 1, "/a/Disc 1/y": 2, "/a/Disc 2/x": 1, "/a/Disc 2/w": 10}
    tracks = [track(path, "A", number=number) for path, number in paths.items()]
    assert comes_back(order.by_folder, tracks)
    assert comes_back(order.by_album, tracks)


def test_a_folder_that_mixes_albums_keeps_the_order_of_its_names():
    assert comes_back(order.by_folder, [track("/m/1", "Z", number=9), track("/m/2", "A", number=1)])


def test_albums_go_by_year_and_namesakes_stay_apart():
    def album(name, artist, year):
        return [track(f"/{name}{artist}{9 - n}", name, album_artist=artist, year=year, number=n) for n in (1, 2)]

    assert comes_back(
        order.by_album, album("Z", "Abba", 1975) + album("Hits", "Abba", 1992) + album("Hits", "Queen", 1981)
    )
