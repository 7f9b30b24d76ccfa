"""`contest`, with less of the arithmetic that tests without a browser check. The first argument says which."""

import sys


def lab():
    from contest_core.recourse import dynamics, learning, search

    dynamics.ROUNDS = 2
    learning.minimise.__defaults__ = search.search.__defaults__ = (30,)


def rivals():
    """Only for a workspace that shares no models."""
    from contest_core.workspace import panels

    panels.RIVALS = panels.DRAWS = 10


if __name__ == "__main__":
    {"lab": lab, "rivals": rivals}[sys.argv.pop(1)]()

    from contest_core.cli.main import main

    main()
