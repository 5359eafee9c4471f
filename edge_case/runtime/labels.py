"""Labels are any text. They are kept as given, and compared in Unicode's composed form."""

import unicodedata
from collections.abc import Collection, Iterable

from edge_case.runtime import limits
from edge_case.runtime.errors import InvalidInput


def composed(text: str) -> str:
    """`text` in NFC, so that an accent typed on Linux equals one from a Mac's file system."""
    return unicodedata.normalize("NFC", text)


def check_label(label: object) -> str:
    """`label`, if it is text that every SDK can store."""
    if not isinstance(label, str) or not label.strip():
        raise InvalidInput(f"A label must be text that is not blank, not {label!r}.")
    try:
        length = len(label.encode())
    except UnicodeEncodeError as error:
        raise InvalidInput(f"The label {label!r} is not valid Unicode.") from error
    limits.enforce(f"The label {label[:20]!r}...", length, "bytes", limits.LABEL_BYTES)
    return label


def spelling(labels: Iterable[str], label: str) -> str:
    """`label` as it is among `labels`, however its accents are typed, or else as it is."""
    wanted = composed(check_label(label))
    return next((held for held in labels if composed(held) == wanted), label)


def in_order(labels: Collection[str]) -> tuple[str, ...]:
    """The checked labels of one context, in the order of their UTF-8 bytes."""
    limits.enforce("The context", len(labels), "classes", limits.CLASSES)
    seen = set()
    for label in labels:
        key = composed(check_label(label))
        if key in seen:
            raise InvalidInput(f"The label {label!r} occurs twice. Merge the two, or rename one.")
        seen.add(key)
    return tuple(sorted(labels, key=str.encode))
