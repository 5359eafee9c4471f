"""Work through many photos, of which some cannot be read, for `predict` and `find`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from typer import Exit

from edge_case import InvalidInput, LimitExceeded, MissingExtra, StorageError
from edge_case.cli import terminal
from edge_case.runtime.photos import folders
from edge_case.runtime.progress import Progress

T = TypeVar("T")


class Batch:
    """Goes on after what concerns one photo or folder. A fault of the model concerns them all."""

    def __init__(self, images: Sequence[Path]) -> None:
        """`images` are photos, or folders of them."""
        self._refusals: list[str] = []
        self._paths: list[Path] = []
        for image in images:
            with self.forgiving():
                self._paths += folders.read_photos(image) if folders.is_folder(image) else [image]

    def answers(
        self, answer: Callable[[Path], T], stage: str, progress: Progress
    ) -> list[tuple[Path, T]]:
        """Each photo that could be read, with its answer."""
        results = []
        for done, path in enumerate(self._paths, start=1):
            with self.forgiving():
                results.append((path, answer(path)))
            progress(stage, done, len(self._paths))
        return results

    @contextmanager
    def forgiving(self) -> Iterator[None]:
        """Keep a refusal for `finish`."""
        try:
            yield
        except (InvalidInput, LimitExceeded, MissingExtra, StorageError) as error:
            self._refusals.append(str(error))

    def finish(self) -> None:
        """Print the refusals, and exit with status 1 if there were any."""
        for refusal in self._refusals:
            terminal.print_error(refusal)
        if self._refusals:
            raise Exit(1)
