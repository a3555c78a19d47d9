import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from skipplay import api
from skipplay.analysis import layout, listening
from skipplay.analysis.sound import Sound
from skipplay.demo.styles import STYLES, compose
from skipplay.errors import SkipplayError
from tests.signals import for_the_network, noise, ridges, tone

FROZEN = json.loads((Path(__file__).parent.parent / "data/musicnn.json").read_text())


def penultimate(heard):
    """The original gives the hidden layer after its norm."""
    return listening.network()._norms[2](heard.hidden[0])


def test_the_network_gives_what_the_original_does(model):
    heard = listening.network().listen(ridges()[None])
    assert penultimate(heard) == pytest.approx(FROZEN["patch"]["hidden"], abs=1e-3)
    assert expit(heard.logits[0]) == pytest.approx(FROZEN["patch"]["tags"], abs=1e-4)


def test_from_sound_it_gives_nearly_what_the_original_does_by_resampling(model):
    centred = np.pad(for_the_network(), (352, 0))  # as their first frame is
    heard = listening.network().listen(listening.log_mel(centred)[None, :187])
    assert np.corrcoef(penultimate(heard), FROZEN["sound"]["hidden"])[0, 1] > 0.99
    assert expit(heard.logits[0]) == pytest.approx(FROZEN["sound"]["tags"], abs=0.03)


@pytest.mark.parametrize("samples", [noise(0.6), tone(440, 3), noise(40, 1e-4)], ids=["short", "pure", "faint"])
def test_any_sound_gives_the_stated_layout(model, samples):
    feature = listening.heard(Sound([samples])).astype(np.float16)
    assert (feature.shape, np.isfinite(feature).all()) == ((sum(layout.NETWORK_PARTS),), True)


def test_the_api_has_the_measure(model):
    tracks = [api.features(compose(style, n, n, 9), "neural") for style in STYLES for n in range(2)]
    distances = api.distances(tracks, "neural")
    assert distances == pytest.approx(distances.T, abs=1e-3)
    assert distances.argsort()[:, :2].tolist() == [[n, n ^ 1] for n in range(8)]


def test_the_api_does_not_pass_g1c_plus_off_as_neural(home):
    with pytest.raises(SkipplayError, match="model install"):
        api.features(noise(1), "neural")
