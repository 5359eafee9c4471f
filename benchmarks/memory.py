"""The peak memory of one piece of work: python -m benchmarks.memory WORK ENGINE PATH PHOTOS

A peak is that of a whole process, so each work gets a new one, which imports only its engine and
the photo decoders. The figure is the most that the process had resident, less the most after those
imports. It thus counts mapped files, and the pages of the libraries' code that the work touches.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

import numpy as np
from PIL import Image

import edge_case
from edge_case.benchmark import machine, workload
from edge_case.runtime import engines
from edge_case.runtime.photos.photo import load_pixels

PHOTOS = 50
_BARE_SIZE = 224


def peak(work: str, engine: str, path: Path) -> float:
    """In megabytes, on one thread. `path` is a bundle or, for `bare`, a bare backbone's file."""
    with tempfile.TemporaryDirectory() as photos:
        for label, squares in workload.context(PHOTOS, 640).items():
            Path(photos, label).mkdir()
            for number, square in enumerate(squares):
                Image.fromarray(square[:480]).save(Path(photos, label, f"{number}.jpg"))
        command = [sys.executable, "-m", __name__, work, engine, str(path), photos]
        return float(subprocess.run(command, check=True, capture_output=True).stdout)


def _bare(engine: str, path: Path, photos: Path) -> None:
    """Load the file by its path, with the engine's default settings, and run a ready tensor."""
    image = np.ones((1, 3, _BARE_SIZE, _BARE_SIZE), np.float32)
    if engine == "executorch":
        import torch

        from edge_case.runtime.engines import executorch_private as bindings

        bindings.replace_pool(1)
        program = bindings.load_program(path)
        program.load_method("forward")([torch.from_numpy(image)])
    else:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        onnxruntime.InferenceSession(path, options).run(None, {"image": image})


def _adapt(engine: str, path: Path, photos: Path) -> None:
    edge_case.load(path, engine, threads=1).adapt(photos)


def _whole_job(engine: str, path: Path, photos: Path) -> None:
    profile = edge_case.load(path, engine, threads=1).adapt(photos, find=True)
    for photo in (photos / "0").iterdir():
        profile.predict(photo)
        profile.find(photo)


_WORKS: dict[str, Callable[[str, Path, Path], None]] = {
    "bare": _bare,
    "adapt": _adapt,
    "whole job": _whole_job,
}

if __name__ == "__main__":
    work, engine, path, photos = sys.argv[1:]
    import_module(f"{engines.__name__}.{engine}")
    load_pixels(Path(photos, "0/0.jpg"), _BARE_SIZE)  # The decoders are imported on first use.
    before = machine.peak_memory_mb()
    _WORKS[work](engine, Path(path), Path(photos))
    print(round(machine.peak_memory_mb() - before, 1))
