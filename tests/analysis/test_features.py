import json
from pathlib import Path

import mutagen
import numpy as np
import pytest

from skipplay import api
from skipplay.analysis import clusters, fluctuation, histograms, layout, simple, sone, texture
from skipplay.analysis.container import open_audio
from skipplay.analysis.decode import decode
from skipplay.analysis.features import FEATURES, extract
from skipplay.analysis.identity import digest
from skipplay.analysis.sound import RATE, Sound
from skipplay.demo.library import write_audio
from skipplay.demo.styles import STYLES, compose
from skipplay.errors import SkipplayError
from tests.signals import FORMATS, clicks, frozen_signals, noise, pulsing, song, tone

WITH_NO_MODEL = [name for name in api.MEASURES if name != "neural"]
KINDS = [kind for kind in FEATURES if kind != "network"]


def decoded(path, **options):
    with open_audio(str(path)) as container:
        return decode(container, **{"excerpts": 5, "excerpt_seconds": 6, **options})


def identity(path):
    with open_audio(str(path)) as container:
        return digest(container, str(path))


def test_g1c_matches_the_frozen_reference():
    frozen = json.loads((Path(__file__).parent.parent / "data/g1c.json").read_text())
    features = [api.features(signal) for signal in frozen_signals()]
    assert api.distances(features) == pytest.approx(np.array(frozen["distances"]), abs=2e-4)
    for name in ("gravity", "bass"):
        assert [track[name][0] for track in features] == pytest.approx(frozen[name], rel=1e-4)


def test_one_excerpt_starts_on_the_thesis_sample(tmp_path):
    samples = noise(13.01)
    write_audio(str(tmp_path / "a.wav"), samples, {}, codec="pcm_f32le")
    sound, _ = decoded(tmp_path / "a.wav", excerpts=1, excerpt_seconds=4)
    first = int(np.ceil(len(samples) / 2 - 2 * RATE)) - 1
    assert np.array_equal(sound.samples, samples[first : first + len(sound.samples)])


def test_excerpts_are_spread_over_the_track(tmp_path):
    pitches = [300, 600, 1200, 2400, 4800]
    write_audio(str(tmp_path / "a.mp3"), np.concatenate([tone(hz, 10) for hz in pitches]), {}, codec="libmp3lame")
    sound, seconds = decoded(tmp_path / "a.mp3")
    assert seconds == pytest.approx(50, abs=0.2)
    assert [part.mean(axis=0).argmax() * RATE / 512 for part in sound.by_excerpt(sound.power)] == pytest.approx(
        pitches, abs=43
    )


@pytest.mark.parametrize("form", FORMATS)
def test_every_format_decodes_to_the_same_sound_and_keeps_its_identity_when_retagged(tmp_path, form):
    path = song(tmp_path / f"a.{FORMATS[form][0]}", seconds=9, form=form)
    sound, seconds = decoded(path, excerpts=2, excerpt_seconds=3)
    original, _ = decoded(song(tmp_path / "original.flac", seconds=9), excerpts=2, excerpt_seconds=3)
    assert seconds == pytest.approx(9, abs=0.3)
    assert np.corrcoef(sound.mel_db.mean(axis=0)[:20], original.mel_db.mean(axis=0)[:20])[0, 1] > 0.98

    before, size = identity(path), path.stat().st_size
    assert before != identity(song(tmp_path / f"b.{FORMATS[form][0]}", 1, seconds=9, form=form))
    if form in ("adts", "matroska"):  # mutagen cannot tag these
        return
    file = mutagen.File(path)
    if file.tags is None:
        file.add_tags()
    if isinstance(file.tags, mutagen.id3.ID3):
        file.tags.add(mutagen.id3.TIT2(text="x" * 70000))
    else:
        file["©nam" if path.suffix == ".m4a" else "comment"] = ["x" * 30000] * 3
    file.save(**{"v1": 2} if form == "mp3" else {})
    assert path.stat().st_size != size
    assert identity(path) == before


def test_tracks_that_differ_only_in_the_middle_differ_in_identity(tmp_path):
    for seed in (1, 2):
        write_audio(
            str(tmp_path / f"{seed}.wav"),
            np.concatenate([noise(3), noise(3, seed=seed), noise(3)]),
            {},
            codec="pcm_s16le",
        )
    assert identity(tmp_path / "1.wav") != identity(tmp_path / "2.wav")


