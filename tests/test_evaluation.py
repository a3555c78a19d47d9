import os
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from skipplay.config.settings import Settings
from skipplay.evaluation import listeners, retrieval, returning, weights
from skipplay.evaluation.collection import Collection
from skipplay.evaluation.trials import draw_trials
from skipplay.library import snapshot
from skipplay.library.index import index_folder, reading
from skipplay.similarity.measures import G1C, G1C_PLUS
from tests.radio.test_radio import catalog


def on_a_line(positions, genres, artists):
    distances = np.abs(np.subtract.outer(positions, positions)).astype(np.float32)
    return Collection(distances, catalog(len(genres)), ["a", "b"], np.array(genres), np.array(artists), [])


def labels_file(path, tracks, genre=lambda track: track.style):
    path.write_text(
        "path\tgenre\tartist\n" + "".join(f"{track.path}\t{genre(track)}\t{track.artist}\n" for track in tracks)
    )
    return path


def test_retrieval_scores_on_a_case_worked_by_hand():
    case = on_a_line([0, 1, 3, 10, 11, 4.5], genres=[0, 0, 0, 1, 1, 1], artists=[1, 1, 2, 3, 3, 4])
    scores = retrieval.scores(case)
    assert (scores["accuracy_unfiltered"]["1"], scores["accuracy"]["1"]) == (0.6667, 0.6667)
    assert scores["confusion"]["counts"] == [[2, 1], [1, 2]]
    assert scores["r_precision"] == pytest.approx((1 + 1 + 0.5 + 1 + 1 + 0) / 6)
    assert scores["triangle_inequality"] == 1
    assert retrieval.scores(replace(case, distances=case.distances**2))["triangle_inequality"] == 0


def test_listeners_count_what_their_definitions_say():
    # Four of genre a, far from four of genre b, and every track by another artist.
    case = on_a_line([0, 1, 2, 3, 50, 51, 52, 53], [0] * 4 + [1] * 4, range(1, 9))
    assert listeners.simulate(case, "A", Settings().rules, [], songs=2)["skips"]["UC-1"]["mean"] == 0
    mixed = on_a_line(np.arange(16), [0, 1] * 8, range(1, 17))
    assert (
        listeners.simulate(mixed, "B", Settings().rules, [], songs=2)["skips"]["UC-1"]["mean"] == (1 + 1 + 14 * 2) / 16
    )
    apart = on_a_line([*range(8), *range(50, 58)], [0] * 8 + [1] * 8, range(1, 17))
    # After three of the first genre, its other five are skipped before the second is reached.
    assert listeners.simulate(apart, "A", Settings().rules, [("a", "b")], songs=4)["skips"]["UC-3"]["by_position"] == [
        0,
        0,
        5,
    ]


def test_the_listener_who_presses_nothing_hears_every_track_out():
    mixed = on_a_line(np.arange(16), [0, 1] * 8, range(1, 17))
    assert listeners.simulate(mixed, "A", Settings().rules, [], songs=3)["hands_off"] == 2 * 0.5 / 16


def test_memory_halves_the_returning_listeners_skips_and_costs_the_changing_one_nothing():
    artists = np.arange(160) // 4
    points = 9 * (artists // 20) + np.random.default_rng(0).random(40)[artists]
    case = on_a_line(points, artists // 20, artists + 1)
    case = replace(case, catalog=catalog(160, artists=[artists + 1]))
    scores = returning.simulate(case, "adaptive", Settings().rules, songs=12)
    assert 0 < 2 * scores["returning"]["with_memory"] <= scores["returning"]["without_memory"]
    assert scores["changing"]["with_memory"] <= scores["changing"]["without_memory"]


def test_eval_finishes_both_stages_and_names_the_measure(home, indexed_once, model):
    (result,) = home.json("eval", labels_file(home.path / "l.tsv", indexed_once[1]), "--songs", 5)["results"]
    assert (result["measure"], result["hands_off"], result["skips"]["UC-1"]["mean"]) == ("neural", 1, 0)


def test_eval_guards_the_defaults_and_leaves_the_library_alone(home, indexed_once):
    file = labels_file(home.path / "l.tsv", indexed_once[1])
    options = ["--songs", 5, "--measure", "g1c+,ph", "--heuristic", "adaptive", "--pair", "club,metal"]
    default, weak = home.json("eval", file, *options, "--plot", home.path / "e.png")["results"]
    assert default["skips"]["UC-1"]["mean"] <= 0.2 < weak["skips"]["UC-1"]["mean"]
    assert default["skips"]["UC-3"]["runs"] == 20
    assert (default["accuracy"]["1"], default["orphans"], default["artists_per_hour"] >= 4.5) == (1, 0, True)
    assert Image.open(home.path / "e.png").width > 1000
    assert not {"cache", "state"} & set(os.listdir(home.path))


def test_labels_do_not_reach_the_measure_and_a_folder_is_scored_by_its_tags(home, indexed_once):
    by_tags = home.json("eval", indexed_once[0].music, "--songs", 5)["results"][0]
    file = labels_file(home.path / "l.tsv", indexed_once[1], lambda track: os.path.basename(track.path)[:2])
    by_nonsense = home.json("eval", file, "--songs", 5)["results"][0]
    assert (by_tags["accuracy"]["1"], by_nonsense["accuracy"]["1"] < 0.8) == (1, True)
    assert all(by_tags[key] == by_nonsense[key] for key in ("largest_hub", "triangle_inequality"))
    assert "too small: 01 (20), 02 (20)" in home.error("eval", file)


def test_the_search_finds_the_weights_that_help():
    random, genres = np.random.default_rng(0), np.arange(200) % 4
    values = {
        "x": genres % 2 + random.normal(0, 0.1, 200),
        "y": genres // 2 + random.normal(0, 0.1, 200),
        "junk": random.normal(0, 1, 200),
    }
    case = weights.Scored(
        {name: np.abs(v[:, None] - v) for name, v in values.items()}, genres[:, None] == genres, np.diag([np.inf] * 200)
    )
    found = weights.search(case)
    assert (set(found), case.accuracy(found)) == ({"x", "y"}, 1)


def test_tune_prints_a_config_that_works_and_inspect_draws(home, tracks):
    halves = [labels_file(home.path / f"{half}.tsv", tracks[half::4]) for half in (0, 1)]
    home.configure(home.out("tune", *halves, "--components", "g1,centroid,sh"))
    assert len(home.json("similar", tracks[0].path)) == 10
    assert "other music" in home.error("tune", halves[0], halves[0])
    home.out("inspect", tracks[0].path, "-o", home.path / "x.png")
    assert Image.open(home.path / "x.png").size == (1200, 800)


def test_trials_pit_two_different_neighbours_by_other_artists(home, tracks):
    with reading(index_folder(Settings())) as index:
        first, second = (snapshot.load(index, measure) for measure in (G1C_PLUS, G1C))
    trials = draw_trials(first, second, first.catalog.available, 8, np.random.default_rng(0))
    assert {trial.swapped for trial in trials} == {False, True}
    for trial in trials:
        seed, by_first, by_second = first.slots(
            track.id for track in (trial.seed, *trial.neighbours[:: -1 if trial.swapped else 1])
        )
        row = first.distances.rows(np.array([seed]))[0]
        assert row[by_first] < row[by_second]
        assert trial.seed.artists not in [track.artists for track in trial.neighbours]
