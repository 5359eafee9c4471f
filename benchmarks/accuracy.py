"""Evaluate a built-in model on the test splits: python -m benchmarks.accuracy MODEL DATA"""

from itertools import product
from pathlib import Path

import typer

import edge_case
from benchmarks.files import RESULTS, bundle_of, save
from benchmarks.scores import SPLITS
from edge_case.evaluation import Evaluation, Protocol, evaluate

MAIN = Protocol(way=10, shot=5, queries=2, strangers=2, episodes=200, mixed_episodes=15)
OTHER_SIZES = ((10, 1), (2, 5), (1, 5))


def result_path(model: str, split: str, way: int, shot: int) -> Path:
    """Where the result of one run is kept."""
    return RESULTS / f"accuracy/{model}.{split}.{way}-way-{shot}-shot.json"


def evaluation(model: str, split: str, way: int = 10, shot: int = 5) -> Evaluation:
    """The result of one run."""
    return Evaluation.model_validate_json(result_path(model, split, way, shot).read_bytes())


def main(
    model: str,
    data: Path,
    episodes: int = MAIN.episodes,
    other_episodes: int = 8,
    two_passes: bool = False,
    int8: bool = False,
) -> None:
    """Run `MAIN` with the defaults, then `other_episodes` for each domain at each other size.

    `two_passes` runs `MAIN` alone, as the model MODEL-2-passes. `int8` runs it alone on the bundle
    of `benchmarks.precisions`, as MODEL-int8.
    """
    bundle = edge_case.load(bundle_of(model), "onnx", 1, "int8" if int8 else "fp32")
    name, passes, protocols = model, None, [MAIN.changed(episodes=episodes)]
    if two_passes:
        name, passes = f"{model}-2-passes", 2
    elif int8:
        name = f"{model}-int8"
    elif other_episodes:
        small = Protocol(queries=3, strangers=5, episodes=other_episodes, mixed_episodes=1)
        protocols += [small.changed(way=way, shot=shot) for way, shot in OTHER_SIZES]
    for protocol, split in product(protocols, SPLITS):
        path = result_path(name, split, protocol.way, protocol.shot)
        if not _is_current(path, bundle, protocol):
            result = evaluate(bundle, data / split, protocol, passes=passes)
            save(path, result)
            print(f"{path.stem}: a gain of {result.mean.gain:+}")


def _is_current(path: Path, bundle: edge_case.Bundle, protocol: Protocol) -> bool:
    """A full run takes hours, so it goes on from what it has. Delete a result to repeat it."""
    if not path.exists():
        return False
    kept, manifest = Evaluation.model_validate_json(path.read_bytes()), bundle.manifest
    wanted = (manifest.model.identity, manifest.defaults.model_dump(), protocol.model_dump())
    return (kept.model, kept.settings.model_dump(), kept.protocol.model_dump()) == wanted


if __name__ == "__main__":
    typer.run(main)
