"""What `eval` adds to its figures: mistakes, thresholds, fixed folders, rivals and the report."""

import base64
import io
import json
import re
import shutil
from html.parser import HTMLParser
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from edge_case import EdgeCaseError, InvalidInput, pictures
from edge_case.cli.eval import eval_
from edge_case.evaluation import Protocol, evaluate, mistakes
from edge_case.evaluation.answers import Answer, Round, differences
from edge_case.evaluation.assessment import Contender, Task, assess
from edge_case.evaluation.baseline import frozen_bundle
from edge_case.evaluation.thresholds import PREDICTING, Threshold
from edge_case.export.unexported import unexported
from edge_case.model import save_checkpoint
from tests.support import RELEASED, ROOT, SIZE, cli, grainy, write_classes

HOSTILE = [
    '<img src=x onerror=alert(1)>" onload="alert(2)',
    "<script>{{ 7 * 7 }}&amp; [bold]",
    "鍵 Zoë \U0001f511 مفتاح",
    "=1+1 \x1b[31m\u202eevil",
]
SHOWN = [*HOSTILE[:3], r"=1+1 \x1b[31m\u202eevil"]


def round_of(taught, *rows):
    answers = [
        Answer(Path(photo), photo[0], "taught" if photo[0] in taught else "untaught", *said)
        for photo, *said in rows
    ]
    return Round({label: [Path(f"{label}0")] for label in taught}, answers)


ROUNDS = [
    round_of("ab", ("a1", "a", 0.5), ("a2", "b", 0.9), ("b1", "b", 1.2), ("c1", "a", 0.7)),
    round_of("ab", ("a1", "b", 1.3), ("a2", "b", 0.6), ("b1", "b", 1.0), ("c1", "a", 1.1)),
    round_of("ac", ("a1", "a", 0.5), ("a2", "a", 0.5), ("c1", None, None), ("b1", "c", 2.0)),
]


def contender(bundle, **settings):
    defaults = bundle.manifest.defaults.changed(**settings)
    return Contender("model", bundle, frozen_bundle(bundle), defaults)


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    """Three classes are taught, of unequal size. Each also has a misfiled photo to ask about."""
    root = tmp_path_factory.mktemp("folders")
    things = list(pictures.generate(6, SIZE).values())
    teach = {label: things[k][: k + 1] for k, label in enumerate(HOSTILE[:3])}
    ask = {label: [*things[k][3:5], things[k - 1][5]] for k, label in enumerate(HOSTILE)}
    ask[HOSTILE[3]].append(np.asarray(grainy(things[2][0], 2)))
    return write_classes(root / "teach", teach), write_classes(root / "<i>ask", ask)


def test_errors_are_counted_by_class_and_by_pair():
    assert [tuple(dict(one).values()) for one in mistakes.by_class(ROUNDS)] == [
        ("c", 1, 0, 0, 1, 2, 1),
        ("a", 6, 3, 2, 1, 0, 0),
        ("b", 2, 1, 0, 1, 1, 0),
    ]
    assert [tuple(dict(one).values()) for one in mistakes.confused_pairs(ROUNDS)] == [
        ("a", "b", 3, 4, 0, 0),
        ("c", "a", 0, 1, 1, 2),
    ]


def test_worst_mistakes_are_the_surest_and_show_each_photo_once():
    worst = mistakes.worst_mistakes(ROUNDS)
    assert [(one.fault, one.photo.name, one.distance, one.example.name) for one in worst] == [
        ("mistaken", "a2", 0.6, "b0"),
        ("accepted", "c1", 0.7, "a0"),
        ("missed", "a1", 1.3, "a0"),
        ("missed", "b1", 1.2, "b0"),
        ("missed", "c1", None, "c0"),
    ]


@given(st.lists(st.tuples(*[st.sampled_from("abc")] * 2, st.floats(0, 2)), min_size=1))
def test_thresholds_equal_a_direct_count(rows):
    rows = [("a", "a", 1.0), ("c", "a", 1.0), *rows]
    one = round_of("ab", *((f"{truth}{n}", *said) for n, (truth, *said) in enumerate(rows)))
    for limit in PREDICTING:
        step = Threshold.of([[one]], limit)
        right = [far <= limit and label == truth for truth, label, far in rows if truth != "c"]
        strangers = [far <= limit for truth, _, far in rows if truth == "c"]
        assert step.recognised.mean == pytest.approx(100 * np.mean(right), abs=0.01)
        assert step.untaught.mean == pytest.approx(100 * np.mean(strangers), abs=0.01)


