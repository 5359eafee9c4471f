"""Meta-training: that it learns, repeats, resumes and spreads over processes."""

import copy
import json
import signal
import socket
import subprocess
import sys
import time

import numpy as np
import pytest
import torch

from edge_case import InvalidInput, pictures
from edge_case.evaluation.domains import load_domains
from edge_case.model import Model, ModelConfig, backbones, load_model, save_checkpoint
from edge_case.runtime import heads
from edge_case.training import TrainingRecipe, objects, train
from edge_case.training.background import fit_background
from edge_case.training.episodes import Episode, training_episode
from edge_case.training.learner import Learner
from edge_case.training.loop import _starting_model
from edge_case.training.objective import Objective, shared_mahalanobis
from edge_case.training.processes import Group
from edge_case.training.scenes import scenery_of
from edge_case.training.state import metrics_path
from edge_case.training.validation import Validator
from tests.models import tiny_model, variant
from tests.support import SIZE, SMALL, cli, examples_of, python, write_classes

pytestmark = pytest.mark.slow

QUICK = {"size": 32, "photos": 8, "validation_episodes": 1, "save_every": 2, "strengths": [1.0]}
QUICK |= {"verdict_episodes": 2}
RECIPE = TrainingRecipe(backbone=SMALL, episodes=6, **QUICK)


class Stopped(Exception):
    pass


def stop_at(episode):
    def progress(stage, done, total):
        if done == episode:
            raise Stopped

    return progress


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    for seed, name in enumerate(["first", "second"]):
        write_classes(folder / name, pictures.generate(4, SIZE, seed))
    return folder


@pytest.fixture(scope="module")
def scenes(tmp_path_factory):
    """Three red squares on transparency, and two green rooms."""
    folder = tmp_path_factory.mktemp("scenes")
    cutouts = {str(red): np.zeros((1, 40, 60, 4), np.uint8) for red in (150, 200, 250)}
    for red, [view] in cutouts.items():
        view[5:25, 5:25] = int(red), 0, 0, 255
    rooms = [np.full((50, 70, 3), (0, green, 0), np.uint8) for green in (100, 200)]
    write_classes(folder, {"rooms": rooms})
    return {"cutouts": write_classes(folder / "cutouts", cutouts), "rooms": folder / "rooms"}


def arguments(data, out, **settings):
    recipe = out.with_suffix(".toml")
    recipe.write_text("".join(f"{k} = {json.dumps(v)}\n" for k, v in (QUICK | settings).items()))
    return "train", data, "--val", data, "--out", out, "--recipe", recipe, "--backbone", SMALL


def logged(out):
    return [json.loads(line) for line in metrics_path(out).read_text().splitlines()]


@pytest.mark.parametrize("shot", [1, 3])
def test_objective_uses_the_runtimes_head(shot):
    context, query = torch.randn(shot, 4, 16), torch.randn(1, 16)
    head = heads.FIT["mahalanobis-shared"](
        examples_of(context.flatten(0, 1), list(range(4)) * shot)
    )
    scores, [distances] = head.scores(query[0].numpy()), shared_mahalanobis(context, query).numpy()
    np.testing.assert_allclose(scores - scores[0], distances[0] - distances, atol=1e-3)


def test_episodes_vary_in_way_and_shot_and_are_seeded(data):
    domains = load_domains(data)
    recipe = TrainingRecipe(max_way=6, anchor_domains=("first",), detail_share=0.2)
    episodes = [training_episode(domains, recipe, 32, np.random.default_rng(n)) for n in range(60)]

    assert {episode.way for episode in episodes} == {2, 3, 4, 5, 6}  # Over 4 takes both domains.
    assert {1, 2, 3} <= {episode.shot for episode in episodes}
    assert {episode.anchor for episode in episodes} == {recipe.anchor_weight, 0}
    assert all(len(episode.images) > episode.way * episode.shot for episode in episodes)
    again = training_episode(domains, recipe, 32, np.random.default_rng(0))
    assert torch.equal(again.images, episodes[0].images)


@pytest.mark.parametrize("seed", range(5))
def test_more_objects_are_invented_than_there_are_cut_outs(data, scenes, seed):
    scenery = scenery_of(TrainingRecipe(scenes=scenes), load_domains(data))
    rng, count = np.random.default_rng(seed), 4 * len(scenery.cutouts)

    invented = objects.invent(count, scenery.cutouts, scenery.photos, rng)

    assert len({views[0].tobytes() for views in invented}) > count * 0.8
    for views in invented:
        view = objects.posed(views, 50, rng)
        assert max(view.size) in (50, 51)
        assert view.getbbox() == pytest.approx((0, 0, *view.size), abs=3)


def test_cosine_weight_adds_the_error_of_cosine_means():
    model, episode = tiny_model(), Episode(255 * torch.rand(12, 3, 32, 32), way=4, shot=2)
    none, once, twice = (
        Objective(model, TrainingRecipe(cosine_weight=weight))(episode)[0].item()
        for weight in (0, 1, 2)
    )
    assert twice - once == pytest.approx(once - none, rel=1e-3)
    assert once - none > 0.1


