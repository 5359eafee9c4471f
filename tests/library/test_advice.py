"""Each kind of advice is given where it is due."""

import numpy as np
import pytest
from PIL import Image, ImageFilter

from edge_case import Advice, Library, Region, pictures
from edge_case import AdviceCode as Code
from tests.sdk_lessons import CASES, advice_on

BALLS = pictures.generate(4, 160)["red ball"]


@pytest.mark.parametrize("name", CASES)
def test_embeddings_give_their_advice(name):
    assert advice_on(CASES[name]) == CASES[name].advice


def test_spoiled_photos_are_named_and_kept(library):
    sharp = Image.fromarray(BALLS[0])
    spoiled = [
        sharp,
        BALLS[1] // 8,
        sharp.filter(ImageFilter.GaussianBlur(3)),
        np.full_like(BALLS[0], 255),
        sharp.reduce(10),
        Region(sharp, (0.4, 0.4, 0.5, 0.5)),
    ]
    with library.edit():
        lesson = library.add("red ball", spoiled)
        assert lesson.advice == (
            Advice(Code.DARK, (1, 3)),
            Advice(Code.BLURRED, (2,)),
            Advice(Code.TOO_SMALL, (4, 5)),
        )
    assert (lesson.seen, lesson.kept, lesson.first) == (6, 6, 3)
    assert len(library.photos("red ball")) == 9
    assert lesson.advice[:2] == (Advice(Code.DARK, (1, 3)), Advice(Code.BLURRED, (2,)))


def test_advice_in_an_edit_is_complete_at_its_end(folder, bundle):
    with (library := Library(folder, bundle)).edit():
        library.add("ball", BALLS)
        lesson = library.add("again", BALLS)
        gone = library.add("gone", BALLS)
        library.remove("gone")
    assert Advice(Code.ALREADY_TAUGHT, label="ball") in lesson.advice
    assert gone.advice == ()


def test_a_lesson_of_dark_photos_gets_no_other_advice(library):
    assert library.add("night", [BALLS[0] * 0] * 3).advice == (Advice(Code.DARK, (0, 1, 2)),)
