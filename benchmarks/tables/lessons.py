"""Clips, advice and ignoring."""

from benchmarks.lessons import Results, result_path
from benchmarks.tables.markdown import Rows

_SPOILED = {
    "dark": ("dark", "At most an eighth as bright"),
    "blurred": ("blurred", "Out of focus, or shaken"),
    "too_small": ("too_small", "24 to 80 pixels a side"),
    "far": ("too_small", "The object spans about a tenth of the side"),
    "same_view": ("same_view", "One photo, moved by up to 3%"),
    "no_common_object": ("no_common_object", "Four different objects"),
    "unlike_others": ("unlike_others", "One photo is of an untaught object"),
    "already_taught": ("already_taught", "New photos of a taught object"),
    "confusable": (
        "confusable",
        "`find` takes it for a taught look-alike, which either code names",
    ),
}
"""By figure, the code that is due and how the lesson was spoiled."""


def clips() -> Rows:
    results = _results()
    ways = {"chosen": f"The chosen ones (at most {results.most_kept})", "even": "5 at even steps"}
    yield ("Objects", "Frames", "Recognised", "Untaught: refused")
    for source in ("coil100", "cut-outs"):
        for way, frames in ways.items():
            name = f"clips/{source}/{way}"
            yield (source, frames, *(f"{results.figures[name + end]}" for end in ("", "/refused")))


def advice() -> Rows:
    figures = _results().figures
    yield ("Code", "Spoiled so", "Given when spoiled", "Given on good lessons")
    for name, (code, how) in _SPOILED.items():
        yield (f"`{code}`", how, f"{figures[f'spoiled/{name}']}", f"{figures[f'good/{code}']}")
    by_kind = (f"{figures[name]}" for name in ("spoiled/same kind", "good/another kind"))
    yield ("`confusable`, by kind alone", "Others of its kind are taught", *by_kind)


def ignoring() -> Rows:
    figures = _results().figures
    yield ("Call", "Look-alike refused before", "After", "Taught one named before", "After")
    for call in ("predict", "find"):
        names = (
            f"{call}/{who}/{at}" for who in ("refused", "taught") for at in ("before", "after")
        )
        yield (f"`{call}`", *(f"{figures[name]}" for name in names))


def _results() -> Results:
    return Results.model_validate_json(result_path("base").read_bytes())


TABLES = (clips, advice, ignoring)