def test_pairing_shows_a_difference_that_two_intervals_would_hide():
    ours, theirs = (
        [round_of("ab", *((f"a{n}", "a" if n < right else "b", 0) for n in range(100)))]
        for right in (58, 50)
    )
    gain = differences(ours, theirs)["accuracy"]
    assert (gain.mean, gain.outcome) == (8, "better")
    assert differences(theirs, ours)["accuracy"].outcome == "worse"


@pytest.mark.parametrize("find", [False, True])
def test_fixed_folders_give_the_answers_of_the_profile(bundle, folders, find):
    teach, ask = folders
    result = assess(Task(teach, Protocol(), ask, find), contender(bundle))

    for strength, figures in ((None, result.evaluation.adapted), (0, result.evaluation.frozen)):
        profile = bundle.adapt(teach, find=find, strength=strength)
        shown = {label: [] for label in HOSTILE}
        for photo in ask.glob("*/*"):
            first = [one.label for one in profile.find(photo)] if find else []
            label = next(iter(first), None) if find else profile.predict(photo).known_label
            shown[photo.parent.name].append(label)
        right = sum(shown[label].count(label) for label in HOSTILE[:3])
        assert figures["recognised"].mean == round(100 * right / 9, 2)
        assert figures["untaught"].mean == 100 - 25 * shown[HOSTILE[3]].count(None)
    assert result.evaluation.strangers == {HOSTILE[3]: 4}
    assert result.thresholds[-1].threshold == (1 if find else 1.5)


def test_copies_of_taught_photos_are_not_asked(bundle, folders, tmp_path):
    teach, ask = folders
    mixed = shutil.copytree(ask, tmp_path / "ask")
    shutil.copy(teach / HOSTILE[0] / "0.png", mixed / HOSTILE[0] / "copy.png")

    own = assess(Task(teach, Protocol(), mixed), contender(bundle)).evaluation

    assert (own.left_out, own.asked[HOSTILE[0]]) == (1, 3)
    with pytest.raises(InvalidInput, match="is also in"):
        assess(Task(teach, Protocol(), teach), contender(bundle))


@pytest.mark.parametrize("find", [False, True])
def test_rival_answers_the_same_episodes(bundle, folders, find):
    task = Task(folders[1], Protocol(way=3, shot=1, episodes=3), find=find)
    result = assess(task, contender(bundle), contender(bundle, strength=0))

    [row], paired = result.evaluation.domains.values(), result.against.mean
    own, frozen = (
        (row.adapted["found"], row.frozen["found"]) if find else (row.accuracy, row.frozen)
    )
    figures = (paired.model, paired.rival, paired.difference)
    assert [one[task.headline].mean for one in figures] == [own.mean, frozen.mean, row.gain.mean]
    assert 0 < own.mean < 100
    classes = result.details["<i>ask"].classes
    assert {one.label for one in classes} == set(HOSTILE)
    assert sum(one.asked for one in classes) == 3 * row.way * row.queries


def test_classes_take_turns_as_strangers_if_every_one_is_taught(bundle, photo_folder):
    protocol = Protocol(episodes=5)
    result = assess(Task(photo_folder, protocol), contender(bundle))

    assert result.evaluation == evaluate(bundle, photo_folder, protocol)
    assert sorted(one.asked_as_stranger for one in result.details["photos"].classes) == [1, 1, 1, 2]
    assert result.thresholds[0].untaught.mean < result.thresholds[-1].untaught.mean


def test_few_photos_that_agree_are_no_certainty():
    one = round_of("a", ("a1", "a", 0), *((f"c{n}", "a", 2) for n in range(6)))
    assert f"{Threshold.of([[one] * 50], 1).untaught}" == "0.0 ± 39.0"


