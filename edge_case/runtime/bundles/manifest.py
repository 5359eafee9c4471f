"""A bundle's `manifest.json`. `docs/formats.md` describes it for other SDKs."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import PositiveInt, model_validator

from edge_case.runtime import limits
from edge_case.runtime.bundles import signature
from edge_case.runtime.bundles.bundle_file import BundleFile
from edge_case.runtime.bundles.format import Format, is_unknown
from edge_case.runtime.bundles.settings import Defaults, Size
from edge_case.runtime.bundles.signature import ByGraph, Signature
from edge_case.runtime.errors import EngineUnavailable, InvalidInput, storage_errors
from edge_case.runtime.storage import schema
from edge_case.runtime.storage.schema import Extensible, Record, Sha256

FORMAT_VERSION = 2
FILE_NAME = "manifest.json"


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


class Manifest(Extensible):
    """All that an SDK needs to know of a bundle."""

    format: Literal["edge-case-bundle"] = "edge-case-bundle"
    format_version: Literal[1, 2] = 2
    model: ModelInfo
    preprocessing: Preprocessing
    graphs: ByGraph[Signature]
    defaults: Defaults
    formats: tuple[Format, ...]
    reference: BundleFile
    """Inputs and the PyTorch model's outputs, for checking parity on a phone."""
    background: BundleFile | None = None
    """What empty rooms look like, if the model was shown any."""

    @property
    def needed_files(self) -> list[BundleFile]:
        """What a copy of the bundle must have, besides a format's files."""
        return [] if self.background is None else [self.background]

    @classmethod
    def drop_unknown(cls, document: dict[str, Any]) -> None:
        """Take out the formats and outputs that a later release added."""
        if isinstance(formats := document.get("formats"), list):
            document["formats"] = [held for held in formats if not is_unknown(held)]
        if isinstance(graphs := document.get("graphs"), dict):
            for name in signature.OUTPUTS:
                signature.blank_unknown_outputs(name, graphs.get(name))

    @model_validator(mode="after")
    def _graphs_are_ours(self) -> Self:
        if not signature.are_runnable(self.graphs, self.preprocessing.size):
            raise ValueError(
                "a graph is missing, or its tensors do not fit the others' or the size"
            )
        for held in self.formats:
            if odd := held.entries.keys() ^ self.graphs.keys():
                raise ValueError(
                    f"the graph '{min(odd)}' must be both in `graphs` and in the entries of "
                    f"{held.engine} {held.precision}, or in neither"
                )
        return self


def read_manifest(folder: Path) -> Manifest:
    """The checked manifest of the bundle in `folder`. The model files are not looked at."""
    with storage_errors("read", folder):
        if not (folder / FILE_NAME).is_file():
            raise InvalidInput(
                f"{folder} is not a bundle: it has no {FILE_NAME}. `edge-case export` makes one."
            )
    path = folder / FILE_NAME
    data = schema.read_bytes(path, limits.MANIFEST_BYTES)
    manifest = schema.decode_json(
        data, Manifest, kind="bundle", version=FORMAT_VERSION, source=path
    )
    if not manifest.formats:
        raise EngineUnavailable(
            f"{folder} holds no engine and precision that this release knows. Upgrade edge-case."
        )
    return manifest
