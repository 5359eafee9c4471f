"""Boxes, windows, cells and the detector, against plain forms of the same mathematics."""

from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image

from edge_case import Box, InvalidInput, Region
from edge_case.runtime.bundles.signature import CellSizes, signatures
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.finding import colors, detector, matcher
from edge_case.runtime.finding.cells import Cells, best_box
from edge_case.runtime.finding.details import details_of, details_size
from edge_case.runtime.finding.turns import TURNS
from edge_case.runtime.heads.vectors import unit
from edge_case.runtime.photos.frame import KEPT_PIXELS, cropped, reduced, squashed
from edge_case.runtime.photos.photo import load_pixels
from tests.support import STORED_AS, examples_of

SPANS = st.lists(st.integers(0, 10_000), min_size=2, max_size=2, unique=True).map(sorted)
BOXES = st.builds(lambda x, y: Box(x[0] / 1e4, y[0] / 1e4, x[1] / 1e4, y[1] / 1e4), SPANS, SPANS)
SIDES = st.integers(1, 5000)


def empty_cells(grid):
    return Cells(grid, np.zeros((grid**2, 1), np.float32), np.ones(grid**2, np.float32))


@given(st.integers(1, 7).flatmap(lambda n: arrays(np.int8, (n, n), elements=st.integers(-9, 9))))
def test_best_box_has_the_largest_sum(gains):
    spans = list(combinations(range(len(gains) + 1), 2))
    x0, y0, x1, y1 = (round(edge * len(gains)) for edge in best_box(gains.astype(np.float32)))

    assert x0 < x1
    assert y0 < y1
    assert gains[y0:y1, x0:x1].sum() == max(
        gains[top:bottom, left:right].sum()
        for (top, bottom), (left, right) in product(spans, spans)
    )


@given(BOXES, st.integers(1, 11))
def test_coverage_adds_up_to_the_box(box, grid):
    assert empty_cells(grid).coverage(box).mean() == pytest.approx(box.area, rel=0.01)


def test_coverage_runs_row_by_row():
    assert empty_cells(2).coverage(Box(0.25, 0, 1, 0.5)).tolist() == [0.5, 1, 0, 0]


@pytest.mark.parametrize("grid", [1, 2, 11])
def test_finer_heat_is_a_bilinear_resize(grid):
    heat = np.random.default_rng(0).normal(size=(grid, grid)).astype(np.float32)
    fine = empty_cells(grid).finer(heat.ravel())
    resized = Image.fromarray(heat).resize(fine.shape, Image.Resampling.BILINEAR)
    np.testing.assert_allclose(fine, resized, atol=1e-5)


@pytest.mark.parametrize(
    ("counts", "rooms", "width"), list(product([[1], [3, 1, 6]], [0, 5], [4, 40]))
)
def test_detector_equals_its_dense_form(counts, rooms, width):
    rng, classes = np.random.default_rng(0), np.repeat(range(len(counts)), counts)
    things, around, walls = (
        rng.normal(size=(rows, width)).astype(np.float32) for rows in (*[sum(counts)] * 2, rooms)
    )
    prototypes = examples_of(things, classes)

    fitted = detector.Detector.fit(prototypes, around, walls)

    def scatter(rows):
        return (rows - origin).T @ (rows - origin) / max(len(rows), 1)

    origin = examples_of(around, classes).means.mean(0, np.float64)
    if rooms:
        origin += detector._ROOMS_WEIGHT * (walls.mean(0) - origin)
    covariance = detector._RIDGE / width * np.eye(width) + detector._ROOMS_WEIGHT * scatter(walls)
    for k in range(len(counts)):
        own = scatter(around[classes == k]) + detector._OBJECTS_WEIGHT * scatter(
            things[classes == k]
        )
        covariance += own / len(counts)
    offsets = prototypes.means - origin
    weight = offsets @ np.linalg.inv(covariance)
    reach = np.diag(weight @ offsets.T)
    heats = weight @ (things - origin).T / np.sqrt(reach * reach.mean())[:, None]
    np.testing.assert_allclose(fitted.heats(things), heats, atol=1e-4)


