"""How soon an oversized card or policy is refused: `python -m benchmarks.oversized`."""

import resource
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from benchmarks.common import print_table, timed
from contest_core.desk.models.policies import read_policy
from contest_core.errors import InputError
from tests.models.cards import BY_INCOME, described, imported, loans, pmml
from tests.models.test_card_limits import CARDS, POLICIES


def refuse(read: Callable[[], object]) -> None:
    with suppress(InputError):
        read()
        raise SystemExit("It was not refused.")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        dataset = described(loans(), folder)
        ordinary = partial(imported, dataset, folder, pmml(BY_INCOME), 250)
        ordinary()
        usual = timed(ordinary)[1]
        reads = {name: partial(imported, dataset, folder, card(), 250) for name, card in CARDS.items()}
        reads |= {name: partial(read_policy, text.encode(), "policy.toml") for name, text in POLICIES.items()}
        seconds = {name: timed(partial(refuse, read))[1] for name, read in reads.items()}
    rows = [(name, f"{spent:.2f}", f"{spent / usual:.1f}") for name, spent in seconds.items()]
    print_table("Until the refusal", ("input", "CPU seconds", "times an ordinary card's import"), rows)
    print(f"\nPeak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
