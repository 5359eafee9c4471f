"""The limit: a timm backbone with nothing added, exported as each runtime's guide says."""

from collections.abc import Callable

import numpy as np
import timm
import torch

from benchmarks.files import BUILD
from edge_case.runtime import engines
from edge_case.runtime.manifest import EngineName, Entry, Signature, TensorInfo
from edge_case.runtime.quiet import quiet


def bare_forward(name: str, size: int, engine: EngineName, threads: int) -> Callable[[], object]:
    """One forward on a ready float tensor, with no preprocessing and no head."""
    image = np.random.default_rng(0).normal(size=(1, 3, size, size)).astype(np.float32)
    path = BUILD / f"{name}.{size}.{'pte' if engine == 'executorch' else 'onnx'}"
    if not path.exists():
        network = timm.create_model(name, pretrained=True, num_classes=0).eval()
        with quiet():
            program = torch.export.export(network, (torch.tensor(image),))
            if engine == "executorch":
                from executorch.backends.xnnpack.partition import xnnpack_partitioner
                from executorch.exir import to_edge_transform_and_lower

                partitioner = [xnnpack_partitioner.XnnpackPartitioner()]
                lowered = to_edge_transform_and_lower(program, partitioner=partitioner)
                path.write_bytes(lowered.to_executorch().buffer)
            else:
                torch.onnx.export(program, f=path, input_names=["image"], external_data=False)
    signature = Signature(
        inputs=(TensorInfo(name="image", shape=image.shape, description=""),), outputs=()
    )
    entry = Entry(path=path.name, function="forward")
    started = engines.start(engine, BUILD, {"context": entry}, {"context": signature}, threads)
    return lambda: started.run("context", [image])