@pytest.mark.parametrize("share", [0, 1])
def test_scenes_take_their_share_of_the_episodes_and_are_seeded(data, scenes, share):
    recipe = TrainingRecipe(scenes=scenes | {"share": share})
    scenery = scenery_of(recipe, load_domains(data))
    for seed in range(5):
        episode, again = (
            training_episode(load_domains(data), recipe, 32, np.random.default_rng(seed), scenery)
            for _ in range(2)
        )
        assert (episode.anchor, episode.domains is None) == (share, share)
        assert len(episode.images) % episode.way == 0
        assert torch.equal(episode.images, again.images)


@pytest.mark.parametrize(("most", "used"), [(None, 8), (3, 3), (100, 8)])
def test_gammas_come_from_at_most_gamma_photos_of_the_context(most, used):
    model, seen = tiny_model(), []
    episode = Episode(255 * torch.rand(12, 3, 32, 32), way=4, shot=2)
    expected = model(episode.images[:used]).gammas
    model.register_forward_hook(lambda _, __, adapted: seen.append(adapted.gammas))
    Objective(model, TrainingRecipe(gamma_photos=most))(episode)
    torch.testing.assert_close(seen, [expected])


def test_training_on_scenes_stores_the_background_of_their_rooms(data, scenes, tmp_path):
    recipe = RECIPE.changed(episodes=2, scenes=scenes | {"share": 1}, gamma_photos=3)
    train(data, data, tmp_path / "m", recipe)
    loaded = load_model(tmp_path / "m")
    expected = fit_background(loaded, sorted(scenes["rooms"].iterdir()))
    torch.testing.assert_close(loaded.background, expected, rtol=0, atol=1e-4)
    assert len(expected["embeddings"]) == 2


def test_steps_lower_the_loss_and_leave_the_backbone_frozen(shared):
    model, recipe = tiny_model(), TrainingRecipe(episodes=12, photos=24, altered_share=0)
    backbone = {name: tensor.clone() for name, tensor in model.backbone.state_dict().items()}
    domains = load_domains(shared / "data/train/omniglot")
    episode = training_episode(domains, recipe, SIZE, np.random.default_rng(1))
    learner = Learner(model, recipe, Group(0, 1, torch.device("cpu")))

    losses = [learner.step(episode, number)[0] for number in range(12)]

    assert losses[-1] < 0.7 * losses[0]
    torch.testing.assert_close(model.backbone.state_dict(), backbone, rtol=0, atol=0)


@pytest.mark.parametrize("name", ["se", "film", "tri-m"])
def test_steps_lower_the_loss_of_every_adapter(data, name):
    model = variant(name, **({"domains": 2} if name == "tri-m" else {}))
    recipe = TrainingRecipe(episodes=8, photos=12, gamma_penalty=0, learning_rate=2e-3)
    episode = training_episode(load_domains(data), recipe, 32, np.random.default_rng(1))
    before = copy.deepcopy(model.adapter.state_dict())
    learner = Learner(model, recipe, Group(0, 1, torch.device("cpu")))

    losses = [learner.step(episode, number)[0] for number in range(8)]

    assert losses[-1] < losses[0]
    after = model.adapter.state_dict()
    assert [key for key in before if "key.bias" not in key and before[key].equal(after[key])] == []


def test_wide_tri_m_stays_near_the_backbone_at_the_default_rate(data):
    """At the full rate, its layers of a thousand inputs diverge within these few steps."""
    torch.manual_seed(0)
    adapter = {"name": "tri-m", "domains": 2, "skip": ("stem", "blocks.*")}
    model = Model(ModelConfig(backbone=SMALL, adapter=adapter), backbones.pretrained(SMALL))
    recipe = TrainingRecipe(episodes=20, photos=8, gamma_penalty=0)
    learner = Learner(model, recipe, Group(0, 1, torch.device("cpu")))
    for number in range(12):
        episode = training_episode(load_domains(data), recipe, 32, np.random.default_rng(number))
        learner.step(episode, number)
    assert model.adapter.directions(model(episode.images).site_means[:1]).abs().max() < 5


def test_domain_loss_teaches_the_hard_gate_the_episodes_domain(data):
    model, recipe = variant("tri-m", domains=2), TrainingRecipe(episodes=8, mixed_share=0)
    episode = training_episode(load_domains(data), recipe, 32, np.random.default_rng(1))
    assert sorted(episode.domains[0]) == [0, 1]
    for shares in (episode.domains, 1 - episode.domains):
        learner = Learner(model, recipe, Group(0, 1, torch.device("cpu")))
        for number in range(8):
            learner.step(episode._replace(domains=shares), number)
        logits = model.adapter.domain_logits(model(episode.images).site_means.mean(0)[None])
        assert logits.argmax() == shares.argmax()


