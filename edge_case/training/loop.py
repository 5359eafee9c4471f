"""Episodic meta-training, from folders of photos to a checkpoint."""

import copy
import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from edge_case.evaluation.domains import Domain, load_domains
from edge_case.model import Model, ModelConfig, adapters, backbones, load_model, save_checkpoint
from edge_case.runtime.errors import InvalidInput
from edge_case.runtime.photos import folders
from edge_case.runtime.progress import Progress, silent
from edge_case.training.background import fit_background
from edge_case.training.episodes import Episode, training_episode
from edge_case.training.judging import judge
from edge_case.training.learner import Learner
from edge_case.training.processes import Group, join_group
from edge_case.training.recipe import TrainingRecipe
from edge_case.training.scenes import scenery_of
from edge_case.training.state import RunFiles, State
from edge_case.training.validation import Result, Validator
from edge_case.training.verdict import Verdict, WorseModel


def train(
    data: str | os.PathLike[str],
    val: str | os.PathLike[str],
    out: str | os.PathLike[str],
    recipe: TrainingRecipe | None = None,
    *,
    progress: Progress = silent,
    on_verdict: Callable[[Verdict], object] = lambda verdict: None,
) -> Model | None:
    """Train an adapter on `data`, make every choice on `val`, and write the checkpoint `out`.

    A result that is clearly worse on `val` than where it began raises `WorseModel` instead.
    `on_verdict` gets the comparison either way. The same call resumes an interrupted run. Under
    `torchrun` the first process returns the model, and the others None.
    """
    recipe = recipe or TrainingRecipe()
    domains, held_out = load_domains(Path(data)), load_domains(Path(val))
    if missing := set(recipe.anchor_domains) - {domain.name for domain in domains}:
        raise InvalidInput(f"anchor_domains names '{min(missing)}', which is no domain of {data}.")
    rooms_folder = recipe.rooms or (recipe.scenes and recipe.scenes.rooms)
    rooms = folders.read_photos(rooms_folder) if rooms_folder else []
    model = _starting_model(recipe, len(domains))
    start = None if recipe.start is None else copy.deepcopy(model)
    files = RunFiles(Path(out), _fingerprint(recipe, [*domains, *held_out], start))
    with join_group() as group:
        state = group.from_first(files.load)
        if not list(model.adapter.parameters()):
            recipe = recipe.changed(episodes=1)  # Only the head's constants are left to fit.
        learner, validator = Learner(model, recipe, group), Validator(model, held_out, recipe)
        if state.episodes:
            learner.restore(state.tensors)
        recent, best = [], None
        for episode in _episodes(domains, recipe, model.config.size, state.episodes, group):
            before = state.episodes
            recent.append(learner.step(episode, before))
            state.episodes = min(before + group.size, recipe.episodes)
            if group.rank > 0:
                continue
            progress("Training", state.episodes, recipe.episodes)
            validate, save = (
                state.episodes // every > before // every or state.episodes == recipe.episodes
                for every in (recipe.validate_every, recipe.save_every)
            )
            if validate or save:
                loss, accuracy = np.mean(recent, axis=0).round(4).tolist()
                recent.clear()
                state.metrics.append(
                    {"episodes": state.episodes, "loss": loss, "accuracy": accuracy}
                )
                if validate:
                    progress("Validating", state.episodes, recipe.episodes)
                    result = validator.run(recipe.strengths[0])
                    _log(result, recipe.strengths[0], validator, state)
                    if _keep_if_best(model, validator.merit(result), state):
                        best = result
                state.tensors |= learner.snapshot()
                files.save(state)
    if group.rank > 0:
        return None
    model.adapter.load_state_dict(state.tensors.get("best", {}))
    _calibrate(model, validator, recipe.strengths, best, state, progress)
    verdict = judge(model, start, held_out, recipe, progress)
    state.metrics[-1]["verdict"] = verdict.model_dump(mode="json")
    on_verdict(verdict)
    if verdict.is_worse:
        files.finish(state)
        raise WorseModel(verdict, model.cpu(), Path(out))
    if rooms:  # Or else the start's background stays, which refuses more strangers than none.
        model.background = fit_background(model, rooms)
    save_checkpoint(model, out, with_backbone=recipe.store_backbone)
    files.finish(state)
    return model.cpu()


