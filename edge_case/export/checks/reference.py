"""What the PyTorch model computes, against which every written file is checked."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
import safetensors.numpy
import torch
from numpy.typing import NDArray

from edge_case import pictures
from edge_case.export.split import Split
from edge_case.model.model import Model, as_batch
from edge_case.runtime import heads
from edge_case.runtime.adaptation.context import Context, gather
from edge_case.runtime.adaptation.passes import adapt_in_passes
from edge_case.runtime.bundles.settings import Defaults
from edge_case.runtime.bundles.signature import CellSizes, GraphName, Signature, reference_name
from edge_case.runtime.engines import Engine, Floats
from edge_case.runtime.engines.graphs import Graphs
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.photos import folders
from edge_case.runtime.photos.photo import Pixels, load_pixels

_WAY, _SHOT, _QUERIES = 4, 2, 2


class Task(NamedTuple):
    """A small context, and queries of its classes."""

    photos: Literal["data", "generated"]
    context: Context
    queries: Sequence[Pixels]


class Probe(NamedTuple):
    """One call of a graph, and what it must return."""

    graph: GraphName
    inputs: Sequence[Floats]
    outputs: Sequence[Floats]


class Outcome(NamedTuple):
    """A task, adapted on and answered through the runtime."""

    vectors: dict[str, Floats]
    scores: NDArray[np.floating]
    """(queries, classes)"""


@dataclass(frozen=True)
class Reference:
    """Probes from the whole-batch forward, and a whole adaptation through the unexported graphs."""

    signatures: dict[GraphName, Signature]
    defaults: Defaults
    task: Task
    probes: Sequence[Probe]
    outcome: Outcome

    def to_bytes(self) -> bytes:
        """The bundle's `reference.safetensors`: the first probe of each graph."""
        tensors: dict[str, NDArray[Any]] = {}
        for graph, signature in self.signatures.items():
            probe = next(probe for probe in self.probes if probe.graph == graph)
            image = reference_name(graph, "image")
            tensors[image] = probe.inputs[0][0].transpose(1, 2, 0).astype(np.uint8, order="C")
            infos = (*signature.inputs[1:], *signature.outputs)
            for info, array in zip(infos, (*probe.inputs[1:], *probe.outputs), strict=True):
                tensors[reference_name(graph, info.name)] = array.flatten()
        return safetensors.numpy.save(tensors)


def load_task(data: Path | None, size: int) -> Task:
    """Photos from the classes in `data`, spread over its domains, or else generated pictures."""
    if data is None:
        classes = pictures.generate(_SHOT + _QUERIES, size)
    else:
        found = [
            paths for domain in folders.read_domains(data).values() for paths in domain.values()
        ]
        if len(found) < 2:
            raise InvalidInput(f"{data} has one class, and comparing labels needs two or more.")
        classes = {
            str(index): [load_pixels(path, size) for path in found[index][: _SHOT + _QUERIES]]
            for index in np.linspace(0, len(found) - 1, min(_WAY, len(found)), dtype=int)
        }
    context = gather({label: photos[:_SHOT] for label, photos in classes.items()}, size)
    queries = [photo for photos in classes.values() for photo in photos[-_QUERIES:]]
    return Task("generated" if data is None else "data", context, queries)


def compute(model: Model, split: Split, task: Task) -> Reference:
    """Run the PyTorch model on `task`."""
    size, defaults = model.config.size, model.config.defaults
    # The first probes go into the bundle, so they are of a generated picture and nobody's photo.
    generated = [photos[0] for photos in pictures.generate(1, size, seed=1).values()]
    own = [load_pixels(photo, size) for _, photo in task.context.photos]
    cells = CellSizes.of(split.signatures)
    probes = [
        *_probes(model, generated, strength=0.75, finds=cells is not None),
        *_probes(model, own, strength=1.0, finds=cells is not None),
    ]
    if cells:
        frames = [_scene(cells.frame), load_pixels(own[0], cells.frame)]
        probes += [_cells_probe(model, frame) for frame in frames]
    outcome = run_task(split, split.signatures, task, defaults)
    return Reference(split.signatures, defaults, task, probes, outcome)


def run_task(
    engine: Engine, signatures: dict[GraphName, Signature], task: Task, defaults: Defaults
) -> Outcome:
    """Adapt and predict as an app would."""
    graphs = Graphs(engine, signatures)
    gammas, examples, _ = adapt_in_passes(
        graphs, task.context, passes=defaults.passes, strength=defaults.strength
    )
    head = heads.FIT[defaults.head](examples)
    queries = np.stack([graphs.inference(query, gammas) for query in task.queries])
    vectors = {"gammas": gammas, "class_means": examples.means, "query_embeddings": queries}
    return Outcome(vectors, np.stack([head.scores(query) for query in queries]))


def _scene(frame: int) -> Pixels:
    """A generated thing in each quarter, so that cells in the wrong places cannot pass."""
    things = np.concatenate(list(pictures.generate(1, frame // 2, seed=1).values()))
    return things.reshape(2, 2, *things.shape[1:]).swapaxes(1, 2).reshape(frame, frame, 3)


@torch.no_grad()
def _cells_probe(model: Model, frame: Pixels) -> Probe:
    image = as_batch([frame]).contiguous()
    return Probe("cells", [image.numpy()], [model.cells(image).contiguous().numpy()])


@torch.no_grad()
def _probes(model: Model, photos: Sequence[Pixels], *, strength: float, finds: bool) -> list[Probe]:
    """Whole-batch CaSE is the context graph's fixed point.

    Given the other photos' site means and a weight of 1/N, the graph must therefore reproduce what
    the whole batch gives. No part of the split is used to compute that.
    """
    batch = as_batch(photos)
    gammas, site_means, embeddings = model(batch, strength=strength)
    image, own, others = batch[:1], embeddings[:1], embeddings[1:].mean(0, keepdim=True)
    weight = torch.tensor([[1 / len(batch)]])
    context_inputs = [image, site_means[1:].mean(0, keepdim=True), others, weight, 2 * weight]
    class_mean = torch.lerp(others, own, 2 * weight)
    # Random gammas, so that a model whose own gammas are all 1 cannot pass by ignoring them.
    random = (
        gammas + torch.rand(gammas.shape, generator=torch.Generator().manual_seed(0)) / 2 - 0.25
    )

    def probe(graph: GraphName, inputs: list[torch.Tensor], outputs: list[torch.Tensor]) -> Probe:
        return Probe(graph, [x.contiguous().numpy() for x in inputs], [x.numpy() for x in outputs])

    def inference(gammas: torch.Tensor, embedding: torch.Tensor) -> Probe:
        maxima = model.embed_with_maxima(image, gammas)[1:] if finds else ()
        return probe("inference", [image, gammas], [embedding, *maxima])

    return [
        probe(
            "context",
            [*context_inputs, torch.tensor([[strength]])],
            [gammas, site_means[:1], class_mean, own],
        ),
        inference(random, model.embed(image, random)),
        inference(gammas, own),
    ]
