"""A library keeps whole frames, and finds from them."""

import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import load

import edge_case
from edge_case import (
    DamagedFile,
    EngineUnavailable,
    InvalidInput,
    Library,
    Region,
    Tracker,
    pictures,
)
from edge_case.runtime.library import photo_file
from tests.extensions import reseal
from tests.library.conftest import never
from tests.support import RELEASED, released_bundle

BOX = (0.1, 0.2, 0.7, 0.9)


@pytest.fixture
def without_cells(bundle_path):
    bundle = edge_case.load(bundle_path, "onnx", 1)
    bundle.graphs.cell_sizes = None
    return bundle


@pytest.mark.parametrize(
    ("given", "kept"),
    [((900, 1200), (640, 480)), ((1600, 900), (415, 739)), ((50, 30), (30, 50))],
)
def test_whole_frame_is_kept_small(folder, bundle, given, kept):
    library = Library(folder, bundle)
    library.add("one", np.zeros((*given, 3), np.uint8))
    assert [photo.size for photo in library.photos("one")] == [kept]


@pytest.mark.parametrize("shape", [(480, 640, 3), (554, 554, 1), (3, 100_000, 3), (900_000, 1, 1)])
def test_noise_of_any_shape_fits(shape):
    noise = np.random.default_rng(0).choice(np.uint8([0, 255]), shape)
    data = photo_file.encode(np.broadcast_to(noise, (*shape[:2], 3)))
    assert len(data) <= 80_000
    Image.open(io.BytesIO(data)).load()


def test_photo_is_kept_upright_and_without_metadata(folder, bundle, tmp_path):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010E: "secret"})
    Image.new("RGB", (60, 40)).save(tmp_path / "a.jpg", exif=exif, comment="secret", xmp=b"secret")
    Library(folder, bundle).add("one", tmp_path / "a.jpg")
    [path] = folder.glob("*.jpg")
    with Image.open(path) as kept:
        assert (kept.size, [name for name, _ in kept.applist]) == ((40, 60), ["APP0"])
    assert b"secret" not in path.read_bytes()


def test_library_finds_as_its_profile_does(library, folder, bundle, stored, stored_profile):
    reopened = Library(folder, bundle, progress=never)
    for photo, *_ in stored.values():
        assert reopened.find(photo) == library.find(photo) == stored_profile.find(photo)


@pytest.mark.slow
def test_tracker_follows_the_edits(folder, small_path):
    bundle, photos = edge_case.load(small_path, "onnx", 1), pictures.generate(3, 224)
    library, ball = Library(folder, bundle), photos["red ball"][0]
    tracker = Tracker(library)
    assert (library.finder, library.find(ball), tracker.update(ball)) == (None, [], [])
    with pytest.raises(InvalidInput, match=r"missing\.jpg"):
        library.find("missing.jpg")
    library.add("ball", photos["red ball"])
    assert library.finder is library.finder
    assert [found.label for found in tracker.update(ball)] == ["ball"]
    library.rename("ball", "tomato")
    assert [found.label for found in tracker.update(ball)] == ["tomato"]


def test_region_is_stored_learned_from_and_recovered(folder, bundle, photos, stored):
    library, backup = Library(folder, bundle), (folder / "library.json").read_bytes()
    library.add("ball", [photos["red ball"][0], Region(photos["red ball"][1], BOX)])
    [taught] = json.loads((folder / "library.json").read_text())["objects"]
    assert [photo.get("box") for photo in taught["photos"]] == [None, list(BOX)]
    frames = [stored["red ball"][0], Region(stored["red ball"][1], BOX)]
    assert library.profile.to_bytes() == bundle.adapt({"ball": frames}, find=True).to_bytes()

    (folder / "library.json").write_bytes(backup)
    learned, given = Library(folder, bundle, recover=True).boxes("ball")
    assert given == BOX
    assert list(learned) == load(library.profile.to_bytes())["find.boxes"][0].tolist()


@pytest.mark.parametrize("box", [[0, 0, 1], [0.5, 0, 0.5, 1], [0, 0, 1, 2], "abcd", {}])
def test_invalid_box_in_the_index_is_damage(library, folder, bundle, box):
    reseal(folder / "library.json", lambda index: index["objects"][0]["photos"][0].update(box=box))
    with pytest.raises(DamagedFile, match="box"):
        Library(folder, bundle)


def test_library_learns_to_find_when_its_bundle_can(folder, bundle, without_cells, photos, stored):
    library = Library(folder, without_cells)
    library.add("ball", photos["red ball"])
    assert library.boxes("ball") == [None] * 3
    with pytest.raises(EngineUnavailable, match="no graph for cells"):
        library.find(photos["red ball"][0])

    Library(folder, bundle)
    expected = bundle.adapt({"ball": stored["red ball"]}, find=True)
    assert Library(folder, bundle, progress=never).profile.to_bytes() == expected.to_bytes()
    assert library.predict(photos["red ball"][0]).label == "ball"


def test_damaged_photo_stops_finding_but_not_predicting(folder, bundle, without_cells, photos):
    Library(folder, without_cells).add("ball", photos["red ball"])
    next(folder.glob("*.jpg")).write_bytes(b"torn")
    library = Library(folder, bundle)
    assert library.predict(photos["red ball"][0]).label == "ball"
    with pytest.raises(DamagedFile, match="drop_damaged"):
        library.find(photos["red ball"][0])


@pytest.mark.slow
def test_released_library_finds_from_its_squares(folder, small_path):
    bundle = edge_case.load(small_path, "onnx", 1)
    squares = {path.name for path in shutil.copytree(RELEASED / "library", folder).glob("*.ppm")}
    ball = Library(folder, released_bundle()).photos("red ball")[0]
    assert Library(folder, bundle).find(ball)[0].label == "red ball"
    assert {path.name for path in folder.glob("*.ppm")} == squares
