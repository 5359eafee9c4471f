"""The sizes past which input is refused. All are well above real use."""

from edge_case.runtime.errors import LimitExceeded

PIXELS = 250_000_000
PHOTOS = 10_000
CLASSES = 1_000
LABEL_BYTES = 1_000
PASSES = 100
THREADS = 256
MANIFEST_BYTES = 1 << 20
INDEX_BYTES = 16 << 20
PROFILE_BYTES = 256 << 20
SMALLEST_SIZE = 32
LARGEST_SIZE = 1024


def enforce(subject: object, count: int, unit: str, limit: int) -> None:
    """Refuse a `subject` that has more than `limit` of `unit`."""
    if count > limit:
        raise LimitExceeded(f"{subject} has {count:,} {unit}, over the limit of {limit:,}.")
