import math
import os
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array

from skipplay.artists import nfo, terms
from tests.signals import song

BIOGRAPHIES = {
    "Anvil Choir": "Thrash from Gävle, with chainsaws. Chainsaws and bagpipes.",
    "Blast Furnace": "Thrash from Leeds.",
    "Cloud Nine": "Drones with bagpipes and chainsaws, from Gävle.",
    "Dew Point": "Drones for sleeping.",
}


@pytest.fixture
def written(home):
    """Two metal bands and three ambient ones. The first and the third are described alike."""
    for number, artist in enumerate([*BIOGRAPHIES, "Echo Lake"]):
        for take in range(2):
            style = "metal" if number < 2 else "ambient"
            song(home.music / artist / f"Album/{take}.flac", 2 * number + take, style=style, seconds=4, artist=artist)
    for artist, text in BIOGRAPHIES.items():
        (home.music / artist / "artist.nfo").write_text(
            f"<artist><name>{artist}</name><biography>{text}</biography></artist>"
        )
    home.index(home.music)
    return home


def similar(home, *words):
    return home.json("artists", "similar", *words)


def test_weights_are_the_thesiss():
    for seed in range(20):
        counts = np.random.default_rng(seed).poisson(0.8, (6, 9)) + np.eye(6, 9)
        expected = np.array(
            [
                [n and (1 + math.log2(n)) * math.log2(6 / np.count_nonzero(counts[:, t])) for t, n in enumerate(row)]
                for row in counts
            ]
        )
        expected /= np.linalg.norm(expected, axis=1, keepdims=True) + 1e-9
        assert terms.weighted(csr_array(counts)).toarray() == pytest.approx(expected, abs=1e-5)


def test_the_best_term_is_the_one_that_sets_a_group_apart():
    assert terms.merits(np.array([[3.0, 2, 0], [3, 0, 2]])).argmax(axis=1).tolist() == [1, 2]


def test_a_genre_is_one_term_however_it_is_written():
    assert terms.counted("The Hip-Hop and hip hop of 1994, or rap") == {"hip-hop": 3}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            "<artist>\n<name>Mötley</name>\n<genre>Glam</genre>\n<biography>A\u0308rger spandex</biography>",
            "utf-8",
        ),
        ("<artist>\r\n<name>Mötley</name><genre>Glam</genre><biography>Ärger & spandex</biography>", "cp1252"),
        ("<ARTIST><NAME>Mötley</NAME><GENRE>GLAM</GENRE><BIOGRAPHY>Ärger[CR]spandex</BIOGRAPHY></ARTIST>", "utf-16"),
        (
            '<?xml version="1.0"?><artist><name>M&#246;tley</name><style></style><mood /><born>Ohio</born>'
            '<genre clear="true">Glam</genre>'
            "<biography><![CDATA[<b>Ärger</b>\n\nspandex wasn't. Read more on Last.fm]]></biography></artist>",
            "utf-8-sig",
        ),
    ],
)
def test_an_nfo_reads_the_same_however_it_was_saved(tmp_path, text, encoding):
    (path := tmp_path / "artist.nfo").write_bytes(text.encode(encoding))
    assert nfo.read(os.fsencode(path)) == ("Mötley", Counter(glam=terms.MENTIONS, ärger=1, spandex=1))


def test_text_and_sound_disagree_and_both_lists_everyone(written):
    by_text, by_sound, by_both = (similar(written, "anvil choir", "--by", by) for by in ("text", "sound", "both"))
    assert [each["artist"] for each in by_text] == ["Cloud Nine", "Blast Furnace", "Dew Point"]
    assert [set(each["words"]) for each in by_text] == [{"bagpipes", "chainsaws", "gävle"}, {"thrash"}, set()]
    assert by_text[-1]["distance"] == 1
    assert by_sound[0]["artist"] == "Blast Furnace"
    assert {each["artist"] for each in by_both[:2]} == {"Blast Furnace", "Cloud Nine"}
    assert len(by_both) == 4
    for listed in (by_text, by_sound, by_both):
        assert [each["distance"] for each in listed] == sorted(each["distance"] for each in listed)
    assert "chainsaws" in written.out("artists", "similar", "-n", "2", "Anvil")
    assert "did you mean Anvil Choir?" in written.error("artists", "similar", "Anvl Choir")


def test_an_nfo_that_comes_changes_or_goes_counts_at_once(written):
    def nearest():
        return similar(written, "Dew Point", "--by", "text")[0]["artist"]

    assert nearest() == "Cloud Nine"
    (added := written.music / "Echo Lake/Artist.nfo").write_text("Plain text: drones for sleeping.")
    assert nearest() == "Echo Lake"
    added.write_text("<artist><name>Ekosjön</name><biography>Drones for sleeping.</biography></artist>")
    assert nearest() == "Echo Lake"
    added.write_text("Polka.")
    assert nearest() == "Cloud Nine"
    added.unlink()
    assert "no text about" in written.error("artists", "similar", "Echo Lake", "--by", "text")
    (written.path / "cache/artists.db").write_bytes(b"damaged" * 1000)
    assert "has been removed" in written.error("artists", "similar", "Dew Point")
    assert nearest() == "Cloud Nine"
