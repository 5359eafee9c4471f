"""People's own things: telling them from others, and finding them."""

from benchmarks import finding, finding_speed, unknown
from benchmarks.files import ENGINES
from benchmarks.tables.markdown import Rows
from edge_case.evaluation.estimates import Estimate
from edge_case.model.loading import BUILT_IN

_RIVALS = {"dinov2-s": "Frozen DINOv2-S", "crop-search": "Frozen B0, 3 × 3 crops"}  # noqa: RUF001
_NAMES = {model: f"`{model}`" for model in BUILT_IN} | {"base-int8": "`base` in int8"} | _RIVALS


def habits() -> Rows:
    keys = ("recognised", "refused", "rooms")
    yield (
        *("Model", "Taught with", "Recognised", "Untaught: refused", "Rooms: refused"),
        "Frozen: recognised, refused",
    )
    for model in ("base", "small"):
        results = unknown.Results.model_validate_json(unknown.result_path(model).read_bytes())
        for name, figures in results.adapted.items():
            frozen = ", ".join(_cells(results.frozen[name], *keys[:2]))
            yield (f"`{model}`", name, *_cells(figures, *keys), frozen)


def finding_headline() -> Rows:
    yield (
        "",
        "Belongings: found",
        "Untaught: accepted",
        "Look-alikes: found",
        "Untaught: accepted",
    )
    for key in ("base", *_RIVALS):
        figures = _figures(key)
        pairs = (
            _cells(figures[name], "found", "untaught") for name in ("belongings", "look-alikes")
        )
        yield (_NAMES[key], *(cell for pair in pairs for cell in pair))


def finding_accuracy() -> Rows:
    keys = ("found", "untaught", "rooms", "centred", "overlapping")
    yield (
        *("Photos", "Model", "Found", "Untaught: accepted", "Rooms: accepted"),
        *("Box: centre on it", "Box: overlaps by half"),
    )
    for protocol in finding.PROTOCOLS:
        for key, name in _NAMES.items():
            if figures := _figures(key).get(protocol):
                yield (protocol, name, *_cells(figures, *keys))


def finding_table() -> Rows:
    yield ("Model", "Things named", "Names that are wrong")
    for model in BUILT_IN:
        yield (f"`{model}`", *_cells(_figures(model)["table"], "named", "wrong"))


def finding_times() -> Rows:
    path = finding_speed.result_path("base")
    times = finding_speed.Result.model_validate_json(path.read_bytes()).milliseconds
    rows = [
        (f"`base`, `{call}`", engine, times[f"{engine} {call.lower()}"])
        for call in ("find", "Tracker")
        for engine in ENGINES
    ]
    yield ("", "Engine", "A frame (ms)", "In bare forwards of `base`'s backbone")
    for name, engine, ms in (*rows, *((name, "onnx", times[key]) for key, name in _RIVALS.items())):
        yield (name, engine, f"{ms:.1f}", f"{ms / times[f'{engine} bare']:.2f}")


def _figures(name: str) -> dict[str, dict[str, Estimate]]:
    return finding.Results.model_validate_json(finding.result_path(name).read_bytes()).figures


def _cells(figures: dict[str, Estimate], *keys: str) -> list[str]:
    return [f"{figures[key]}" if key in figures else "" for key in keys]


TABLES = (habits, finding_headline, finding_accuracy, finding_table, finding_times)