def fit(views, classes, turned=None):
    """Without `turned`, a turn changes nothing."""
    examples = examples_of(views, classes)
    if turned is None:
        turned = unit(examples.means).repeat(TURNS, 0)
    return matcher.Matcher.fit(examples, turned)


def test_turned_centre_counts_for_its_own_class_and_a_little_less():
    axes = np.eye(2 + 2 * TURNS, dtype=np.float32)
    fitted = fit(axes[:2], [0, 1], axes[2:])
    for turn, query in enumerate(axes[2:]):
        likenesses = fitted.likenesses(query)
        assert 0.9 < likenesses[turn // TURNS] < 1
        assert likenesses[1 - turn // TURNS] == 0


def test_likeness_mixes_the_nearest_view_and_the_centre_of_each_class():
    rng, classes = np.random.default_rng(0), np.array([2, 0, 1, 0, 2, 2])
    *views, query = unit(rng.exponential(size=(7, 16)).astype(np.float32))

    likenesses = fit(np.array(views), classes, np.zeros((3 * TURNS, 16))).likenesses(query)

    for k, likeness in enumerate(likenesses):
        own, share = np.array(views)[classes == k], matcher._NEAREST_SHARE
        nearest, central = (own @ query).max(), unit(own.mean(0)) @ query
        assert likeness == pytest.approx(share * nearest + (1 - share) * central, abs=1e-5)


def test_span_is_the_distance_from_a_view_to_its_values_shuffled():
    rng = np.random.default_rng(0)
    views = unit(rng.exponential(size=(4, 200)).astype(np.float32))
    shuffled = [one @ rng.permutation(one) for one in views for _ in range(500)]
    span = fit(views, [0, 0, 1, 1]).span
    assert span == pytest.approx(1 - np.mean(shuffled), abs=0.005)


@pytest.mark.parametrize("floor", [0, 0.5, 5])
def test_stranger_is_refused_however_much_a_models_embeddings_share(floor):
    rng = np.random.default_rng(0)
    things = rng.exponential(size=(4, 1, 500))
    photos = unit(floor + things * rng.uniform(0.5, 1.5, (4, 4, 500))).astype(np.float32)
    fitted = fit(np.concatenate(photos[:3, :3]), np.repeat([0, 1, 2], 3))
    own, stranger = (fitted.distance(fitted.likenesses(photos[at, 3]), 0) for at in (0, 3))
    assert own < 1 < stranger


@pytest.mark.parametrize("value", [-1, 0, 1])
def test_embeddings_without_variety_give_a_finite_distance(value):
    views = np.full((2, 4), value, np.float32)
    fitted = fit(views, [0, 1])
    assert np.isfinite(fitted.distance(fitted.likenesses(views[0]), 0))


def test_crop_is_farther_the_more_it_resembles_another_class_up_to_a_bound():
    fitted = fit(np.eye(4), [0, 0, 1, 2])

    def distance(own, rival):
        return fitted.distance(np.array([own, rival, rival], np.float32), 0)

    assert distance(0.8, 0) == distance(0.8, 0.5) < distance(0.8, 0.6) < distance(0.8, 0.65)
    assert distance(0.8, 0.7) == distance(0.8, 0.8) < 1
    assert distance(1, 0.5) == 0


def test_the_two_nearest_rivals_count_three_to_one_and_no_others_do():
    def distance(*rivals):
        count = len(rivals) + 1
        return fit(np.eye(count, 1000), range(count)).distance(np.array([0.8, *rivals]), 0)

    assert distance(0.55, 0.35, 0.3) == distance(0, 0.35, 0.55) > distance(0.55, 0.3, 0.3)
    assert distance(0.55, 0.35) == pytest.approx(distance(0.5, 0.5)) == distance(0.5)


def test_radius_grows_with_how_far_a_turn_moves_the_object():
    axes = np.eye(2, 1000, dtype=np.float32)
    turned = unit(np.array([axes[0], 3 * axes[0] + 4 * axes[1], axes[1]]))
    still, moved = fit(axes[:1], [0]).radii, fit(axes[:1], [0], turned).radii
    assert moved - still == pytest.approx(matcher._OF_TURN * (0 + 0.4 + 1) / 3)


def test_radius_follows_a_classs_own_step_and_the_others_too():
    def radii(*angles):
        """Each class has two views, so far apart, and the last class has one."""
        views = np.eye(2 * len(angles) + 1, 1000, dtype=np.float32)
        for first, second, angle in zip(views[:-1:2], views[1::2], angles, strict=True):
            second[:] = np.cos(angle) * first + np.sin(angle) * second
        return fit(views, [*np.repeat(range(len(angles)), 2), len(angles)]).radii

    (tight, loose, lone), (alone, same_lone) = radii(0.3, 0.6), radii(0.3)
    assert alone == pytest.approx(matcher._OF_STEP * (1 - np.cos(0.3)), rel=1e-4)
    assert alone < tight < loose < radii(0.6)[0] < lone == pytest.approx(same_lone, rel=1e-3)


def details_from(embedding, maxima):
    sizes = CellSizes(frame=1, grid=1, channels=1, maxima=len(maxima))
    engine = SimpleNamespace(run=lambda *_: [np.float32([embedding]), np.float32([maxima])])
    graphs = Graphs(engine, signatures(1, 1, 1, len(embedding), sizes))
    details = details_of(graphs, np.zeros((1, 1, 3), np.uint8), np.ones(1))
    assert details.shape == (details_size(len(embedding), sizes),)
    return details[: -colors.BINS]


def test_details_are_the_roots_of_the_embedding_and_the_fourth_roots_of_the_maxima():
    squares = np.array([3 / 5, 0, 1.5 * 3 / 5, 1.5 * 4 / 5, 0])
    for scale in (1, 1000):
        details = details_from([3, -4], scale * np.array([9, 16, -1]))
        np.testing.assert_allclose(details**2, 0.97 * squares / squares.sum(), atol=1e-6)
    assert not details_from([0, -1], [0, 0]).any()


def ball(color, light=(1, 1, 1)):
    """On white, with a radius of 0.4 of the side."""
    inside = np.hypot(*np.mgrid[-1:1:64j, -1:1:64j]) < 0.8
    return (np.where(inside[..., None], color, 240) * np.array(light)).astype(np.uint8)


def test_colors_are_the_objects_own_in_any_light():
    red, cyan = (240, 0, 80), (0, 160, 240)
    for light in ((1, 1, 1), (0.5, 0.5, 0.5), (1, 0.8, 0.4)):
        for color in (red, cyan):
            counts = colors.histogram(ball(color, light)).reshape(4, 4, 4)
            assert counts[tuple(np.divide(color, 80).astype(int))] > 0.95 * counts.sum()


@given(arrays(np.uint8, (32, 32, 3)))
def test_every_pixel_counts_once_among_the_colors_however_it_is_turned(crop):
    counts = colors.histogram(crop)
    assert counts.min() >= 0
    assert counts.sum() == pytest.approx(np.exp(-6 * np.linspace(-1, 1, 32) ** 2).sum() ** 2, 1e-4)
    np.testing.assert_allclose(colors.histogram(np.rot90(crop)), counts, atol=1e-3)


def test_lack_of_a_rival_counts_for_more_among_more_classes():
    def distance(count):
        fitted = fit(np.eye(40, dtype=np.float32)[:count], range(count))
        return fitted.distance(np.eye(count)[0] / 2, 0)

    assert distance(1) > distance(2) > distance(5) > distance(10) == pytest.approx(distance(30))


def test_overlap():
    box = Box(0, 0, 0.5, 0.5)
    others = (box, Box(0.25, 0, 0.75, 0.5), Box(0.5, 0, 1, 1), Box(0.6, 0.6, 1, 1))
    assert [box.overlap(other) for other in others] == pytest.approx([1, 1 / 3, 0, 0])


@given(BOXES, SIDES, SIDES)
def test_window_holds_the_box_and_lies_in_the_photo(box, width, height):
    left, top, right, bottom = box.window(width, height)
    for start, end, low, high, side in (
        (left, right, box.x0, box.x1, width),
        (top, bottom, box.y0, box.y1, height),
    ):
        assert 0 <= start < end <= side
        assert start - 1 <= low * side
        assert high * side <= end + 1


def test_window_of_a_long_box_is_halfway_to_a_square():
    left, top, right, bottom = Box(0.3, 0.45, 0.7, 0.55).window(1000, 1000)
    assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((500, 500), abs=1)
    assert (right - left) / (bottom - top) == pytest.approx(2, rel=0.01)


def resized_rows(pixels, size):
    """Along the second axis, as docs/formats.md has it."""
    scale = pixels.shape[1] / size
    offsets = np.arange(pixels.shape[1]) + 0.5 - (np.arange(size)[:, None] + 0.5) * scale
    weights = (1 - abs(offsets) / max(scale, 1)).clip(0)
    fixed = (weights / weights.sum(1, keepdims=True) * 2**22 + 0.5).astype(int)
    return (fixed @ pixels + 2**21) >> 22


@given(st.integers(1, 300), st.integers(1, 300))
def test_a_frame_of_any_shape_is_stretched_as_the_format_says(width, height):
    pixels = np.random.default_rng(0).integers(0, 256, (height, width, 3), np.uint8)
    down, across = (2 ** int(np.log2(max(1, side / 16))) for side in (height, width))
    rows, columns = height // down, width // across
    blocks = pixels[: rows * down, : columns * across].reshape(rows, down, columns, across, 3)
    means = (blocks.mean((1, 3)) + 0.5).astype(int)
    expected = resized_rows(resized_rows(means, 16).swapaxes(0, 1), 16).swapaxes(0, 1)
    np.testing.assert_array_equal(squashed(Image.fromarray(pixels), 16), expected)


@pytest.mark.parametrize("size", [(1, 1), (1, 900), (2000, 100), (641, 480), (20_000, 20)])
def test_any_frame_gives_its_squares_and_a_bounded_copy(size):
    frame = Image.new("RGB", size, (10, 120, 250))
    boxes = (Box(0, 0, 1, 1), Box(0.99999, 0.99999, 1, 1))
    for square in (squashed(frame, 32), *(cropped(frame, box, 32) for box in boxes)):
        np.testing.assert_array_equal(square, np.broadcast_to((10, 120, 250), (32, 32, 3)))
    small = reduced(frame)
    assert 0.95 * min(KEPT_PIXELS, size[0] * size[1]) <= small.width * small.height <= KEPT_PIXELS


@pytest.mark.parametrize(
    "box",
    [
        (10, 20, 200, 300),
        (0.5, 0, 0.5, 1),
        (0.6, 0, 0.4, 1),
        (-0.1, 0, 1, 1),
        (0, 0, 1, float("nan")),
        (0.5, 0.5, 0.5 + 1e-9, 0.6),
        (0, 0, 1e-200, 1e-200),
        (0, 0, 1),
        ("0", "0", "1", "1"),
        {0, 0.25, 0.5, 1},
        np.array(0.5),
        np.array([[0, 0], [1, 1]]),
        None,
    ],
    ids=repr,
)
def test_bad_box_is_refused(box):
    with pytest.raises(InvalidInput, match="in fractions of the photo"):
        Region("photo.jpg", box)


def test_region_takes_any_four_numbers_and_no_other_region():
    region = Region("photo.jpg", np.array([0, 0.25, 0.5, 1], np.float32))
    assert region.box == Region("photo.jpg", [0, 0.25, 0.5, 1]).box == Box(0, 0.25, 0.5, 1)
    with pytest.raises(InvalidInput, match="not another Region"):
        Region(region, region.box)


@pytest.mark.parametrize("orientation", STORED_AS)
def test_region_is_of_the_upright_photo(orientation, tmp_path):
    upright = Image.new("RGB", (300, 200))
    upright.paste("red", (0, 0, 100, 100))
    exif = Image.Exif()
    exif[0x0112] = orientation
    upright.transpose(STORED_AS[orientation]).save(tmp_path / "p.png", exif=exif)

    pixels = load_pixels(Region(tmp_path / "p.png", (0.05, 0.1, 0.25, 0.4)), 32)

    assert (pixels == (255, 0, 0)).all()
