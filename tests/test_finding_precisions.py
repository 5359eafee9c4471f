"""`find` gives fp32's answers in fp16, in dynamic int8 and on Core ML."""

import pytest

import edge_case
from edge_case import pictures
from edge_case.export.unexported import unexported
from edge_case.runtime.bundles.background import Background
from edge_case.runtime.bundles.bundle import Bundle
from edge_case.runtime.bundles.manifest import read_manifest
from tests.models import mini_model

pytestmark = pytest.mark.slow

BALL, STAR, SQUARE, FLOWER = "red ball", "yellow star", "blue square", "white flower"
SCENES = [
    {},
    {BALL: (0.35, 0.5, 0.7)},
    {SQUARE: (0.6, 0.45, 0.7)},
    {STAR: (0.27, 0.35, 0.55), FLOWER: (0.72, 0.65, 0.55)},
]


def interpreted(path):
    from edge_case.export.checks.coreml_interpreter import CoreMLInterpreter

    manifest = read_manifest(path)
    [held] = (one for one in manifest.formats if one.engine == "coreml")
    engine = CoreMLInterpreter(path, held.entries, manifest.graphs)
    return Bundle(manifest, held, engine, Background.read(path, manifest))


def assert_finds_as(full, lower, photos, folder, most_missed=0):
    """Candidates are compared, since the tests' untrained models refuse some things in view."""
    full.save(folder / "full")
    moved, taught = lower.load_profile(folder / "full"), lower.adapt(photos, find=True)
    for seed, places in enumerate(SCENES):
        frame = pictures.scene(places, (200, 150), seed)
        expected, by_moved, by_taught = (
            {one.label: one for one in profile.finder.candidates(profile.finder.frame(frame))}
            for profile in (full, moved, taught)
        )
        assert by_moved.keys() == by_taught.keys() == expected.keys()
        shown = {label: one for label, one in expected.items() if label in places}
        assert bool(shown) == bool(places)
        assert len(places) - len(shown) <= most_missed
        for label, one in shown.items():
            assert by_moved[label].distance == pytest.approx(one.distance, abs=0.1)
            assert all(found[label].box.overlap(one.box) > 0.8 for found in (by_moved, by_taught))


@pytest.mark.parametrize("engine", ["executorch", "onnx"])
@pytest.mark.parametrize("precision", ["fp16", "int8"])
def test_lower_precision(exported, engine, precision, photos, tmp_path):
    full = unexported(mini_model()).adapt(photos, find=True)
    lower = edge_case.load(exported("mini-lower"), engine, 1, precision)
    assert_finds_as(full, lower, photos, tmp_path)


def test_core_ml(bundle_path, finding_profile, photos, tmp_path):
    """Its 3 x 3 cells give the second of two things too low a peak for a look."""
    assert_finds_as(finding_profile, interpreted(bundle_path), photos, tmp_path, most_missed=1)
