"""A run so far, saved beside its checkpoint so that the same command resumes it."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import torch
from torch import Tensor

from edge_case.model import checkpoint
from edge_case.runtime.errors import InvalidInput, storage_errors
from edge_case.runtime.storage import atomic, tensor_file
from edge_case.runtime.storage.schema import Sealed

_KIND = "training-state"


@dataclass
class State:
    """All that is not a function of the recipe and the episode's number."""

    episodes: int = 0
    best_merit: float | None = None
    metrics: list[dict[str, Any]] = field(default_factory=list)
    tensors: dict[str, dict[str, Tensor]] = field(default_factory=dict)
    """The `best` adapter so far, and a snapshot of the `Learner`."""


class _Header(Sealed):
    format: Literal["edge-case-training-state"] = "edge-case-training-state"
    format_version: Literal[1] = 1
    run: str
    episodes: int
    best_merit: float | None
    metrics: list[dict[str, Any]]


class RunFiles:
    """The files beside the checkpoint `out`. `run` hashes all that decides the result."""

    def __init__(self, out: Path, run: str) -> None:
        self._out = out
        self._run = run
        self._resume = out.with_name(f"{out.name}.resume")
        self._metrics = metrics_path(out)

    def load(self) -> State:
        """Where an interrupted run stopped, or the start. What could not be written fails now."""
        checkpoint.check_replaceable(self._out)
        atomic.check_replaceable(
            self._metrics, "log", lambda log: log.read_bytes().startswith(b'{"episodes"')
        )
        if not self._resume.exists():
            return State()
        header, arrays = tensor_file.read(
            self._resume, _Header, kind=_KIND, version=1, limit=4 << 30
        )
        if header.run != self._run:
            raise InvalidInput(
                f"{self._resume} is from an interrupted run with other settings, photos or start. "
                "Repeat that run's command to finish it, or remove the file to start over."
            )
        state = State(header.episodes, header.best_merit, header.metrics)
        for key, array in arrays.items():
            part, _, name = key.partition("/")
            state.tensors.setdefault(part, {})[name] = torch.tensor(array)
        return state

    def save(self, state: State) -> None:
        """Write the state and the metrics, each atomically."""
        header = _Header(
            run=self._run,
            episodes=state.episodes,
            best_merit=state.best_merit,
            metrics=state.metrics,
        )
        arrays = {
            f"{part}/{name}": tensor.detach().cpu().numpy()
            for part, tensors in state.tensors.items()
            for name, tensor in tensors.items()
        }
        atomic.write_file(self._resume, tensor_file.encode(header, arrays))
        self._log(state)

    def finish(self, state: State) -> None:
        """Once the run has its verdict, only the metrics stay."""
        self._log(state)
        with storage_errors("remove", self._resume):
            self._resume.unlink(missing_ok=True)

    def _log(self, state: State) -> None:
        lines = "".join(json.dumps(line) + "\n" for line in state.metrics)
        atomic.write_file(self._metrics, lines.encode())


def metrics_path(out: Path) -> Path:
    """The log of the run that writes the checkpoint `out`: one JSON object a line."""
    return out.with_name(f"{out.name}.metrics.jsonl")
