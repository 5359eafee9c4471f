"""The constants that are fitted to a model."""

import numpy as np
import pytest

from edge_case.evaluation.calibration import EmbeddedEpisode, calibrated, is_calibrated
from edge_case.runtime.bundles.settings import Defaults


def episodes(noise, length=1.0, width=400):
    """Their embeddings have a root mean square of `length`, and `noise` of their power is noise."""
    rng = np.random.default_rng(0)
    signal, scatter = rng.normal(size=(3, 1, 6, width)), rng.normal(size=(3, 8, 6, width))
    embeddings = length * (np.sqrt(1 - noise) * signal + np.sqrt(noise) * scatter)
    return [EmbeddedEpisode(one.astype(np.float32), 5) for one in embeddings]


@pytest.mark.parametrize("noise", [0.05, 0.3, 0.8])
@pytest.mark.parametrize("length", [0.01, 1, 50])
def test_spread_is_the_cosine_distance_within_a_class(noise, length):
    fitted = calibrated(Defaults(strength=0.5), episodes(noise, length))
    assert fitted.unknown.prior_spread == pytest.approx(noise, rel=0.06)
    assert (fitted.strength, is_calibrated(fitted)) == (0.5, True)


def test_scale_is_lower_for_harder_classes_and_for_longer_embeddings():
    def scale(noise, length):
        return calibrated(Defaults(), episodes(noise, length)).mahalanobis_scale

    assert scale(0.995, 1) < scale(0.95, 1) < scale(0.5, 1)
    assert scale(0.95, 0.001) == pytest.approx(100 * scale(0.95, 0.01), rel=0.15)


def test_embeddings_of_zero_give_valid_constants():
    assert calibrated(Defaults(), episodes(0.5, length=0)).unknown.prior_spread == 0.01


def test_only_the_two_constants_count_as_calibration():
    assert not is_calibrated(Defaults(passes=1, strength=0.5))
    assert not is_calibrated(Defaults.model_validate_json(Defaults().model_dump_json()))
    assert is_calibrated(Defaults(mahalanobis_scale=0.1))
    assert is_calibrated(Defaults().changed(unknown={"prior_spread": 0.2}))
