"""`contest`, with less of the arithmetic that tests without a browser check. The first argument says which."""

import sys
from pathlib import Path


def studies():
    from contest_core.recourse import dynamics, learning, search
    from contest_core.workshop.classroom import teaching
    from contest_core.workshop.lessons import real_mistakes
    from tests.shortcuts import class_codes

    teaching.random_letters = class_codes()
    every_refusal = real_mistakes._refused_records
    real_mistakes._refused_records = lambda lender: every_refusal(lender)[::5]
    dynamics.ROUNDS = 2
    learning.minimise.__defaults__ = search.search.__defaults__ = (30,)


def rivals():
    """Only for a workspace that shares no models."""
    from contest_core.workspace import panels

    panels.RIVALS = panels.DRAWS = 10


if __name__ == "__main__":
    sys.path[0] = str(Path(__file__).parents[2])
    {"studies": studies, "rivals": rivals}[sys.argv.pop(1)]()

    from contest_core.cli.main import main

    main()
