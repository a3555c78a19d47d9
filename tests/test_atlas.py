import html
import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image
from scipy.sparse import csr_array

from skipplay.atlas import som
from skipplay.atlas.atlas import MIDDLE, open_atlas
from skipplay.atlas.tree import OVERLAP, open_tree
from skipplay.atlas.words import Words, membership
from skipplay.config.settings import Settings
from skipplay.demo.styles import STYLES
from tests.conftest import needs
from tests.signals import song

TITLE = "</script><b>"
PROBE = """<script>
const box = document.getElementById("map").getBoundingClientRect(), seen = [];
const note = () => seen.push([byId("list").textContent, byId("map").toDataURL()]);
const set = (id, value) => { byId(id).value = value; byId(id).dispatchEvent(new Event("input")); note(); };
set("search", "script"); set("search", ""); set("blend", 0); set("chart", "bass");
const [x, y] = pixelOf(data.tracks.findIndex(([title]) => title.includes("script")));
byId("map").dispatchEvent(new MouseEvent("mousemove", {clientX: box.left + x, clientY: box.top + y})); note();
document.title = JSON.stringify({lists: seen.map(each => each[0]), pictures: new Set(seen.map(each => each[1])).size,
                                 bold: document.querySelectorAll("b").length});
</script>"""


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


def test_labels_are_the_words_that_set_a_group_apart():
    counts = csr_array(np.array([[3, 2, 0], [3, 2, 0], [3, 0, 2], [3, 0, 2]], np.float32))
    labels = Words([], ["rock", "punk", "folk"], counts, 3).labels(
        membership([np.array([0, 1]), np.array([2, 3])], 4), 1
    )
    assert labels == [["punk"], ["folk"]]


@pytest.mark.parametrize("measure", ["g1c+", "g1c"])
def test_styles_get_their_own_cells_and_new_tracks_move_nothing(home, tracks, measure):
    settings = Settings().changed({"measure": measure})
    before = open_atlas(settings)
    styles = np.array([tags.genres[0] for tags in before.words.tags])
    assert all(len(set(styles[before.cells[MIDDLE] == cell])) == 1 for cell in set(before.cells[MIDDLE]))
    metal = before.cells[MIDDLE][styles == "metal"]
    assert before.chart("metal")[MIDDLE].argmax() in metal
    song(home.music / "new.flac", style="metal")
    home.index(home.music)
    after = open_atlas(settings)
    assert np.array_equal(after.spots[:, :40], before.spots)
    assert after.cells[MIDDLE, 40] in metal


def test_the_tree_overlaps_and_is_labelled(home, tracks):
    root = open_tree(Settings())
    assert sum(len(group.artists) for group in root.children) == pytest.approx(20 * (1 + OVERLAP), abs=2)
    assert {artist.name for group in root.children for artist in group.artists} == {track.artist for track in tracks}
    assert all(group.artists[0].name.split()[0].lower() in group.label for group in root.children)
    seeds = home.json("browse")["children"][0]["seeds"]
    assert home.start(*(f"--seed={seed}" for seed in seeds))["accepted"] == len(seeds)


def test_an_untagged_library_is_labelled_by_sound_and_by_nfo_files(home):
    for number in range(8):
        song(home.music / f"Artist {number}/Album/a.flac", number, style=["metal", "ambient"][number % 2], seconds=7)
    home.index(home.music)
    assert {"loud", "quiet"} <= set(re.findall(r"\w+", home.out("browse")))
    for number in range(1, 8, 2):
        nfo = f"<artist><name>Artist {number}</name><mood>Dreamy &amp; Calm</mood><biography>A & B</biography></artist>"
        (home.music / f"Artist {number}/artist.nfo").write_text(nfo)
    assert "dreamy & calm" in home.out("browse")


@needs("chromium")
def test_small_libraries_the_picture_and_the_page(home):
    song(home.music / "0.flac", title=TITLE, genre="<b>$\\x$")
    home.index(home.music)
    assert "only one analysed track" in home.error("map", "-o", home.path / "map.html")
    for number in range(1, 5):
        song(home.music / f"{number}.flac", number, title=TITLE, style=["club", "metal"][number % 2])
    home.index()
    home.out("map", "-o", home.path / "map.png")
    assert len(Image.open(home.path / "map.png").getcolors(1 << 24)) > 500
    assert "choose islands, bass" in home.error("map", "-o", home.path / "map.png", "--layer", "rain")

    for number in range(5, 21):  # enough for timbre and rhythm to disagree
        song(home.music / f"{number}.flac", number, style=list(STYLES)[number % 4], seconds=3)
    home.index()
    home.out("map", "-o", page := home.path / "map.html")
    assert not re.search(r"https?:|src=", page.read_text())
    page.write_text(page.read_text() + PROBE)
    flags = "--headless --disable-gpu --no-first-run --dump-dom".split()
    flags += "--disable-background-networking --disable-component-update --disable-sync".split()
    flags += [f"--user-data-dir={home.path}/chromium", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    dom = subprocess.run(
        [shutil.which("chromium"), *flags, page.as_uri()], capture_output=True, text=True, timeout=120
    ).stdout
    result = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))
    assert result["lists"][:2] == [TITLE * 5, ""]
    assert TITLE in result["lists"][-1]
    assert (result["pictures"], result["bold"]) == (5, 0)
