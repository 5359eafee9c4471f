"""What `train` says of its result, and what it does with a bad one."""

import json
import re

import numpy as np
import pytest
import torch

from edge_case import InvalidInput
from edge_case.evaluation.domains import load_domains
from edge_case.evaluation.estimates import Estimate
from edge_case.model import load_model, save_checkpoint
from edge_case.runtime.progress import silent
from edge_case.training import TrainingRecipe, Verdict, WorseModel, train
from edge_case.training.background import fit_background
from edge_case.training.judging import judge
from edge_case.training.state import metrics_path
from edge_case.training.verdict import Standing
from tests.models import tiny_model
from tests.support import SMALL, cli, write_classes

QUICK = {"size": 32, "photos": 8, "validation_episodes": 1, "save_every": 2, "strengths": [1.0]}
RUINOUS = QUICK | {"episodes": 4, "learning_rate": 3, "gamma_penalty": 0}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """Each class is grainy copies of one pattern, which the frozen backbone tells apart."""
    rng = np.random.default_rng(0)
    patterns = rng.uniform(30, 225, (8, 1, 4, 4, 3)).repeat(8, 2).repeat(8, 3)
    photos = (patterns + rng.normal(0, 45, (8, 6, 32, 32, 3))).clip(0, 255).astype(np.uint8)
    classes = {str(label): own for label, own in enumerate(photos)}
    return write_classes(tmp_path_factory.mktemp("data") / "[b]patterns", classes)


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    save_checkpoint(tiny_model(), path := tmp_path_factory.mktemp("start") / "start")
    return path


def verdict_of(*gains):
    same = Estimate(mean=80, ci95=1)
    rest = {"episodes": 8, "result": same, "frozen": same, "start": same, "over_frozen": same}
    rows = [Standing(over_start=Estimate(mean=mean, ci95=ci95), **rest) for mean, ci95 in gains]
    return Verdict.of("base", dict(zip("abcdef", rows, strict=False)))


@pytest.mark.parametrize(
    ("gains", "is_worse", "words"),
    [
        ([(-58, 9)], True, "is worse than the starting model: -58.0 ± 9.0 points."),
        ([(-2, 1.5), (-2, 2.5)], True, "is worse than the starting model"),
        ([(-5, 2), *[(0, 2)] * 5], True, "But it is worse on a."),
        ([(-2, 1.5), *[(0, 2)] * 5], False, "But it is worse on a."),
        ([(-5, 2), (12, 2)], False, "is better than the starting model: +3.5 ± 1.4 points. But"),
        ([(-30, 2), (5, 2)], True, "But it is better on b."),
        ([(-0.6, 0.1)], False, "not clearly better or worse than the starting model"),
        ([(-20, 30)], False, "not clearly better or worse than the starting model"),
    ],
)
def test_only_a_clear_loss_is_worse(gains, is_worse, words):
    verdict = verdict_of(*gains)
    assert verdict.is_worse == is_worse
    assert words in verdict.sentences[0]
    assert "is better than the frozen backbone" in verdict.sentences[1]


def test_one_photo_is_no_clear_loss_however_many_episodes_repeat_it():
    gain = Estimate.of_marks([{"a": -1, "b": 0, "c": 0, "d": 0}] * 100)
    assert (gain.mean, gain.outcome) == (-25, "unclear")


@pytest.mark.slow
def test_each_rival_is_measured_on_the_same_episodes_until_they_can_be_told_apart(data):
    model, recipe = tiny_model(), TrainingRecipe(start="itself", verdict_episodes=30)
    model.config = model.config.changed(size=32)
    for generator in model.adapter.generators:
        torch.nn.init.normal_(generator.last.bias, std=5)

    row = judge(model, model, load_domains(data), recipe, silent).mean

    assert (row.result, row.over_start) == (row.start, Estimate(mean=0, ci95=0))
    assert row.over_frozen.mean == pytest.approx(row.result.mean - row.frozen.mean, abs=0.02)
    assert (row.over_frozen.outcome, row.episodes) == ("worse", 8)


@pytest.mark.slow
def test_ruined_model_is_not_written_and_the_earlier_one_stays(data, start, tmp_path):
    (out := tmp_path / "m").write_bytes(start.read_bytes())
    recipe = tmp_path / "r.toml"
    recipe.write_text("".join(f"{key} = {value}\n" for key, value in RUINOUS.items()))

    result = cli(
        "train", data, "--val", data, "--out", out, "--from", out, "--recipe", recipe, status=1
    )

    assert re.search(r"\[b\]patterns( +[-+]?[\d.]+ ± [\d.]+){5} +worse", result.stdout)
    assert "Wrote" not in result.stdout
    assert f"worse than where it began, so {out} was not written" in result.stderr
    assert out.read_bytes() == start.read_bytes()


@pytest.mark.slow
def test_refused_run_raises_and_leaves_the_way_free_for_a_better_recipe(data, tmp_path):
    out, recipe, seen = tmp_path / "m", TrainingRecipe(backbone=SMALL, **RUINOUS), []
    with pytest.raises(WorseModel) as refusal:
        train(data, data, out, recipe, on_verdict=seen.append)
    logged = json.loads(metrics_path(out).read_text().splitlines()[-1])["verdict"]

    assert list(tmp_path.iterdir()) == [metrics_path(out)]
    assert seen == [refusal.value.verdict] == [Verdict.model_validate(logged)]
    assert seen[0].mean.start == seen[0].mean.frozen
    assert train(data, data, out, recipe.changed(learning_rate=1e-5)).identity() == (
        load_model(out).identity()
    )


@pytest.mark.slow
def test_run_that_is_stopped_while_judging_resumes_to_the_same_verdict(data, start, tmp_path):
    (own := tmp_path / "start").write_bytes(start.read_bytes())
    recipe = TrainingRecipe(start=str(own), episodes=4, verdict_episodes=2, **QUICK)
    seen = []

    def stop(stage, done, total):
        if stage.startswith("Judging"):
            raise KeyboardInterrupt

    train(data, data, tmp_path / "whole", recipe, on_verdict=seen.append)
    with pytest.raises(KeyboardInterrupt):
        train(data, data, tmp_path / "m", recipe, progress=stop)
    save_checkpoint(tiny_model(seed=1), own)
    with pytest.raises(InvalidInput, match="other settings, photos or start"):
        train(data, data, tmp_path / "m", recipe)
    own.write_bytes(start.read_bytes())
    train(data, data, tmp_path / "m", recipe, on_verdict=seen.append)

    assert seen[0] == seen[1]
    assert seen[0].mean.over_start.ci95 > 0


@pytest.mark.slow
def test_background_is_the_starts_unless_there_are_rooms(data, start, tmp_path):
    recipe = TrainingRecipe(start=str(start), episodes=1, verdict_episodes=2, **QUICK)
    kept = train(data, data, tmp_path / "m", recipe)
    fitted = train(data, data, tmp_path / "m", recipe.changed(rooms=data / "0"))

    torch.testing.assert_close(kept.background, load_model(start).background)
    expected = fit_background(fitted, sorted((data / "0").iterdir()))
    torch.testing.assert_close(fitted.background, expected)
