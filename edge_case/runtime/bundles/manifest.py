"""A bundle's `manifest.json`. `docs/formats.md` describes it for other SDKs."""

import hashlib
import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from edge_case.runtime import limits
from edge_case.runtime.bundles.settings import Defaults, Size
from edge_case.runtime.errors import DamagedFile, InvalidInput, storage_errors
from edge_case.runtime.storage import schema
from edge_case.runtime.storage.schema import Record, Sha256

FORMAT_VERSION = 1
FILE_NAME = "manifest.json"

EngineName = Literal["executorch", "onnx", "coreml"]
GraphName = Literal["context", "inference"]
Precision = Literal["fp32", "fp16", "int8"]


def _inside_the_bundle(path: str) -> str:
    if not all(re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.-]*", part) for part in path.split("/")):
        raise ValueError(f"{path!r} points outside the bundle's folder, or is not a plain path")
    return path


BundlePath = Annotated[str, AfterValidator(_inside_the_bundle)]


class File(Record):
    """A file of the bundle."""

    path: BundlePath
    bytes: int = Field(ge=0)
    sha256: Sha256

    @classmethod
    def of(cls, path: Path, folder: Path) -> Self:
        """The entry for `path`, which is inside `folder`."""
        relative = path.relative_to(folder).as_posix()
        return cls(path=relative, bytes=path.stat().st_size, sha256=_sha256(path))

    def verify(self, folder: Path) -> Path:
        """The file's path in `folder`, if the file is as it was exported."""
        path = folder / self.path
        with storage_errors("read", path):
            if not path.is_file():
                problem = "is missing"
            elif (size := path.stat().st_size) != self.bytes:
                problem = f"is truncated or damaged: it has {size:,} bytes, not {self.bytes:,}"
            elif _sha256(path) != self.sha256:
                problem = "was altered: its SHA-256 hash is not the manifest's"
            else:
                return path
        raise DamagedFile(f"{path} {problem}. Copy or export the bundle again.")


class SiteInfo(Record):
    """A span of the gammas, in network order."""

    name: str
    channels: PositiveInt


class ModelInfo(Record):
    """The model that a bundle was exported from."""

    identity: Sha256
    backbone: str
    adapter: str
    sites: tuple[SiteInfo, ...]


class Preprocessing(Record):
    """What the host does to a photo. Normalisation is inside the graphs."""

    size: Size
    color: Literal["srgb"] = "srgb"
    crop: Literal["center-square"] = "center-square"
    filter: Literal["bilinear-antialiased"] = "bilinear-antialiased"


class TensorInfo(Record):
    """A float32 input or output."""

    name: str
    shape: tuple[PositiveInt, ...]
    description: str


class Signature(Record):
    """A graph's tensors, in the order that it takes and returns them."""

    inputs: tuple[TensorInfo, ...]
    outputs: tuple[TensorInfo, ...]


class Entry(Record):
    """Where a graph is: a file or package, and the method or function if that holds several."""

    path: BundlePath
    function: str | None = None


class Parity(Record):
    """How closely the written files followed the PyTorch model."""

    checked_with: Literal["runtime", "interpreter"]
    photos: Literal["data", "generated"]
    tolerance: float = Field(gt=0)
    errors: dict[str, float]
    """For each output, the largest error as a share of the reference's largest value."""
    labels_equal: int
    labels_compared: int


class Delegation(Record):
    """How much of an ExecuTorch graph XNNPACK runs."""

    calls: int
    left_out: dict[str, int]
    """The operators that run outside XNNPACK, and how often."""


class Format(Record):
    """The two graphs, for one engine at one precision."""

    engine: EngineName
    precision: Precision
    entries: dict[GraphName, Entry] = Field(min_length=2)
    files: tuple[File, ...]
    exporter: dict[str, str]
    """The versions of the packages that wrote the files."""
    minimum_ios: int | None = None
    delegation: dict[GraphName, Delegation] | None = None
    parity: Parity

    @model_validator(mode="after")
    def _entries_are_hashed(self) -> Self:
        for entry in self.entries.values():
            if not any(f"{file.path}/".startswith(f"{entry.path}/") for file in self.files):
                raise ValueError(f"{entry.path} is not among the files")
        return self


class Manifest(schema.Sealed):
    """All that an SDK needs to know of a bundle."""

    format: Literal["edge-case-bundle"] = "edge-case-bundle"
    format_version: Literal[1] = 1
    model: ModelInfo
    preprocessing: Preprocessing
    graphs: dict[GraphName, Signature] = Field(min_length=2)
    defaults: Defaults
    formats: tuple[Format, ...] = Field(min_length=1)
    reference: File
    """Inputs and the PyTorch model's outputs, for checking parity on a phone."""

    @model_validator(mode="after")
    def _graphs_are_ours(self) -> Self:
        def shapes(graphs: dict[GraphName, Signature]) -> dict[GraphName, list[object]]:
            return {
                name: [(tensor.name, tensor.shape) for tensor in (*graph.inputs, *graph.outputs)]
                for name, graph in graphs.items()
            }

        outputs = self.graphs["context"].outputs
        if len(outputs) == 4 and all(output.shape for output in outputs):
            gammas, statistics, _, embedding = (output.shape[-1] for output in outputs)
            expected = signatures(self.preprocessing.size, gammas, statistics, embedding)
            if shapes(self.graphs) == shapes(expected):
                return self
        raise ValueError("the graphs' tensors do not fit each other or the image size")


def signatures(size: int, gammas: int, statistics: int, width: int) -> dict[GraphName, Signature]:
    """The two graphs' tensors, given the image size and the three vectors' lengths."""

    def vector(name: str, length: int, description: str) -> TensorInfo:
        return TensorInfo(name=name, shape=(1, length), description=description)

    image = TensorInfo(
        name="image", shape=(1, 3, size, size), description="One photo: sRGB planes from 0 to 255"
    )
    modulation = vector("gammas", gammas, "The modulation of every site, in network order")
    embedding = vector("embedding", width, "The photo's embedding under the gammas")
    context = Signature(
        inputs=(
            image,
            vector("site_means", statistics, "The context's site means so far"),
            vector("class_mean", width, "The mean embedding so far of this photo's class"),
            vector("site_weight", 1, "This photo's share of the site means that give the gammas"),
            vector("class_weight", 1, "This photo's share of the updated class mean"),
            vector("strength", 1, "From 0, the frozen backbone, to 1, the full modulation"),
        ),
        outputs=(
            modulation,
            vector("photo_means", statistics, "This photo's own site means"),
            vector("updated_class_mean", width, "The class mean with this photo blended in"),
            embedding,
        ),
    )
    inference = Signature(inputs=(image, modulation), outputs=(embedding,))
    return {"context": context, "inference": inference}


def read_manifest(folder: Path) -> Manifest:
    """The checked manifest of the bundle in `folder`. The model files are not looked at."""
    with storage_errors("read", folder):
        if not (folder / FILE_NAME).is_file():
            raise InvalidInput(
                f"{folder} is not a bundle: it has no {FILE_NAME}. `edge-case export` makes one."
            )
    return schema.read_json(
        folder / FILE_NAME,
        Manifest,
        kind="bundle",
        version=FORMAT_VERSION,
        limit=limits.MANIFEST_BYTES,
    )


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
