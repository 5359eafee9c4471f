"""One step of meta-training, and the tensors that it changes."""

import math
from collections import defaultdict
from collections.abc import Mapping

import torch
from torch import Tensor

from edge_case.model import Model
from edge_case.runtime.errors import EdgeCaseError
from edge_case.training.episodes import Episode
from edge_case.training.objective import Objective
from edge_case.training.processes import Group
from edge_case.training.recipe import TrainingRecipe

_WARM_UP = 0.1
_LARGEST_GRADIENT = 1.0


class Learner:
    """Adam on the adapter. The backbone stays frozen."""

    def __init__(self, model: Model, recipe: TrainingRecipe, group: Group) -> None:
        self._recipe = recipe
        self._device = group.device
        self._objective = Objective(model, recipe)
        self._objective.to(group.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._synchronized = group.synchronized(self._objective)
        self._trained = {
            name: parameter
            for name, parameter in self._objective.named_parameters()
            if parameter.requires_grad
        }
        by_pace = defaultdict(list, {1.0: [self._objective.log_scale]})
        for name, parameter in model.adapter.named_parameters():
            by_pace[model.adapter.pace(name)].append(parameter)
        groups = [{"params": members, "pace": pace} for pace, members in by_pace.items()]
        self._optimizer = torch.optim.Adam(groups, fused=True)

    def step(self, episode: Episode, number: int) -> tuple[float, float]:
        """Learn from the run's episode `number`. Returns its loss and accuracy."""
        loss, accuracy = self._synchronized(
            episode._replace(images=episode.images.to(self._device).float())
        )
        if not loss.isfinite():
            raise EdgeCaseError(f"The loss diverged at episode {number}. Lower the learning rate.")
        self._optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._trained.values(), _LARGEST_GRADIENT)
        rate = self._recipe.learning_rate * _one_cycle((number + 0.5) / self._recipe.episodes)
        for members in self._optimizer.param_groups:
            members["lr"] = rate * members["pace"]
        self._optimizer.step()
        return loss.item(), accuracy.item()

    def snapshot(self) -> dict[str, dict[str, Tensor]]:
        """Each trained parameter's value, with Adam's moments."""
        return {
            name: {"value": parameter, **self._optimizer.state[parameter]}
            for name, parameter in self._trained.items()
        }

    @torch.no_grad()
    def restore(self, snapshot: Mapping[str, Mapping[str, Tensor]]) -> None:
        """Go on from a `snapshot`."""
        for name, parameter in self._trained.items():
            moments = {key: tensor.to(self._device) for key, tensor in snapshot[name].items()}
            parameter.copy_(moments.pop("value"))
            self._optimizer.state[parameter] = moments


def _one_cycle(position: float) -> float:
    """Up in a line, then down to zero along a cosine."""
    if position < _WARM_UP:
        return position / _WARM_UP
    return (1 + math.cos(math.pi * (position - _WARM_UP) / (1 - _WARM_UP))) / 2
