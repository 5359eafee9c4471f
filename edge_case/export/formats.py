"""Write each format that a recipe names, and check it."""

import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path

from edge_case.export import backends
from edge_case.export.backends import Job, Written, worker
from edge_case.export.checks import accuracy, parity
from edge_case.export.checks.reference import Reference
from edge_case.export.recipe import ExportRecipe
from edge_case.export.sources import Sources
from edge_case.export.split import split
from edge_case.model.model import Model
from edge_case.runtime.bundles.bundle_file import BundleFile
from edge_case.runtime.bundles.format import EngineName, Format
from edge_case.runtime.bundles.signature import CellSizes
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.progress import Progress

_CLOSER_INT8 = "With --no-fixed-ranges, int8 is slower, and closer to the model."
_SLOWEST: EngineName = "executorch"
"""It takes longer than the other back ends together."""


@dataclass(frozen=True)
class Formats:
    """Those of one bundle, whose folder is `root`."""

    root: Path
    recipe: ExportRecipe
    expected: Reference
    gate: accuracy.Gate | None

    def write(self, model: Model, side_by_side: bool, progress: Progress) -> tuple[Format, ...]:
        """All of them, in the recipe's order."""
        sources = Sources(model, self.gate, self.recipe.fixed_ranges)
        jobs = self._jobs(sources)
        others = {target: job for target, job in jobs.items() if target[0] != _SLOWEST}
        is_shared = side_by_side and 0 < len(others) < len(jobs) and os.cpu_count() != 1
        formats: dict[worker.Target, Format] = {}
        with ExitStack() as stack:
            write_other = (
                stack.enter_context(worker.started(others)).write if is_shared else backends.write
            )
            for target in sorted(jobs, key=others.__contains__):
                progress(f"Writing and checking {' '.join(target)}", len(formats), len(jobs))
                write = write_other if target in others else backends.write
                try:
                    formats[target] = self._checked(target[0], jobs[target], write)
                except (parity.ParityError, accuracy.AccuracyLoss) as error:
                    if sources.is_static(*target):
                        raise type(error)(f"{error} {_CLOSER_INT8}") from error
                    raise
        return tuple(formats[target] for target in jobs)

    def _jobs(self, sources: Sources) -> dict[worker.Target, Job]:
        graphs_of = cache(partial(split, cells=CellSizes.of(self.expected.signatures)))
        jobs = {}
        for engine, precision in self.recipe.targets():
            folder = self.root / precision if len(set(self.recipe.precision)) > 1 else self.root
            folder.mkdir(exist_ok=True)
            model = sources.of(engine, precision)
            jobs[engine, precision] = Job(
                model, graphs_of(model), folder, precision, self.recipe.ios
            )
        return jobs

    def _checked(
        self, engine: EngineName, job: Job, write: Callable[[EngineName, Job], Written]
    ) -> Format:
        root, earlier = self.root, self._files()
        written = write(engine, job)
        entries = {
            graph: entry.changed(path=(job.folder / entry.path).relative_to(root).as_posix())
            for graph, entry in written.entries.items()
        }
        loaded, checked = parity.check_files(engine, job.precision, root, entries, self.expected)
        if self.gate is not None and job.precision != "fp32":
            graphs = Graphs(loaded, self.expected.signatures)
            change = self.gate.check(f"{engine} {job.precision}", graphs)
            (job.folder / change.file_name(engine)).write_text(change.model_dump_json())
        return Format(
            engine=engine,
            precision=job.precision,
            entries=entries,
            files=tuple(BundleFile.of(path, root) for path in sorted(self._files() - earlier)),
            exporter={package: version(package) for package in ("edge-case", *written.packages)},
            minimum_ios=written.minimum_ios,
            delegation=written.delegation,
            parity=checked,
        )

    def _files(self) -> set[Path]:
        return {path for path in self.root.rglob("*") if path.is_file()}
