"""An exported model, loaded on one engine."""

import os
from numbers import Integral, Real
from pathlib import Path

from edge_case.runtime import engines, heads, limits
from edge_case.runtime.adaptation.context import Photos, gather
from edge_case.runtime.bundles.background import Background
from edge_case.runtime.bundles.format import Format
from edge_case.runtime.bundles.manifest import Manifest, read_manifest
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.finding.marks import frame_size
from edge_case.runtime.profiles import profile_file
from edge_case.runtime.profiles.adaptation import Adaptation
from edge_case.runtime.profiles.learning import Learner
from edge_case.runtime.profiles.profile import Profile
from edge_case.runtime.progress import Progress, silent


class Bundle:
    """Makes and loads profiles. It keeps nothing of them, so threads can share it."""

    def __init__(
        self, manifest: Manifest, held: Format, engine: engines.Engine, background: Background
    ) -> None:
        self.manifest = manifest
        self.engine = held.engine
        self.precision = held.precision
        self.background = background
        self.graphs = Graphs(engine, manifest.graphs)

    def adapt(
        self,
        photos: Photos,
        *,
        passes: int | None = None,
        head: str | None = None,
        strength: float | None = None,
        find: bool = False,
        progress: Progress = silent,
    ) -> Profile:
        """Learn the classes in `photos`: a folder of class folders, or each label's photos.

        The gammas come from a sample of the photos or, with `passes`, from that many passes over
        all, which converge on whole-batch CaSE. A `strength` of 0 is the frozen backbone. `head`
        and `strength` default to the model's. With `find`, the profile can also find the things in
        a frame, and takes about four times as long to make.
        """
        learner = self._learner(passes, head, strength, find)
        context = gather(photos, self.graphs.image_size, whole=find)
        return Profile(self.graphs, learner.learn(context, progress))

    def start_adaptation(
        self,
        *,
        passes: int | None = None,
        head: str | None = None,
        strength: float | None = None,
        find: bool = False,
    ) -> Adaptation:
        """As `adapt`, for photos that are still being taken."""
        return Adaptation(self._learner(passes, head, strength, find))

    def load_profile(self, path: str | os.PathLike[str]) -> Profile:
        """Read a profile that this model made, on any engine or device."""
        return Profile(self.graphs, profile_file.read(Path(path), self.manifest))

    def __repr__(self) -> str:
        model = self.manifest.model
        return f"Bundle({model.backbone}, {model.identity[:12]}, {self.engine} {self.precision})"

    def _learner(
        self, passes: int | None, head: str | None, strength: float | None, find: bool
    ) -> Learner:
        defaults = self.manifest.defaults
        head = defaults.head if head is None else heads.named(head)
        passes = (
            defaults.usual_passes if passes is None else _count("passes", passes, limits.PASSES)
        )
        strength = defaults.strength if strength is None else _share("strength", strength)
        if find:
            frame_size(self.graphs)  # A bundle that cannot is refused before any work.
        return Learner(self.graphs, self.manifest, self.background, passes, head, strength, find)


def load(
    folder: str | os.PathLike[str],
    engine: str | None = None,
    threads: int | None = None,
    precision: str | None = None,
) -> Bundle:
    """Check the bundle in `folder` and load it. Its files may then change or go.

    Without `engine`, this takes the first of executorch, onnx and coreml that the folder holds and
    the machine can run. Without `threads`, the engine chooses.
    """
    threads = None if threads is None else _count("threads", threads, limits.THREADS)
    manifest = read_manifest(Path(folder))
    held = engines.runnable(Path(folder), manifest, engine, precision)[0]
    files = {file.path: file.read(Path(folder)) for file in held.files}
    background = Background.read(Path(folder), manifest)
    # In version 1, layers of an int8 backbone have the same weights under different scales.
    shares = manifest.format_version > 1 or held.precision != "int8"
    started = engines.start(
        held.engine, files, held.entries, manifest.graphs, threads, shares_packed=shares
    )
    return Bundle(manifest, held, started, background)


def _count(name: str, value: object, largest: int) -> int:
    if not isinstance(value, Integral) or not 1 <= int(value) <= largest:
        raise InvalidInput(f"{name} must be a whole number from 1 to {largest}, not {value!r}.")
    return int(value)


def _share(name: str, value: object) -> float:
    if not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise InvalidInput(f"{name} must be a number from 0 to 1, not {value!r}.")
    return float(value)
