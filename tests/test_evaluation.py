"""Episodes, statistics, and `edge-case eval`."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from edge_case import InvalidInput
from edge_case.evaluation import Protocol, evaluate
from edge_case.evaluation.domains import Domain, load_domains
from edge_case.evaluation.estimates import Estimate, auroc
from edge_case.evaluation.trials import draw_trials
from tests.support import cli

SIZES = st.lists(st.integers(2, 9), min_size=2, max_size=8)


def domain(name, sizes):
    return Domain(
        name, [[Path(name, str(k), str(i)) for i in range(n)] for k, n in enumerate(sizes)]
    )


@given(SIZES, SIZES, st.integers(1, 10), st.integers(1, 10))
def test_trials_fit_the_domain_and_keep_their_parts_apart(own, other, way, shot):
    arguments = (
        [domain("own", own)],
        [domain("other", other)],
        Protocol(way=way, shot=shot, episodes=3),
    )
    trials = list(draw_trials(*arguments))
    assert trials == list(draw_trials(*arguments))
    for context, queries, untaught, foreign in trials:
        classes = {label: paths[0].parent for label, paths in context.items()}
        photos = [path for paths in context.values() for path in paths] + [
            path for _, path in queries
        ]
        assert len(set(classes.values())) == min(way, len(own))
        assert {len(paths) for paths in context.values()} == {min(shot, min(own) - 1)}
        assert len(set(photos)) == len(photos)
        assert {(label, path.parent) for label, path in queries} == set(classes.items())
        assert not {path.parent for path in untaught} & set(classes.values())
        assert {path.parts[0] for path in foreign} == {"other"}


def test_mixed_trials_draw_on_every_domain():
    sources = [domain("a", [3] * 50), domain("b", [3] * 2), domain("c", [3] * 2)]
    [trial] = draw_trials(sources, [], Protocol(way=3, episodes=1))
    assert {paths[0].parts[0] for paths in trial.context.values()} == {"a", "b", "c"}


@given(*[st.lists(st.integers(0, 5), min_size=1, max_size=20)] * 2)
def test_auroc_equals_scikit_learns(taught, untaught):
    expected = roc_auc_score([0] * len(taught) + [1] * len(untaught), taught + untaught)
    assert auroc(taught, untaught) == pytest.approx(expected)


def test_intervals_cover_the_truth_95_times_in_100():
    runs = np.random.default_rng(0).binomial(20, 0.7, size=(600, 2, 50)) / 20
    pairs = [[Estimate.of(shares.tolist()) for shares in run] for run in runs]
    for estimates in ([first for first, _ in pairs], [Estimate.mean_of(pair) for pair in pairs]):
        assert 0.92 < np.mean([abs(one.mean - 70) <= one.ci95 for one in estimates]) < 0.975


def test_frozen_baseline_equals_the_bundle_at_strength_zero(shared, bundle):
    settings = bundle.manifest.defaults.changed(strength=0, head="cosine")
    data, protocol = shared / "data/val/quickdraw", Protocol(way=5, shot=2, episodes=4)

    frozen = evaluate(bundle, data, protocol, settings=settings).domains["quickdraw"]
    adapted = evaluate(bundle, data, protocol).domains["quickdraw"]

    assert frozen.accuracy == frozen.frozen == frozen.frozen_cosine == adapted.frozen_cosine
    assert 25 < frozen.accuracy.mean < 95
    assert adapted.gain.mean == pytest.approx(adapted.accuracy.mean - adapted.frozen.mean, abs=0.02)


def test_command_reports_each_domain_and_what_it_used(shared, bundle_path):
    arguments = ("eval", bundle_path, shared / "data/val", "--episodes", 2, "--engine", "onnx")
    result = json.loads(cli(*arguments, "--queries", 1, "--json").stdout)
    table = cli(*arguments, "--way", 2, "--strangers", 1).stdout

    used = {name: (row["way"], row["shot"]) for name, row in result["domains"].items()}
    assert (used["dreambooth"], used["flowers5"], used["grocery"]) == ((10, 4), (5, 5), (10, 5))
    assert result["domains"]["flowers5"]["auroc"] is None
    assert result["mean"]["foreign_unknown"]["mean"] > 50
    assert re.search(r"Mixed +2/4/1 +[\d.]+ ± [\d.]+", table)


def test_class_with_one_photo_is_named(photo_folder):
    for name in ("1.png", "2.png"):
        (photo_folder / "red ball" / name).unlink()
    with pytest.raises(InvalidInput, match=r"red ball/0\.png is the only photo"):
        load_domains(photo_folder)


def test_each_episodes_accuracy_is_kept_and_more_episodes_only_add_to_them(shared, bundle):
    protocol = Protocol(way=3, shot=1, queries=1, strangers=0, episodes=2, mixed_episodes=1)
    few, more = (
        evaluate(bundle, shared / "data/val", protocol.changed(episodes=n)) for n in (2, 3)
    )
    assert len(few.mixed.accuracies) == 1
    for name, row in more.domains.items():
        assert row.accuracies[:2] == few.domains[name].accuracies
        assert 100 * np.mean(row.accuracies) == pytest.approx(row.accuracy.mean, abs=0.02)