def test_model_in_pytorch_answers_as_its_export_does(model, bundle, photos, queries):
    ours, theirs = (one.adapt(photos, find=True) for one in (unexported(model), bundle))
    for photo in queries.values():
        for answers in (
            [ours.predict(photo), theirs.predict(photo)],
            *zip(ours.find(photo), theirs.find(photo), strict=True),
        ):
            assert answers[0].label == answers[1].label
            assert answers[0].distance == pytest.approx(answers[1].distance, abs=2e-3)


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize("find", [False, True])
@pytest.mark.parametrize("fixed", [False, True])
def test_report_is_whole_and_labels_stay_text(bundle_path, folders, fixed, find, tmp_path, capsys):
    (teach, ask), report, name = folders, tmp_path / "report.html", str(bundle_path)
    data = {"data": teach, "ask": ask} if fixed else {"data": ask, "way": 3, "episodes": 3}

    eval_(name, **data, find=find, against=name, report=report, engine="onnx", threads=1)

    page, printed = Page(report), capsys.readouterr().out
    for label in SHOWN:
        assert label in page.texts
        assert label in printed
    assert not {"\x1b", "\u202e"} & {*printed, *report.read_text(encoding="utf-8")}
    assert {"svg", "polyline", "table", "img"} <= page.tags
    assert not {"script", "link"} & page.tags
    assert not [key for key, _ in page.attributes if key.startswith("on")]
    assert all(value.startswith("#") for key, value in page.attributes if key == "href")
    for source in (value for key, value in page.attributes if key == "src"):
        photo = base64.b64decode(source.removeprefix("data:image/jpeg;base64,"), validate=True)
        assert Image.open(io.BytesIO(photo)).format == "JPEG"
    assert "not clearly better or worse" in printed


def test_report_replaces_only_a_report(bundle_path, folders, tmp_path):
    (teach, ask), report = folders, tmp_path / "index.html"
    for _ in range(2):
        eval_(str(bundle_path), teach, ask, report=report, engine="onnx")
    report.write_text("<p>My edge-case report")
    with pytest.raises(InvalidInput, match="left alone"):
        eval_(str(bundle_path), tmp_path / "refused before this is read", report=report)
    assert report.read_text() == "<p>My edge-case report"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"ask": Path("ask"), "shot": 1}, "--shot cannot go with it"),
        ({"ask": Path("other")}, "No class of other is in"),
        ({"against": "bsae"}, "'bsae' is not a bundle, a checkpoint or a built-in model"),
        ({"model": "small"}, "--engine and --precision choose among a bundle's files"),
        ({"against": str(RELEASED / "bundle"), "find": True}, "671300c/bundle: .* cannot find"),
    ],
)
def test_refusals_name_their_cause(options, cause, bundle_path, photo_folder, monkeypatch):
    monkeypatch.chdir(photo_folder.parent)
    shutil.copytree(photo_folder / "red ball", "other/Red Ball")
    with pytest.raises(EdgeCaseError, match=cause):
        eval_(**{"model": str(bundle_path), "data": photo_folder, "engine": "onnx"} | options)


@pytest.mark.slow
def test_command_compares_a_checkpoint_with_its_bundle(model, bundle_path, folders, tmp_path):
    (teach, ask), checkpoint = folders, tmp_path / "model"
    save_checkpoint(model, checkpoint)
    command = ("eval", checkpoint, teach, "--ask", ask, "--against", bundle_path)

    result = json.loads(cli(*command, "--engine", "onnx", "--threads", 1, "--json").stdout)

    rival = result["against"]["evaluation"]
    assert (result["engine"], rival["engine"]) == ("pytorch", "onnx")
    assert all(result[key] == rival[key] for key in ("model", "adapted", "frozen"))
    assert result["details"]["<i>ask"]["mistakes"][0]["label"] in HOSTILE


def test_documented_threshold_is_the_tables(bundle, folders):
    teach, ask = folders
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "docs/training.md").read_text(), re.S)
    library, right = bundle.adapt(teach, find=True), []
    for photo in (photo for label in HOSTILE[:3] for photo in (ask / label).iterdir()):
        exec(example, names := {"library": library, "photo": photo})
        right.append(names["label"] == photo.parent.name)
    steps = assess(Task(teach, Protocol(), ask), contender(bundle)).thresholds
    [step] = [step for step in steps if step.threshold == 0.8]
    assert 0 < step.recognised.mean == round(100 * np.mean(right), 2)
