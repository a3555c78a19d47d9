"""What the analysis sees in a sound, as a PNG."""

from typing import BinaryIO

from matplotlib.figure import Figure

from skipplay.analysis.fluctuation import pattern
from skipplay.analysis.histograms import BPM, periodicity_histogram, spectrum_histogram
from skipplay.analysis.sone import sonogram
from skipplay.analysis.sound import RATE, Sound


def draw(sound: Sound, title: str, out: BinaryIO) -> None:
    figure = Figure((12, 8), layout="constrained")
    figure.suptitle(title, parse_math=False)
    panels = figure.subplot_mosaic("aaa;bbb;cde")
    seconds, along = (0, len(sound.samples) / RATE), "seconds of the excerpts"
    for axes, (name, values, span, x, y) in zip(
        panels.values(),
        (
            ("Spectrogram (dB)", sound.mel_db.T, seconds, along, "mel band"),
            ("Sonogram (sone)", sound.shared(sonogram).T, seconds, along, "critical band"),
            ("Fluctuation pattern", sound.shared(pattern), (0, 10), "modulation (Hz)", "band"),
            ("Spectrum histogram", spectrum_histogram(sound), (0, 23), "critical band", "loudness level"),
            ("Periodicity histogram", periodicity_histogram(sound), (BPM[0], BPM[-1]), "tempo (bpm)", "strength level"),
        ),
        strict=True,
    ):
        image = axes.imshow(
            values, origin="lower", aspect="auto", cmap="magma", extent=(span[0], span[1], 0, len(values))
        )
        axes.set(title=name, xlabel=x, ylabel=y)
        figure.colorbar(image, pad=0.01)
    figure.savefig(out, format="png", dpi=100)
