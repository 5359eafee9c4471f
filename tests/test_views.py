"""Near-copies count once, and blank photos not at all."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_case.runtime import heads
from edge_case.runtime.heads import views
from tests.embeddings import CONTEXTS, cosine_distance, embedded, mean_distance

COUNTS = st.lists(st.integers(1, 9), min_size=1, max_size=5)


def plain_views(embeddings, classes, blank):
    units = embeddings / np.linalg.norm(embeddings.astype(np.float64), axis=1, keepdims=True)
    shown = [np.flatnonzero(classes == k) for k in range(classes.max() + 1)]
    shown = [photos if blank[photos].all() else photos[~blank[photos]] for photos in shown]
    gaps = [mean_distance(units[a], units[b]) for a in shown for b in shown if a is not b]
    reach, groups = min(0.09, 0.17 * np.mean(gaps or 1)), []
    for photos in shown:
        own = []
        for photo in photos:
            apart = [cosine_distance(units[photo], units[view].sum(0)) for view in own[-64:]]
            if min(apart, default=1) < reach:
                own[-64:][np.argmin(apart)].append(photo)
            else:
                own.append([photo])
        groups += own
    numbers = {photo: number for number, view in enumerate(groups) for photo in view}
    return [numbers.get(photo, -1) for photo in range(len(classes))]


def on_a_circle(degrees, classes, blank=()):
    angles = np.radians(degrees)
    embeddings = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    blank = np.isin(range(len(classes)), blank)
    return views.group(embeddings, np.array(classes, np.int32), blank).tolist()


@pytest.mark.parametrize("name", CONTEXTS)
def test_views_equal_their_plain_form(name):
    photos = CONTEXTS[name][:3]
    assert views.group(*photos).tolist() == plain_views(*photos)


@given(COUNTS, st.integers(2, 8), st.integers(0, 2**32), st.sets(st.integers(0, 9)))
def test_views_equal_their_plain_form_where_many_are_close(counts, size, seed, blank):
    context = embedded(counts, size, seed=seed, copies=4, blank=list(blank))
    grouped = views.group(*context[:3])
    assert grouped.tolist() == plain_views(*context[:3])
    assert views.fit_classes(grouped, context.classes)


def test_photo_joins_the_nearest_view_within_24_degrees():
    assert on_a_circle([0, 24], [0, 0]) == [0, 0]
    assert on_a_circle([0, 25], [0, 0]) == [0, 1]
    assert on_a_circle([0, 40, 22], [0, 0, 0]) == [0, 1, 1]


def test_look_alikes_keep_apart_the_views_that_distant_classes_merge():
    assert on_a_circle([0, 15, 90], [0, 0, 1]) == [0, 0, 1]
    assert on_a_circle([0, 15, 30], [0, 0, 1]) == [0, 1, 2]


def test_blank_photo_has_no_view_unless_its_class_has_no_other():
    assert on_a_circle([0, 90, 180], [0, 1, 0], blank=[0, 1]) == [-1, 1, 0]


@pytest.mark.parametrize(("count", "view"), [(64, 0), (65, 65)])
def test_photo_is_compared_with_the_latest_64_views(count, view):
    embeddings = np.eye(count, dtype=np.float32)[[*range(count), 0]]
    classes = np.zeros(count + 1, np.int32)
    assert views.group(embeddings, classes, classes.astype(bool))[-1] == view


def assert_same_answers(one, other, queries):
    assert one.views.max() == other.views.max()
    for query in queries:
        a, b = one.classify(query), other.classify(query)
        assert (a.label, a.known) == (b.label, b.known)
        assert a.distance == pytest.approx(b.distance, abs=1e-4)
        assert a.scores == pytest.approx(b.scores, abs=1e-3)


@given(COUNTS, st.sampled_from([name for name in heads.FIT if name != "linear"]), st.data())
def test_copies_of_any_photos_change_no_view_count_and_no_answer(counts, head, data):
    context = embedded(counts, 64, seed=data.draw(st.integers(0, 2**32)))
    rows = range(sum(counts))
    repeats = data.draw(st.lists(st.tuples(st.sampled_from(rows), st.integers(1, 100)), max_size=5))
    copied = context.rows([*rows, *(row for row, times in repeats for _ in range(times))])
    queries = context.embeddings + np.random.default_rng(0).normal(size=64).astype(np.float32)
    assert_same_answers(context.fit(head), copied.fit(head), queries)


def test_blank_photos_change_no_answer():
    context = embedded([4, 3, 2], 64, blank=[0, 4, 5])
    assert_same_answers(context.fit(), context.rows(~context.blank).fit(), context.embeddings)
