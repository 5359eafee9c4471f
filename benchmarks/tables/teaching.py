"""What teaching costs, and how an edited library answers."""

from benchmarks.files import ENGINES
from benchmarks.tables.markdown import Rows, escaped
from benchmarks.teaching import Result, result_path


def teaching_cost() -> Rows:
    yield (
        *("Engine", "Processor", "`adapt` on 50 and 500 photos, over as many bare forwards"),
        "Adding 5 photos to 500 and to 2,000, over adding them to none",
        "100 objects one at a time, over one edit",
    )
    for engine, result in _results().items():
        pairs = (result.adapting.values(), result.adding.values())
        ratios = (", ".join(f"{ratio:.2f}" for ratio in pair) for pair in pairs)
        yield (engine, escaped(result.cpu), *ratios, f"{result.building:.2f}")


def edited_libraries() -> Rows:
    yield ("Engine", "Call", "Same label", "Accuracy of the fresh one", "The edited one's gain")
    for engine, result in _results().items():
        for call, one in result.agreement.items():
            yield (engine, f"`{call}`", f"{one.equal}", f"{one.fresh_accuracy}", f"{one.gain:+}")


def _results() -> dict[str, Result]:
    paths = {engine: path for engine in ENGINES if (path := result_path("base", engine)).exists()}
    return {engine: Result.model_validate_json(path.read_bytes()) for engine, path in paths.items()}


TABLES = (teaching_cost, edited_libraries)
