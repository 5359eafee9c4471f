"""Photos that are fed one by one give what `adapt` does."""

from unittest import mock

import numpy as np
import pytest

from edge_case import InvalidInput, LimitExceeded
from edge_case.runtime import limits
from edge_case.runtime.adaptation.context import round_robin


@pytest.mark.parametrize("passes", [None, 1, 2])
def test_one_buffer_in_the_contexts_order_gives_the_same_profile(bundle, photos, passes):
    labels, adaptation = sorted(photos), bundle.start_adaptation(passes=passes)
    buffer = np.empty_like(photos[labels[0]][0])
    for index, photo in round_robin([photos[label] for label in labels]):
        with pytest.raises(InvalidInput):
            adaptation.add("stray", "no such photo.jpg")
        buffer[:] = photo
        adaptation.add(labels[index], buffer)
    assert adaptation.finish().to_bytes() == bundle.adapt(photos, passes=passes).to_bytes()


@pytest.mark.parametrize("passes", [None, 1])
def test_any_order_finds_the_same(bundle, photos, queries, passes):
    adaptation = bundle.start_adaptation(passes=passes, find=True)
    for label in sorted(photos, reverse=True):
        for photo in photos[label]:
            adaptation.add(label, photo)
    ours, theirs = adaptation.finish(), bundle.adapt(photos, passes=passes, find=True)
    assert all(ours.find(photo) == theirs.find(photo) for photo in queries.values())
    assert any(map(ours.find, queries.values()))


def test_first_pass_is_run_at_once_and_more_photos_may_follow(bundle, photos):
    adaptation, [first, second, *_] = bundle.start_adaptation(passes=1), photos["red ball"]
    adaptation.add("caf\u00e9", first)
    with mock.patch.object(bundle.graphs, "run", side_effect=AssertionError("A graph ran.")):
        earlier = adaptation.finish()
    adaptation.add("cafe\u0301", second)
    assert earlier.photo_counts == {"caf\u00e9": 1}
    assert adaptation.finish().photo_counts == {"caf\u00e9": 2}


@pytest.mark.parametrize("limit", ["CLASSES", "PHOTOS"])
def test_a_refused_photo_loses_nothing(bundle, photos, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    adaptation, photo = bundle.start_adaptation(), photos["red ball"][0]
    with pytest.raises(InvalidInput, match="no photos"):
        adaptation.finish()
    with pytest.raises(InvalidInput, match="label"):
        adaptation.add(" ", photo)
    adaptation.add("a", photo)
    with pytest.raises(LimitExceeded, match=limit.lower()):
        adaptation.add("b", photo)
    assert adaptation.finish().labels == ("a",)