@pytest.mark.parametrize("form", ["mp3", "flac", "vorbis", "wav"])
def test_a_truncated_file_gives_what_is_there(tmp_path, form):
    path = song(tmp_path / f"a.{FORMATS[form][0]}", seconds=24, form=form)
    whole = identity(path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    sound, seconds = decoded(path, excerpts=3, excerpt_seconds=3)
    assert seconds == pytest.approx(12, abs=1.5)
    assert len(sound.samples) > 8.5 * RATE
    assert identity(path) != whole


def test_bad_packets_and_a_change_of_format_are_stepped_over(tmp_path):
    write_audio(str(tmp_path / "a.mp3"), tone(500, 5), {}, codec="libmp3lame", bit_rate=64000)
    write_audio(
        str(tmp_path / "b.mp3"), tone(3000, 5), {}, codec="libmp3lame", rate=44100, layout="stereo", bit_rate=64000
    )
    first = bytearray((tmp_path / "a.mp3").read_bytes().replace(b"Info", b"None"))
    first[20000:20900] = np.random.default_rng(0).bytes(900)
    (tmp_path / "both.mp3").write_bytes(first + (tmp_path / "b.mp3").read_bytes())
    sound, _ = decoded(tmp_path / "both.mp3")
    assert sound.power[[50, -50]].argmax(axis=1) * RATE / 512 == pytest.approx([500, 3000], abs=43)


def test_a_vbr_mp3_with_no_header_gets_its_real_length(tmp_path):
    for name, samples, rate in (("a", tone(300, 4), 32000), ("b", noise(40), 160000)):
        write_audio(str(tmp_path / f"{name}.mp3"), samples, {}, codec="libmp3lame", bit_rate=rate)
    joined = b"".join((tmp_path / f"{name}.mp3").read_bytes().replace(b"Info", b"None") for name in "ab")
    (tmp_path / "vbr.mp3").write_bytes(joined)
    assert decoded(tmp_path / "vbr.mp3")[1] == pytest.approx(44, abs=1)


def test_a_long_mix_decodes_no_more_than_a_song(tmp_path):
    header = bytearray(song(tmp_path / "a.wav", form="8 kHz", seconds=1).read_bytes())
    data, size = header.index(b"data"), 3 * 3600 * 16000
    with open(tmp_path / "mix.wav", "wb") as out:  # sparse: sound only where the excerpts fall
        out.write(header[:4] + (size + data).to_bytes(4, "little") + header[8 : data + 4] + size.to_bytes(4, "little"))
        for excerpt in range(5):
            out.seek(data + 8 + size * (2 * excerpt + 1) // 10)
            out.write(header[data + 8 :])
        out.truncate(data + 8 + size)
    sound, seconds = decoded(tmp_path / "mix.wav")
    assert (round(seconds), round(len(sound.samples) / RATE)) == (3 * 3600, 30)


@pytest.mark.parametrize("samples", [tone(440), tone(100, level=0.0005), clicks(60, 0.6), np.ones(RATE, np.float32)])
def test_every_feature_is_finite_and_of_one_length_for_odd_sounds(samples):
    usual, odd = (extract(Sound([each]), KINDS) for each in (noise(1), samples))
    assert all(np.isfinite(odd[kind]).all() and odd[kind].shape == usual[kind].shape for kind in KINDS)
    for measure in WITH_NO_MODEL:
        distances = api.distances([usual, odd, odd], measure)
        assert np.isfinite(distances).all()
        assert distances[1, 2] < distances[0, 1]


def test_the_layout_describes_the_texture():
    assert tuple(block.size for block in texture.blocks(Sound([noise()]))) == layout.BLOCKS


def test_the_texture_ignores_loudness():
    music = compose("club", 0, 0, 12)
    assert texture.texture(Sound([music / 8])) == pytest.approx(texture.texture(Sound([music])), abs=0.01)


def test_the_fluctuation_pattern_peaks_at_the_modulation():
    for hz in (2, 4, 7):
        peak = fluctuation.pattern(Sound([pulsing(hz)])).sum(axis=0).argmax()
        assert (peak + 1.5) * RATE / 512 / 128 == pytest.approx(hz, abs=0.4)


def test_rhythm_windows_do_not_straddle_excerpts():
    steady, jumping = (
        [noise(6, level, seed) for seed, level in enumerate(levels)] for levels in ([0.1] * 4, [0.2, 0.01] * 2)
    )
    assert fluctuation.pattern(Sound(jumping)).sum() == pytest.approx(
        fluctuation.pattern(Sound(steady)).sum(), rel=0.02
    )


def test_the_ear_model():
    assert sone.sone(np.array([0, 40, 50, 60.0])) == pytest.approx([0, 1, 2, 4])
    khz = np.linspace(0.1, 11, 500)
    assert khz[sone.outer_ear_db(khz).argmax()] == pytest.approx(3.3, abs=0.1)
    assert sone.spreading_db(np.array([0.0]))[0] == pytest.approx(0, abs=0.01)
    loudness = sone.sonogram(Sound([tone(1000)])).mean(axis=0)
    assert loudness.argmax() == 8  # 920 to 1080 Hz
    assert loudness[11] > 2 * loudness[5]  # masking spreads upwards


def test_histograms_show_the_band_and_the_tempo():
    spectrum = histograms.spectrum_histogram(Sound([tone(1000)]))
    assert (spectrum.sum(axis=0).argmax(), spectrum[-1, 8], spectrum[1, 20]) == (8, 1, 0)
    for bpm in (100, 130):
        strongest = histograms.tempo_strengths(Sound([clicks(bpm)])).mean(axis=0).argmax()
        assert histograms.BPM[strongest] + 2.5 == pytest.approx(bpm, abs=8)
    beat, none = (histograms.periodicity_histogram(Sound([each])).sum() for each in (clicks(120), tone(440, 12)))
    assert beat > 10 * none


def test_the_simple_features():
    low, high, hiss, beats = (Sound([each]) for each in (tone(200), tone(5000), noise(), clicks(120)))
    assert simple.zero_crossings(low) == pytest.approx(400, rel=0.01)
    assert simple.rms(low) == pytest.approx(0.5 / 2**0.5, rel=0.01)
    assert simple.loudness(Sound([noise(level=0.2)])) - simple.loudness(hiss) == pytest.approx(6.02, abs=0.01)
    assert simple.centroid(low) < simple.centroid(hiss) < simple.centroid(high)
    assert simple.noisiness(Sound([sum(tone(hz, level=0.02) for hz in range(900, 9000, 400))])) > simple.noisiness(hiss)
    assert simple.percussiveness(beats) > 3 * simple.percussiveness(low)
    slow, fast = (Sound([pulsing(hz)]) for hz in (0.7, 8))
    assert simple.fp_max(fast) > 3 * simple.fp_max(hiss)
    assert simple.fp_sum(beats) > 3 * simple.fp_sum(hiss)
    assert simple.focus(fast) < simple.focus(hiss)
    assert simple.aggressiveness(slow) > simple.aggressiveness(fast)
    assert fluctuation.gravity(slow) < fluctuation.gravity(fast)
    bass, treble = (Sound([pulsing(4, carrier=tone(hz, 12))]) for hz in (80, 6000))
    assert simple.low_dominance(bass) > 10 * simple.low_dominance(treble)
    assert fluctuation.bass(bass) > 10 * fluctuation.bass(treble)


@pytest.mark.parametrize("model", [clusters.mixture, clusters.kmeans, clusters.merged_kmeans])
def test_cluster_priors_follow_the_time_spent_on_each_sound(model):
    sound = Sound([tone(300, 3) + noise(3, 0.01), tone(4000, 9) + noise(9, 0.01)])
    rows, first = model(sound), sound.mfcc[:100].mean(axis=0)
    near_first = np.linalg.norm(rows[:, 1:20] - first, axis=1) < np.linalg.norm(
        rows[:, 1:20] - sound.mfcc[-100:].mean(axis=0), axis=1
    )
    assert rows[:, 0].sum() == pytest.approx(1)
    assert rows[near_first, 0].sum() == pytest.approx(0.25, abs=0.01)


def test_g30s_merges_clusters_that_are_the_same():
    sound = Sound([tone(RATE / 512 * 10, 3), tone(RATE / 512 * 80, 3)])
    assert np.count_nonzero(clusters.merged_kmeans(sound)[:, 0]) == 2


@pytest.fixture(scope="module")
def styled_features():
    return [extract(Sound([compose(style, 0, track, 18)]), KINDS) for style in STYLES for track in range(2)]


@pytest.mark.parametrize("measure", [*WITH_NO_MODEL, {"g1": 1, "sh": 1, "centroid": 0.5}])
def test_every_measure_is_symmetric_and_tells_styles_apart(styled_features, measure):
    distances = api.distances(styled_features, measure)
    assert distances == pytest.approx(distances.T, abs=1e-3 * float(distances.max()))
    assert (np.diag(distances) == 0).all()
    same = np.equal.outer(*[np.arange(8) // 2] * 2)
    assert distances[same & ~np.eye(8, dtype=bool)].mean() < 0.7 * distances[~same].mean()


def test_g1c_plus_stays_symmetric_past_its_shortlist(styled_features):
    random = np.random.default_rng(0)
    tracks = [
        {**track, "texture": track["texture"] + random.normal(0, 0.3, len(track["texture"]))}
        for track in styled_features * 70
    ]
    distances = api.distances(tracks, "g1c+")
    assert np.abs(distances - distances.T).max() < 2e-3


def test_mixture_distances_between_single_gaussians_are_the_known_divergence():
    def model(mean):
        rows = np.ones((30, 39), np.float32)
        rows[1:, 0], rows[0, 1] = 0, mean
        return {"profile": np.zeros(1), **dict.fromkeys(("g30", "g30s", "ls30"), rows.ravel())}

    # Unit variances and means 3 apart: KL is 4.5 each way, and LS 30 uses twice the sum, as G1 does.
    for measure, expected in (("g30", 9), ("g30s", 9), ("ls30", 18)):
        assert api.distances([model(0), model(3)], measure)[0, 1] == pytest.approx(expected, rel=0.01)


def test_the_api_names_the_valid_choices():
    with pytest.raises(SkipplayError, match="g1c, g1, g30"):
        api.features(noise(), "g2")
    with pytest.raises(SkipplayError, match="percussiveness"):
        api.features(noise(), {"g1": -1})
    with pytest.raises(SkipplayError, match="one row of floats"):
        api.features(np.zeros((2, RATE)))
    with pytest.raises(SkipplayError, match="limited to 1,500"):
        api.distances([{}] * 1501, "g30")
