"""A lesson's typed advice, in words."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from edge_case.runtime.library.lesson import AdviceCode, Lesson

WORDS = {
    AdviceCode.DARK: "Some photos are blank or too dark",
    AdviceCode.BLURRED: "Some photos are blurred",
    AdviceCode.TOO_SMALL: "Some photos, or the object in them, are too small",
    AdviceCode.SAME_VIEW: "All of its photos show one view. Add some from other sides",
    AdviceCode.NO_COMMON_OBJECT: "Its photos do not seem to show one thing",
    AdviceCode.UNLIKE_OTHERS: "Some photos are unlike its others",
    AdviceCode.ALREADY_TAUGHT: "It seems to be taught already, as {label!r}",
    AdviceCode.CONFUSABLE: "It is easily confused with {label!r}",
}


def in_words(lesson: Lesson, given: Sequence[Path]) -> Iterator[str]:
    """A photo is named by its index in the library, and by its file unless a clip was `given`."""
    are_photos = lesson.seen == lesson.kept == len(given)
    yield f"Kept {lesson.kept} of {lesson.seen} {'photos' if are_photos else 'frames'}."
    for advice in lesson.advice:
        names = ", ".join(
            f"#{lesson.first + at}" + (f" ({given[at]})" if are_photos else "")
            for at in advice.photos
        )
        words = WORDS[advice.code].format(label=advice.label)
        yield f"Advice: {words}: {names}." if names else f"Advice: {words}."
