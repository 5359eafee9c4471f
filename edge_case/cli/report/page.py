"""An assessment as one HTML page, which holds its plots and pictures and runs no script."""

import base64
import functools
import io
from pathlib import Path

from edge_case import Box, __version__
from edge_case.cli import drawing, terminal
from edge_case.cli.report import tables
from edge_case.evaluation import Evaluation
from edge_case.evaluation.assessment import AnyEvaluation, Assessment, Task
from edge_case.evaluation.estimates import Estimate
from edge_case.evaluation.finding_trials import FindingEvaluation
from edge_case.runtime.photos.photo import load_frame, load_square
from edge_case.runtime.storage import atomic

_MARK = "edge-case report"
_SIDE = 256


def check_replaceable(path: Path) -> None:
    """Refuse a path where something other than an earlier report stands."""
    atomic.check_replaceable(path, "report", _is_report)


def write(task: Task, result: Assessment, path: Path) -> None:
    """Save the page to `path`."""
    import jinja2  # Only this command needs it, and the others should start quickly.

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["visible"] = functools.partial(terminal.visible, encoding="utf-8")
    html = environment.get_template("page.html").render(
        mark=_MARK,
        version=__version__,
        task=task,
        result=result,
        tables=tables,
        bars=_bars(task, result),
        picture=functools.partial(_picture, whole=task.find),
    )
    check_replaceable(path)
    atomic.write_file(path, html.encode())


def _is_report(path: Path) -> bool:
    with path.open("rb") as file:
        return f'<meta name="generator" content="{_MARK}'.encode() in file.read(1024)


def _bars(task: Task, result: Assessment) -> dict[str, dict[str, Estimate]]:
    """The main figure of each domain, for the model, any rival, and the frozen backbone."""
    bars = {}
    for name in result.details:
        own, frozen = _headline(task, result.evaluation, name)
        rival = (
            {"rival": _headline(task, result.against.evaluation, name)[0]} if result.against else {}
        )
        bars[name] = {"model": own, **rival, "frozen": frozen}
    return bars


def _headline(task: Task, own: AnyEvaluation, domain: str) -> tuple[Estimate, Estimate]:
    if isinstance(own, Evaluation):
        return own.domains[domain].accuracy, own.domains[domain].frozen
    if isinstance(own, FindingEvaluation):
        return own.domains[domain].adapted["found"], own.domains[domain].frozen["found"]
    return own.adapted[task.headline], own.frozen[task.headline]


def _picture(photo: Path, box: Box | None = None, *, whole: bool) -> str:
    """As much of the photo as the model saw, without its metadata, as a data URL."""
    picture = drawing.scaled((load_frame if whole else load_square)(photo, _SIDE), _SIDE)
    if box is not None:
        drawing.draw_box(picture, box, drawing.COLORS[0])
    data = io.BytesIO()
    picture.save(data, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}"
