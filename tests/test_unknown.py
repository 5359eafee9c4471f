"""The boundary between known and unknown, on embeddings alone."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from edge_case.runtime import heads
from edge_case.runtime.bundles.settings import UnknownSettings
from edge_case.runtime.heads.unknown import Boundary
from tests.embeddings import CONTEXTS, embedded, mean_distance
from tests.support import examples_of

contexts = st.builds(
    embedded,
    st.lists(st.integers(1, 12), min_size=1, max_size=5),
    st.integers(2, 60),
    seed=st.integers(0, 2**32),
    rooms=st.integers(0, 8),
)


def dense_directions(classes, rooms):
    chosen = [rows[np.arange(8) * len(rows) // 8] if len(rows) > 8 else rows for rows in classes]
    moments = sum(rows.T @ rows / len(rows) for rows in chosen) + rooms.T @ rooms
    inverse = np.linalg.inv(np.eye(len(moments)) + moments / 0.075)
    for rows, some in zip(classes, chosen, strict=True):
        centre, mean = rows.mean(0), some.mean(0)
        contrast = inverse @ mean / (mean @ inverse @ mean)
        yield 0.55 * centre / np.linalg.norm(centre) + 0.45 * contrast


def pairwise_radii(classes, prior_spread):
    """From the distances between views, where the runtime takes a short cut through centres."""
    gaps = [[mean_distance(a, b) for b in classes if b is not a] for a in classes]
    gaps = gaps if len(classes) > 1 else [[1.7 * prior_spread]]
    own = [(1 - rows @ rows.T).sum() / max(len(rows) ** 2 - len(rows), 1) for rows in classes]
    reach = min(0.09, 0.17 * np.mean(gaps))
    weights = [
        min(len(rows) - 1, 4) * np.interp(spread, [reach, 1.6 * reach], [0, 1])
        for rows, spread in zip(classes, own, strict=True)
    ]
    pooled = np.average([0.63 * np.mean(gaps), *own], weights=[1.5, *weights])
    for rows, apart, spread, weight in zip(classes, gaps, own, weights, strict=True):
        spread = min(0.99, np.average([pooled, spread], weights=[6, weight]))
        expected = max(0, 1 - (1 - spread) / np.linalg.norm(rows.mean(0)))
        wider = np.interp(len(rows), [5, 15], [1, 1.1])
        yield min(0.635, wider * (0.076 + 0.98 * expected + 0.135 * min(apart)))


def test_two_frames_that_just_fail_to_merge_shrink_no_radius():
    lone = np.eye(6, 8)
    moved = 0.905 * lone[0] + np.sqrt(1 - 0.905**2) * np.eye(8)[7]
    examples = examples_of([*lone, moved], [*range(6), 0])
    settings, rooms = UnknownSettings(), np.empty((0, 8), np.float32)

    with_frame = Boundary.fit(examples, rooms, settings).radii

    alone = Boundary.fit(examples_of(lone, range(6)), rooms, settings).radii
    np.testing.assert_allclose(with_frame, alone, rtol=0.02)


def assert_dense(context, prior_spread):
    examples = examples_of(context.embeddings, context.classes)
    units = context.embeddings.astype(np.float64)
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    classes = [units[context.classes == k] for k in range(len(examples.means))]

    fitted = Boundary.fit(examples, context.rooms, UnknownSettings(prior_spread=prior_spread))

    directions = [*dense_directions(classes, context.rooms)]
    np.testing.assert_allclose(fitted.directions, directions, rtol=1e-4, atol=1e-4)
    np.testing.assert_allclose(fitted.radii, [*pairwise_radii(classes, prior_spread)], atol=1e-4)


@given(contexts, st.floats(0.05, 0.95))
def test_boundary_equals_its_dense_form(context, prior_spread):
    assert_dense(context, prior_spread)


@pytest.mark.parametrize("name", CONTEXTS)
def test_boundary_of_what_the_sdks_are_given_equals_its_dense_form(name):
    assert_dense(CONTEXTS[name], 0.4)


@given(contexts, st.sampled_from([name for name in heads.FIT if name != "linear"]))
def test_distance_and_known_belong_to_the_labels_class(context, head):
    fitted, rng = context.fit(head), np.random.default_rng(0)
    directions, radii = fitted.boundary
    pairs = context.embeddings + rng.permutation(context.embeddings)
    for query in pairs * rng.uniform(0.1, 2, (len(pairs), 1)).astype(np.float32):
        result = fitted.classify(query)
        k = fitted.labels.index(result.label)
        distance = max(0, 1 - directions[k] @ query / np.linalg.norm(query)) / radii[k]
        assert k == fitted.head.scores(query).argmax()
        assert result.distance == pytest.approx(distance, abs=1e-4)
        assert result.known == (result.distance <= 1)
        assert result.known_label == (result.label if result.known else None)


@given(contexts)
def test_blank_query_is_never_known(context):
    result = context.fit().classify(context.embeddings[0], blank=True)
    assert (result.known, result.known_label) == (False, None)
    assert result.distance >= 2 / 0.635 - 1e-6


@pytest.mark.parametrize("head", heads.FIT)
@pytest.mark.parametrize("rows", [[0, 0, 0, 0], [3, 3, 3, 3], [3, 3, -3, -3], [3, 0, 3, -3]])
def test_zero_equal_and_opposite_embeddings_give_finite_answers(head, rows):
    embeddings = np.outer(rows, np.ones(8)).astype(np.float32)
    fitted = embedded([2, 2], 8)._replace(embeddings=embeddings).fit(head)
    assert np.isfinite(fitted.boundary.directions).all()
    assert ((fitted.boundary.radii > 0.0759) & (fitted.boundary.radii < 0.6351)).all()
    for result in map(fitted.classify, embeddings):
        assert np.isfinite([result.distance, *result.scores.values()]).all()


def test_rooms_push_away_what_looks_like_them():
    thing, room = np.eye(2, 8, dtype=np.float32)
    context = embedded([1], 8)._replace(embeddings=(thing + 0.8 * room)[None])
    assert context._replace(rooms=np.empty((0, 8))).fit().classify(room).known
    assert not context._replace(rooms=room[None]).fit().classify(room).known
    assert context._replace(rooms=room[None]).fit().classify(thing + 0.8 * room).known
