"""The profile file, which Python, Kotlin and Swift share. `docs/formats.md` describes it."""

from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from edge_case.runtime import heads, limits
from edge_case.runtime.adaptation.update import Notes
from edge_case.runtime.bundles.manifest import Manifest
from edge_case.runtime.bundles.settings import HeadName
from edge_case.runtime.bundles.signature import CellSizes, Sizes
from edge_case.runtime.engines import Floats
from edge_case.runtime.errors import DamagedFile, InvalidInput, ModelMismatch
from edge_case.runtime.finding.details import details_size
from edge_case.runtime.finding.knowledge import Knowledge
from edge_case.runtime.heads import views
from edge_case.runtime.heads.unknown import Boundary
from edge_case.runtime.labels import in_order
from edge_case.runtime.photos.box import Box
from edge_case.runtime.profiles import knowledge_tensors, notes_tensors
from edge_case.runtime.profiles.classifier import Classifier
from edge_case.runtime.storage import tensor_file
from edge_case.runtime.storage.schema import Extensible, Sha256

FORMAT_VERSION = 2
_INDICES = ("classes", "views", knowledge_tensors.VIEWS, *notes_tensors.FLAGS)
_VECTORS = (
    "gammas",
    "embeddings",
    "class_means",
    "directions",
    "radii",
    "head_weight",
    "head_bias",
    "ignored",
    "ignored_crops",
)


class ProfileData(NamedTuple):
    """All that a profile holds. There are no pixels and no paths."""

    model: str
    passes: int | None
    """None if the gammas came from a sample."""
    strength: float
    gammas: Floats
    classifier: Classifier
    knowledge: Knowledge | None = None
    """What it finds with, if it can."""
    notes: Notes | None = None
    """Of the photos, if the gammas came from a sample."""
    crop_notes: Notes | None = None
    """The same of the crops in `knowledge`."""
    ignored: Floats | None = None
    """The embeddings of the photos that a library was told to ignore, if any."""
    ignored_crops: Floats | None = None
    """The details of their crops, under the gammas of `knowledge`."""


class _Header(Extensible):
    format: Literal["edge-case-profile"] = "edge-case-profile"
    format_version: Literal[1, 2] = 2
    model: Sha256
    labels: tuple[str, ...] = Field(min_length=1)
    head: HeadName
    logit_scale: float = Field(gt=0)
    passes: int | None = Field(ge=1)
    strength: float = Field(ge=0, le=1)


def encode(profile: ProfileData) -> bytes:
    """The file's bytes."""
    classifier = profile.classifier
    header = _Header(
        model=profile.model,
        labels=classifier.labels,
        head=classifier.head_name,
        logit_scale=classifier.logit_scale,
        passes=profile.passes,
        strength=profile.strength,
    )
    tensors: dict[str, NDArray[Any]] = {
        "gammas": profile.gammas,
        "embeddings": classifier.examples.embeddings,
        "classes": classifier.examples.classes,
        "class_means": classifier.examples.means,
        "views": classifier.views,
        "directions": classifier.boundary.directions,
        "radii": classifier.boundary.radii,
    }
    if isinstance(classifier.head, heads.Affine):
        tensors |= {"head_weight": classifier.head.weight, "head_bias": classifier.head.bias}
    if profile.knowledge is not None:
        tensors |= knowledge_tensors.encode(profile.knowledge)
    tensors |= notes_tensors.encode("notes", profile.notes)
    tensors |= notes_tensors.encode("crop_notes", profile.crop_notes)
    ignored = {"ignored": profile.ignored, "ignored_crops": profile.ignored_crops}
    tensors |= {name: rows for name, rows in ignored.items() if rows is not None}
    return tensor_file.encode(header, tensors)