@pytest.mark.parametrize("name", ["none", "se", "film", "tri-m"])
def test_every_adapter_trains_into_a_checkpoint(data, name, tmp_path):
    trained = train(data, data, tmp_path / "m", RECIPE.changed(episodes=2, adapter={"name": name}))
    loaded = load_model(tmp_path / "m")
    assert (loaded.config, loaded.identity()) == (trained.config, trained.identity())
    assert loaded.config.adapter.domains == (2 if name == "tri-m" else None)


def test_tri_m_refuses_data_with_other_domains(data, tmp_path):
    recipe = RECIPE.changed(adapter={"name": "tri-m", "domains": 3})
    with pytest.raises(InvalidInput, match="tables for 3 domains, and the data 2"):
        train(data, data, tmp_path / "m", recipe)


def test_resumed_run_equals_an_unbroken_one_and_seeds_differ(data, tmp_path):
    train(data, data, tmp_path / "whole", RECIPE)
    train(data, data, tmp_path / "other", RECIPE.changed(seed=1))
    with pytest.raises(Stopped):
        train(data, data, tmp_path / "broken", RECIPE, progress=stop_at(4))
    with pytest.raises(InvalidInput, match="other settings"):
        train(data, data, tmp_path / "broken", RECIPE.changed(seed=1))
    train(data, data, tmp_path / "broken", RECIPE, progress=stop_at(2))

    whole, other, broken = (load_model(tmp_path / name) for name in ("whole", "other", "broken"))
    assert other.identity() != whole.identity() == broken.identity()
    assert logged(tmp_path / "broken") == logged(tmp_path / "whole")
    assert not list(tmp_path.glob("*.resume"))


def test_killed_command_keeps_the_earlier_checkpoint_and_resumes(data, model, tmp_path):
    out = tmp_path / "model"
    save_checkpoint(model, out)
    command = arguments(data, out, episodes=40)
    with subprocess.Popen([sys.executable, "-m", "edge_case", *command]) as process:
        while not metrics_path(out).exists() and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert load_model(out).identity() == model.identity()

    cli(*command)

    assert [line["episodes"] for line in logged(out) if "loss" in line] == list(range(2, 41, 2))
    assert load_model(out).config.size == 32


def test_best_checkpoint_is_kept_rather_than_the_last(data, tmp_path, monkeypatch):
    seen = []

    def merit(validator, result):
        seen.append(validator._model.identity())
        return -abs(len(seen) - 2)

    monkeypatch.setattr("edge_case.training.validation.Validator.merit", merit)
    trained = train(data, data, tmp_path / "m", RECIPE.changed(validate_every=2))
    assert seen[0] != trained.identity() == seen[1] != seen[2]


def test_no_adapter_is_validated_twice_at_one_strength(data, tmp_path, monkeypatch):
    runs, run = [], Validator.run

    def counted(validator, strength):
        runs.append((validator._model.identity(), strength))
        return run(validator, strength)

    monkeypatch.setattr(Validator, "run", counted)
    recipe = RECIPE.changed(episodes=4, validate_every=2, strengths=[1.0, 0.5])
    best = train(data, data, tmp_path / "m", recipe).identity()

    assert len(runs) == len(set(runs)) == 4  # Both adapters, the frozen backbone, and 0.5.
    assert {(best, 1.0), (best, 0.5)} <= set(runs)


def test_specialising_starts_from_the_given_model(data, model, tmp_path):
    save_checkpoint(model, tmp_path / "start")
    recipe = TrainingRecipe(start=str(tmp_path / "start"), episodes=2, learning_rate=1e-4, **QUICK)

    before, after = (
        model.adapter.state_dict(),
        train(data, data, tmp_path / "m", recipe).adapter.state_dict(),
    )

    assert 0 < max((after[name] - before[name]).abs().max() for name in before) < 1e-3
    with pytest.raises(InvalidInput, match="its own backbone"):
        train(data, data, tmp_path / "m", recipe.changed(backbone=SMALL))


def test_out_is_checked_before_training(data, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InvalidInput, match="left alone"):
        train(data, data, tmp_path / "notes", RECIPE, progress=stop_at(1))


def test_two_gloo_processes_average_their_gradients(data, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo0" if sys.platform == "darwin" else "lo")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    torchrun = ("-m", "torch.distributed.run", "--nproc-per-node", 2, "--master-addr", "127.0.0.1")
    python(
        *torchrun,
        "--master-port",
        port,
        "-m",
        "edge_case",
        *arguments(data, tmp_path / "m", episodes=2),
    )

    # Adam's first step goes against the sign of the gradient: here, that of both episodes.

    recipe = RECIPE.changed(episodes=2)
    start = _starting_model(recipe, domains=2)
    gradients = []
    for number in range(2):
        rng = np.random.default_rng([0, number])
        episode = training_episode(load_domains(data), recipe, int(rng.choice([32])), rng)
        loss, _ = Objective(start, recipe)(episode)
        gradients += torch.autograd.grad(loss, start.adapter.generators[-1].last.bias)
    step = load_model(tmp_path / "m").adapter.generators[-1].last.bias

    def agreement(gradient):
        return (step.sign() == -gradient.sign()).float().mean()

    assert agreement(sum(gradients)) > 0.99 > max(map(agreement, gradients))
