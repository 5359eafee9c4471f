"""The tracker: on clips with the built-in `small`, and on scripted answers for its close calls."""

from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from edge_case import Box, Found, InvalidInput, Tracker, pictures
from edge_case.runtime.finding.tracker import _HELD_WITHIN, _MOST_MISSES, _SEARCH_EVERY
from tests.support import counted_runs, grainy, true_box

SIZE = (320, 240)
LEFT, RIGHT = (0.25, 0.4, 0.4), (0.75, 0.6, 0.4)
HERE, NEAR, THERE = Box(0.1, 0.1, 0.5, 0.5), Box(0.14, 0.1, 0.54, 0.5), Box(0.6, 0.6, 0.9, 0.9)
HELD, LOST = (1 + _HELD_WITHIN) / 2, 2 * _HELD_WITHIN


def clip(places, count):
    scene = pictures.scene(places, SIZE)
    return [grainy(scene, 2, seed) for seed in range(count)]


def labels(answers):
    return [sorted(one.label for one in found) for found in answers]


class Script:
    """Stands for a finder. Whatever the frame, it sees what it was last told to."""

    def __init__(self):
        self.finder, self.in_view, self.searches = self, [], 0

    def frame(self, photo):
        return photo

    def candidates(self, frame):
        self.searches += 1
        return self.in_view

    def distance(self, frame, label, box):
        return next((one.distance for one in self.in_view if one.label == label), LOST)

    def play(self, tracker, views, *, moving=True):
        """What the tracker answers, with each list in view in turn."""
        answers = []
        for number, view in enumerate(views):
            self.in_view = view
            answers.append(
                tracker.update(Image.new("RGB", (8, 8), (0, moving * number % 2 * 255, 0)))
            )
        return answers


def played(*views, moving=True):
    script = Script()
    return script.play(Tracker(script), views, moving=moving)


@pytest.mark.slow
def test_steady_clip_costs_less_than_a_forward_a_frame(small, small_profile):
    tracker, frames = Tracker(small_profile), clip({"red ball": LEFT}, 3 * _SEARCH_EVERY)

    with counted_runs(small) as runs:
        answers = list(map(tracker.update, frames))

    assert labels(answers) == [["red ball"]] * len(frames)
    assert answers[0] == small_profile.find(frames[0])
    assert runs.count("cells") == 3
    assert len(runs) <= 0.75 * len(frames)


@pytest.mark.slow
def test_thing_that_leaves_is_dropped_and_one_that_comes_is_noticed(small_profile):
    tracker = Tracker(small_profile)
    both, star = {"red ball": LEFT, "yellow star": RIGHT}, {"yellow star": RIGHT}
    for places, frames in (({}, 1), (star, 1), (both, _SEARCH_EVERY), (star, _MOST_MISSES + 2)):
        assert labels(map(tracker.update, clip(places, frames)))[-1] == sorted(places)


@pytest.mark.slow
def test_box_follows_a_moved_camera_at_once(small_profile):
    tracker, wide = (
        Tracker(small_profile),
        pictures.scene({"red ball": (0.5, 0.5, 0.4)}, (480, 240)),
    )
    for frame, x in ((wide[:, :320], 0.75), (wide[:, 160:], 0.25)):
        [found] = tracker.update(frame)
        assert found.box.overlap(true_box((x, 0.5, 0.4), SIZE)) > 0.3


@pytest.mark.parametrize("moving", [False, True])
def test_close_call_does_not_flicker(moving):
    sure, unsure = [Found("keys", 0.95, HERE)], [Found("keys", HELD, HERE)]

    answers = played(unsure, sure, *[unsure] * 20, *[[]] * _MOST_MISSES, sure, moving=moving)

    assert labels(answers) == [[], *[["keys"]] * (len(answers) - 1)]
    assert max(one.distance for found in answers for one in found) <= 1


def test_new_label_waits_for_the_place_of_an_old_one_and_not_for_another():
    later = [Found("wallet", 0.5, NEAR), Found("mug", 0.1, THERE)]

    answers = played([Found("keys", 0.5, HERE)], *[later] * (_MOST_MISSES + 1))

    assert labels(answers) == [["keys"], *[["keys", "mug"]] * _MOST_MISSES, ["mug", "wallet"]]
    assert answers[1][0].label == "mug"


def test_box_is_smoothed_nearby_and_jumps_afar():
    _, [near], [far] = played(*([Found("keys", 0.5, box)] for box in (HERE, NEAR, THERE)))
    assert HERE.x0 < near.box.x0 < NEAR.x0
    assert far.box == THERE


def test_still_camera_searches_only_now_and_then_and_a_moving_one_always():
    for moving, searches in ((False, 2), (True, 2 * _SEARCH_EVERY)):
        script = Script()
        script.play(
            Tracker(script), [[Found("keys", 0.5, HERE)]] * 2 * _SEARCH_EVERY, moving=moving
        )
        assert script.searches == searches


@pytest.mark.parametrize("gone", range(3))
def test_still_camera_checks_each_thing_in_turn(gone):
    things = [Found(label, 0.5, HERE) for label in "abc"]
    script, rest = Script(), things[:gone] + things[gone + 1 :]
    tracker = Tracker(script)
    script.play(tracker, [things, *[rest] * gone], moving=False)
    assert script.searches == 1
    script.play(tracker, [rest], moving=False)
    assert script.searches == 2


def test_reset_or_an_edited_source_forgets_what_was_in_view():
    script = Script()
    source = SimpleNamespace(finder=script)
    tracker = Tracker(source)
    for forget in (tracker.reset, lambda: setattr(source, "finder", Script())):
        assert script.play(tracker, [[Found("keys", 0.5, HERE)]]) != [[]]
        forget()
        assert script.play(tracker, [[]]) == [[]]


@pytest.mark.parametrize(("distance", "searches"), [(0.2, 2), (0.99, 1)])
def test_sure_thing_that_fades_is_searched_for_and_a_close_call_is_not(distance, searches):
    script, views = Script(), ([Found("keys", one, HERE)] for one in (distance, HELD))
    script.play(Tracker(script), views, moving=False)
    assert script.searches == searches


def test_empty_source_finds_nothing_and_still_refuses_a_bad_frame():
    tracker = Tracker(SimpleNamespace(finder=None))
    assert tracker.update(np.zeros((4, 4, 3), np.uint8)) == []
    with pytest.raises(InvalidInput):
        tracker.update(np.zeros((4, 4)))