def read(path: Path, manifest: Manifest) -> ProfileData:
    """Read a profile that the model of `manifest` made."""
    header, tensors = tensor_file.read(
        path,
        _Header,
        kind="profile",
        version=FORMAT_VERSION,
        limit=limits.PROFILE_BYTES,
        only=_INDICES + _VECTORS + knowledge_tensors.NAMES + notes_tensors.NAMES,
    )
    if header.model != manifest.model.identity:
        raise ModelMismatch(
            f"{path} was made by another model ({header.model[:12]}) than this bundle's "
            f"({manifest.model.identity[:12]}). Adapt again on the photos."
        )
    try:
        _check(header, tensors, manifest)
    except InvalidInput as error:
        raise DamagedFile(f"{path} is damaged. {error}") from error
    examples = heads.Examples(tensors["embeddings"], tensors["classes"], tensors["class_means"])
    # In version 1 each photo is a view, and a class's direction is that of its mean.
    if header.format_version == 1:
        tensors["views"] = np.arange(len(examples.classes), dtype=np.int32)
        tensors["directions"] = heads.unit(examples.means)
    grouped, boundary = tensors["views"], Boundary(tensors["directions"], tensors["radii"])
    head = (
        heads.Affine(tensors["head_weight"], tensors["head_bias"])
        if header.head in heads.AFFINE
        else heads.FIT[header.head](views.merged(examples.embeddings, examples.classes, grouped))
    )
    classifier = Classifier(
        header.labels, examples, grouped, header.head, head, header.logit_scale, boundary
    )
    return ProfileData(
        header.model,
        header.passes,
        header.strength,
        tensors["gammas"],
        classifier,
        knowledge_tensors.decode(tensors),
        notes_tensors.decode("notes", tensors),
        notes_tensors.decode("crop_notes", tensors),
        tensors.get("ignored"),
        tensors.get("ignored_crops"),
    )


def is_profile(path: Path) -> bool:
    """Whether `path` is a profile, whole or not."""
    return tensor_file.holds(path, "profile")


def _check(header: _Header, tensors: dict[str, NDArray[Any]], manifest: Manifest) -> None:
    """A checksum shows that a file is as written, not that its writer got it right."""
    if in_order(header.labels) != header.labels:
        raise InvalidInput("Its labels are out of order.")
    _, gammas, _, size = Sizes.of(manifest.graphs)
    count, photos = len(header.labels), np.size(tensors.get("classes", ()))
    limits.enforce("The profile", photos, "photos", limits.PHOTOS)
    shapes = {
        "gammas": (gammas,),
        "embeddings": (photos, size),
        "classes": (photos,),
        "class_means": (count, size),
        "radii": (count,),
    }
    if header.format_version > 1:
        shapes |= {"views": (photos,), "directions": (count, size)}
    if header.head in heads.AFFINE:
        shapes |= {"head_weight": (count, size), "head_bias": (count,)}
    if cells := CellSizes.of(manifest.graphs):
        channels, details = cells.channels, details_size(size, cells)
    else:  # The bundle cannot say how wide these are, and still predicts with the profile.
        channels = np.size(tensors.get("find.weight", ())) // count
        details = np.size(tensors.get("find.details", ())) // max(photos, 1)
    if tensors.keys() & knowledge_tensors.NAMES:
        shapes |= knowledge_tensors.shapes(
            photos=photos, classes=count, gammas=gammas, details=details, channels=channels
        )
    for group in notes_tensors.GROUPS:
        if tensors.keys() & (noted := notes_tensors.shapes(group, photos)).keys():
            shapes |= noted
    if tensors.keys() & {"ignored", "ignored_crops"}:
        shapes["ignored"] = (max(1, np.size(tensors.get("ignored", ())) // size), size)
        if knowledge_tensors.VIEWS in tensors or "ignored_crops" in tensors:
            shapes["ignored_crops"] = (shapes["ignored"][0], details)
    if missing := shapes.keys() - tensors.keys():
        raise InvalidInput(f"It lacks the tensors {sorted(missing)}.")
    for name, shape in shapes.items():
        dtype = "int32" if name in _INDICES else "float32"
        if (tensors[name].shape, tensors[name].dtype.name) != (shape, dtype):
            raise InvalidInput(f"Its '{name}' is not {dtype} of shape {shape}.")
    if not np.array_equal(np.unique(tensors["classes"]), np.arange(count)):
        raise InvalidInput("Its photos' classes do not match its labels.")
    for name in shapes.keys() & {"views", knowledge_tensors.VIEWS}:
        if not views.fit_classes(tensors[name], tensors["classes"]):
            raise InvalidInput("Its photos' views do not match their classes.")
    for box in tensors.get("find.boxes", ()):
        Box.checked(box)
    if (tensors["radii"] <= 0).any():
        raise InvalidInput("Its radii are not all positive.")
