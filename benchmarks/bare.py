"""A timm backbone with nothing added, exported as each runtime's guide says."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import timm
import torch

from benchmarks.files import BUILD
from edge_case.runtime import engines
from edge_case.runtime.bundles.format import EngineName, Entry
from edge_case.runtime.engines import Floats
from edge_case.runtime.engines.quiet import quiet

SIZE = 224


def bare_forward(name: str, engine: EngineName, threads: int) -> Callable[[Floats], Floats]:
    """From a ready tensor (1, 3, 224, 224) to its features, with no preprocessing and no head."""
    path = bare_file(name, engine)
    if engine == "executorch":  # Our engine keeps track of the process's one thread pool.
        entry = Entry(path=path.name, function="forward")
        files = {path.name: path.read_bytes()}
        started = engines.start(engine, files, {"context": entry}, {}, threads)
        return lambda image: started.run("context", [image])[0]
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Others run in turn.
    session = onnxruntime.InferenceSession(path, options)
    return lambda image: session.run(None, {"image": image})[0]


def bare_file(name: str, engine: EngineName) -> Path:
    """The exported backbone, which is kept for the next run."""
    path = BUILD / f"{name}.{SIZE}.{'pte' if engine == 'executorch' else 'onnx'}"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with quiet():
            _export(name, engine, path)
    return path


def pretrained(name: str) -> Any:
    """timm's network without its classifier, for 224 px."""
    size = {"img_size": SIZE} if name.startswith("vit") else {}
    return timm.create_model(name, pretrained=True, num_classes=0, **size).eval()


def _export(name: str, engine: EngineName, path: Path) -> None:
    program = torch.export.export(pretrained(name), (torch.ones(1, 3, SIZE, SIZE),))
    if engine == "executorch":
        from executorch.backends.xnnpack.partition.xnnpack_partitioner import XnnpackPartitioner
        from executorch.exir import to_edge_transform_and_lower

        lowered = to_edge_transform_and_lower(program, partitioner=[XnnpackPartitioner()])
        path.write_bytes(lowered.to_executorch().buffer)
    else:
        torch.onnx.export(program, f=path, input_names=["image"], external_data=False)
