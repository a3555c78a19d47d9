"""Large libraries made by perturbing real features. Their files are hard links to real MP3s, so they play."""

import os
import shutil
import time
from pathlib import Path

import numpy as np

from benchmarks.harness import Installed, report, wall_ms
from skipplay.analysis import model
from skipplay.analysis.features import FEATURES
from skipplay.analysis.gaussian import packed
from skipplay.analysis.summary import with_square
from skipplay.config.settings import Settings
from skipplay.library import scan, snapshot
from skipplay.library.exclusions import Exclusions
from skipplay.library.index import index_folder, reading
from skipplay.library.jobs import Analysed
from skipplay.library.ledger import writing
from skipplay.library.scanner import Changed
from skipplay.library.tables import stored_features
from skipplay.library.track import Tags
from skipplay.radio.plays import Verdict
from skipplay.similarity.measures import G1C_PLUS
from skipplay.stations import directory, judging, log
from skipplay.stations.pick import Origin, Pick
from skipplay.stations.store import Store

VERDICTS = 1000
_GENRES = [(), (), (), *((name,) for name in "Rock Jazz Pop Metal Reggae Soul Folk Techno Baroque".split())]
_SYLLABLES = "ba ko mi ra su te lo van dor el ni qua zen pi gu sha".split()


def library(music, mp3_folder, work, size):
    """`mp3_folder` has the files to link to."""
    home = _home(work / str(size))
    if not (home.path / "built").exists():
        real = _real_features(music, _home(work / "real"))
        shutil.rmtree(home.path)
        home = _home(home.path)
        _fill(home, real, sorted(mp3_folder.iterdir()), size)
        report(
            "fit, tables and matrix from stored features",
            wall_ms(lambda: home.out("index", home.music, timeout=3600)) / 1000,
            "s",
        )
        listen("long", min(VERDICTS, size // 2))
        (home.path / "built").touch()
    return home


def _home(path):
    path.mkdir(parents=True, exist_ok=True)
    os.environ["SKIPPLAY_HOME"] = str(path)
    return Installed(path)


def _real_features(music, home):
    home.out("index", music, timeout=3600)
    with reading(index_folder(Settings())) as index:
        kinds = [*G1C_PLUS.kinds, *([] if model.trouble() else ["network"])]
        slots = np.flatnonzero(snapshot.load(index, G1C_PLUS).catalog.seconds > 30)[:2000]
        return {kind: stored_features(index, kind, slots) for kind in kinds}


def _gaussians(real, random, count):
    """The second half of a stored Gaussian holds its second moments, then its mean."""
    made = []
    for row in real[np.arange(count) % len(real)].astype(float):
        moment, mean = np.zeros((19, 19)), row[400:419]
        moment[np.triu_indices(19)] = row[210:400]
        covariance = moment + np.triu(moment, 1).T - np.outer(mean, mean)
        stretch = np.exp(random.normal(0, 0.15, 19))
        made.append(
            packed(
                mean + random.normal(0, 0.4, 19) * np.sqrt(np.diag(covariance).clip(0)),
                covariance * np.outer(stretch, stretch),
            )
        )
    return np.array(made, np.float32).reshape(-1, len(real), real.shape[1])


def _fill(home, real, sources, size):
    random, count = np.random.default_rng(size), len(real["g1"])
    gaussians = _gaussians(real["g1"], random, count * (min(size, 20_000) // count + 1))

    def name(words):
        return " ".join("".join(_SYLLABLES[at] for at in random.integers(16, size=3)).title() for _ in range(words))

    with writing(index_folder(Settings()), Exclusions()) as ledger:
        for first in range(0, size, 10):
            if first % 30 == 0:  # an artist lies between two real tracks, and has three albums
                artist, (base, other), share = name(2), random.integers(count, size=2).tolist(), random.uniform(0, 0.5)
                centre = {kind: (1 - share) * values[base] + share * values[other] for kind, values in real.items()}
                spread = {kind: 0.5 * np.abs(values[base] - values[other - 1]) for kind, values in real.items()}
            album, year = name(2), int(random.integers(1950, 2025))
            folder = home.music / artist / f"{album} {first}"
            folder.mkdir(parents=True)
            titles = {f"{n:02} {title}.mp3": title for n in range(min(10, size - first)) for title in [name(2)]}
            for at, file in enumerate(titles):
                os.link(sources[(first + at) % len(sources)], folder / file)
            stamps = {file: scan.stamp((folder / file).stat()) for file in titles}
            ledger.record_folder(Changed(scan.Folder(str(home.music), str(folder), stamps), {}, {}))
            while job := ledger.next_job(()):
                made = {
                    kind: centre[kind] + spread[kind] * random.standard_normal(len(centre[kind]), np.float32)
                    for kind in real
                }
                made |= {
                    "g1": gaussians[random.integers(len(gaussians)), base],
                    "fp": with_square(np.abs(made["fp"][:-1])),
                }
                features = {kind: values.astype(FEATURES[kind].dtype).tobytes() for kind, values in made.items()}
                tags = Tags(titles[Path(job.relative).name], (artist,), album, genres=_GENRES[base % 12], year=year)
                analysed = Analysed(int(random.integers(-(2**63), 2**63 - 1)), tags, 240.0, features)
                ledger.record_result(job, analysed, G1C_PLUS.kinds)
            if first % 5000 == 0:
                ledger.db.commit()
        ledger.db.commit()


def listen(name, plays):
    """A station with a verdict on each of its plays. They are of different tracks, as far as the library goes."""
    with Store() as store, store.changing(), reading(index_folder(Settings())) as index:
        (station, first), tracks = store.next_numbers(), index.all_tracks()
        order, began = np.random.default_rng(0).permutation(len(tracks)), time.time() - 240 * plays
        directory.tune_in(store, station, name, began)
        log.add_seed(store, station, first, tracks[order[0]], began, played=True)
        for count in range(1, plays):
            number, pick = first + count, Pick(tracks[order[count % len(order)]], "", Origin.RADIO)
            log.begin(store, station, number, pick, began + 240 * count)
            log.note_progress(store, number, position_s=0, heard_s=20)
            judging.judge(store, log.get(store, number), Verdict.ACCEPTED if count % 3 else Verdict.SKIPPED, idle=0)
            log.note_fit(store, number, 0.8)
