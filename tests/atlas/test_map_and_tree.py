import re

import numpy as np
import pytest
from PIL import Image

from skipplay.atlas import som
from skipplay.atlas.atlas import LAYER_NAMES, MIDDLE, open_atlas
from skipplay.atlas.labels import Labeller
from skipplay.atlas.library import Library
from skipplay.config import file
from skipplay.config.settings import Settings
from skipplay.query import vocabulary
from tests.signals import song


def styles_of(library):
    genres = np.flatnonzero(library.traits.is_genre)
    return np.array(library.traits.words)[genres[library.traits.held[:, genres].toarray().argmax(axis=1)]]


def test_a_map_orders_a_line_and_aligned_layers_stay_together():
    random = np.random.default_rng(0)
    (model,) = som.train([random.uniform(0, 1, (300, 1)).astype(np.float32)], (1, 5), 0.3)
    assert np.sort(model[:, 0]) == pytest.approx([0.1, 0.3, 0.5, 0.7, 0.9], abs=0.06)
    assert abs(np.sign(np.diff(model[:, 0])).sum()) == 4

    points = random.normal(size=(400, 2)).astype(np.float32)
    layers = [sign * points + random.normal(0, 0.2, points.shape).astype(np.float32) for sign in (1, -1, 1)]
    cells = [
        som.grid((6, 8))[som.best_units(*pair)[:, 0]] for pair in zip(layers, som.train(layers, (6, 8)), strict=True)
    ]
    assert np.linalg.norm(cells[0] - cells[1], axis=1).mean() < 1.2  # though one view is the other's mirror image


def test_any_groups_get_names_that_differ_and_are_true(home, tracks):
    library, random = Library(Settings()), np.random.default_rng(0)
    labeller, styles = Labeller(library), styles_of(library)
    for _ in range(40):
        groups = np.array_split(
            np.argsort(styles + random.choice(list("ab"), 40))[: random.integers(12, 41)], random.integers(1, 13)
        )
        labels = labeller.labels(groups)
        assert len({label.name for label in labels}) == len(groups)
        for group, label in zip(groups, labels, strict=True):
            assert labeller.words[label.genres[0]] in styles[group]
            assert set(re.findall(r"\w+", str(label))) & set(styles) <= set(styles[group])


@pytest.mark.parametrize("measure", ["g1c+", "g1c"])
def test_styles_get_their_own_cells_and_new_tracks_move_nothing(home, tracks, measure):
    before = open_atlas(Settings(), measure)
    styles = styles_of(before.library)
    assert all(len(set(styles[before.cells[MIDDLE] == cell])) == 1 for cell in set(before.cells[MIDDLE]))
    metal = before.cells[MIDDLE][styles == "metal"]
    assert before.chart("metal")[MIDDLE].argmax() in metal
    song(home.music / "new.flac", style="metal")
    home.index(home.music)
    after = open_atlas(Settings(), measure)
    assert np.array_equal(after.spots[:, :40], before.spots)
    assert after.cells[MIDDLE, 40] in metal


def test_an_islands_seeds_are_what_its_name_says(home, tracks):
    atlas = open_atlas(Settings())
    style = dict(zip(atlas.library.ids.tolist(), styles_of(atlas.library), strict=True))
    for layer in range(len(LAYER_NAMES)):
        assert atlas.survey(layer).islands
        for island in atlas.survey(layer).islands:
            seeded = {style[seed] for seed in atlas.library.seeds(island.tracks, island.label.genres)}
            assert seeded <= set(re.findall(r"\w+", str(island.label)))
            assert any(each in island.label.name for each in seeded)


def test_the_tree_overlaps_and_is_labelled(home, tracks):
    groups = home.json("browse")["children"]
    assert sum(len(group["artists"]) for group in groups) == pytest.approx(24, abs=2)
    assert {artist for group in groups for artist in group["artists"]} == {track.artist for track in tracks}
    assert all(group["artists"][0].split()[0].lower() in group["label"] for group in groups)
    seeds = groups[0]["seeds"]
    assert home.start(*(f"--seed={seed}" for seed in seeds))["accepted"] == len(seeds)


def test_a_groups_id_seeds_the_group(home, tracks):
    shown, group = home.out("browse").split()[0], home.json("browse")["children"][0]
    assert shown == group["id"]
    home.start("--seed", shown)
    seeds = [play["id"] for play in home.ask("recent")["plays"] if play["seed"]]
    assert sorted(seeds) == sorted(group["seeds"])
    assert len(seeds) == 5


def test_what_is_kept_of_the_tree_and_the_page_follows_the_library(home, tracks):
    def outputs():
        home.out("map", "-o", home.path / "map.html")
        return home.out("browse", "--json"), (home.path / "map.html").read_text()

    before = outputs()
    assert outputs() == before
    song(home.music / "new.flac", artist="Newcomer", seconds=21)
    home.index(home.music)
    assert ["Newcomer" in output for output in (*before, *outputs())] == [False, False, True, True]
    home.configure('[exclude]\nshorter_than = 0\nlonger_than = "21.5 s"')
    song(home.music / "long.flac", 1, artist="Latecomer", seconds=25)
    home.index()
    assert not any("Latecomer" in output for output in outputs())
    home.configure("")
    assert all("Latecomer" in output for output in outputs())


def test_the_best_measure_lays_them_out_and_its_words_name_untagged_music(home, model):
    for number in range(24):
        song(home.music / f"{number}.flac", number, style=["metal", "ambient", "club"][number % 3], seconds=7)
    home.index(home.music)
    home.configure('measure = "g1c"')
    atlas = open_atlas(file.load())
    assert atlas.snapshot.measure.name == "neural"
    assert any(genre in island.label.name for island in atlas.survey(MIDDLE).islands for genre in vocabulary.GENRES)


def test_an_untagged_library_is_labelled_by_sound_and_by_nfo_files(home):
    for number in range(8):
        song(home.music / f"Artist {number}/Album/a.flac", number, style=["metal", "ambient"][number % 2], seconds=7)
    home.index(home.music)
    said = [set(), set()]  # of the metal, and of the ambient music
    for group in home.json("browse")["children"]:
        said[int(group["artists"][0][-1]) % 2].update(re.findall(r"\w+", group["label"]))
    forceful, gentle = {"loud", "aggressive", "energetic"}, {"quiet", "calm"}
    assert [(bool(words & forceful), bool(words & gentle)) for words in said] == [(True, False), (False, True)]
    for number in range(1, 8, 2):
        nfo = f"<artist><name>Artist {number}</name><mood>Dreamy &amp; Calm</mood><biography>A & B</biography></artist>"
        (home.music / f"Artist {number}/artist.nfo").write_text(nfo)
    assert "dreamy & calm" in home.out("browse")


def test_small_libraries_and_the_picture(home):
    song(home.music / "0.flac", genre="<b>$\\x$")
    home.index(home.music)
    assert "only one analysed track" in home.error("map", "-o", home.path / "map.html")
    for number in range(1, 5):
        song(home.music / f"{number}.flac", number, style=["club", "metal"][number % 2])
    home.index()
    home.out("map", "-o", home.path / "map.png")
    assert len(Image.open(home.path / "map.png").getcolors(1 << 24)) > 500
    assert "choose islands, bass" in home.error("map", "-o", home.path / "map.png", "--layer", "rain")
    assert "skipplay start --seed" in home.out("browse")
