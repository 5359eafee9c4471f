"""`python -m edge_case` is the `edge-case` command."""

from edge_case.cli import main

main()
