"""`python -m edge_case` is the `edge-case` command."""

from edge_case.cli import main

if __name__ == "__main__":
    main()
