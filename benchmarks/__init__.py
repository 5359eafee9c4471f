"""The scripts behind every figure in the docs. Run them from the repository's root with `-m`."""