def _starting_model(recipe: TrainingRecipe, domains: int) -> Model:
    if recipe.start is not None:
        if clash := recipe.model_fields_set & {"backbone", "adapter"}:
            raise InvalidInput(f"'{recipe.start}' brings its own {min(clash)}, so leave that out.")
        model = load_model(recipe.start)
    else:
        adapter = recipe.adapter
        if "domains" in adapters.named(adapter.name).options:
            adapter = adapter.changed(domains=adapter.domains or domains)
        config = ModelConfig(backbone=backbones.full_name(recipe.backbone), adapter=adapter)
        weights = backbones.pretrained(config.backbone)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(recipe.seed)
            model = Model(config, weights)
    if (tables := model.config.adapter.domains) not in (None, domains):
        raise InvalidInput(f"The adapter has tables for {tables} domains, and the data {domains}.")
    model.config = model.config.changed(size=recipe.size or model.config.size)
    return model


class _Episodes(Dataset[Episode]):
    """Each episode is a function of the seed and its number, whichever process builds it."""

    def __init__(self, domains: Sequence[Domain], recipe: TrainingRecipe, size: int) -> None:
        self._domains = domains
        self._recipe = recipe
        self._sizes = recipe.training_sizes or (size,)
        self._scenery = scenery_of(recipe, domains)

    def __getitem__(self, number: int) -> Episode:
        rng = np.random.default_rng([self._recipe.seed, number])
        size = int(rng.choice(self._sizes))
        return training_episode(self._domains, self._recipe, size, rng, self._scenery)


def _episodes(
    domains: Sequence[Domain], recipe: TrainingRecipe, size: int, start: int, group: Group
) -> Iterable[Episode]:
    """This process's share. Every process takes the same number of steps."""
    numbers = [first + group.rank for first in range(start, recipe.episodes, group.size)]
    workers = 0 if group.device.type == "cpu" else min(8, os.cpu_count() or 1)
    dataset = _Episodes(domains, recipe, size)
    return DataLoader(dataset, batch_size=None, sampler=numbers, num_workers=workers)


def _keep_if_best(model: Model, merit: float, state: State) -> bool:
    if is_best := state.best_merit is None or merit > state.best_merit:
        state.best_merit = merit
        state.tensors["best"] = copy.deepcopy(model.adapter.state_dict())
    return is_best


def _calibrate(
    model: Model,
    validator: Validator,
    strengths: Sequence[float],
    first: Result | None,
    state: State,
    progress: Progress,
) -> None:
    """`first` is the model's result at the first strength, unless an earlier process found it."""
    results = {} if first is None else {strengths[0]: first}
    for done, strength in enumerate(strengths):
        progress("Choosing the strength", done, len(strengths))
        if strength not in results:
            results[strength] = validator.run(strength)
        _log(results[strength], strength, validator, state)
    best = max(results, key=lambda strength: validator.merit(results[strength]))
    model.config = model.config.changed(defaults=validator.calibrate(results[best], best))


def _log(result: Result, strength: float, validator: Validator, state: State) -> None:
    accuracies = {
        name: {"adapted": round(result.accuracy[name], 4), "frozen": round(frozen, 4)}
        for name, frozen in validator.frozen.items()
    }
    state.metrics.append({"episodes": state.episodes, "strength": strength, "val": accuracies})


def _fingerprint(recipe: TrainingRecipe, domains: Sequence[Domain], start: Model | None) -> str:
    names = [
        [path.parts[-2:] for path in photos] for domain in domains for photos in domain.classes
    ]
    began = "" if start is None else start.identity()
    return hashlib.sha256(f"{recipe.model_dump_json()}{names}{began}".encode()).hexdigest()
