"""Which photos show nothing."""

import numpy as np
import pytest

from edge_case import pictures
from edge_case.runtime import limits
from edge_case.runtime.photos.blank import is_blank

sizes = pytest.mark.parametrize("size", [limits.SMALLEST_SIZE, 67, 224])


def filled(size, colour, noise=0):
    return np.random.default_rng(0).normal(colour, noise, (size, size, 3)).clip(0, 255).astype("u1")


@sizes
@pytest.mark.parametrize(
    ("colour", "noise"),
    [(0, 0), (12, 8), (255, 0), (250, 4), ((150, 20, 10), 5)],
    ids=["black", "noisy black", "white", "noisy white", "a lit finger"],
)
def test_one_colour_is_blank(size, colour, noise):
    assert is_blank(filled(size, colour, noise))


@sizes
@pytest.mark.parametrize(
    ("ground", "where", "ink"),
    [
        (255, np.s_[1, 5:20], 0),
        (128, np.s_[5:8, 9:12], 230),
        (0, np.s_[8:16, 8:16], 30),
        (100, np.s_[:16], (160, 100, 100)),
    ],
    ids=["a thin drawing", "a tiny object", "a dim object", "no change in green"],
)
def test_little_on_one_colour_is_not_blank(size, ground, where, ink):
    photo = filled(size, ground)
    photo[where] = ink
    assert not is_blank(photo)


@sizes
def test_pictures_are_not_blank_even_in_poor_light(size):
    for [photo] in pictures.generate(1, size).values():
        assert not is_blank(photo)
        assert not is_blank(photo // 3)


@pytest.mark.parametrize("passes", [None, 2])
@pytest.mark.parametrize("noise", [0, 6])
def test_covered_lens_is_unknown_even_if_it_was_taught(bundle, photos, queries, passes, noise):
    covered = filled(300, 5, noise)
    context = photos | {"red ball": [covered, *photos["red ball"]], "dark": [covered]}
    profile = bundle.adapt(context, passes=passes)
    assert profile.predict(covered).known_label is None
    assert profile.predict(queries["red ball"]).known_label == "red ball"
    assert profile.photo_counts["red ball"] == 4
