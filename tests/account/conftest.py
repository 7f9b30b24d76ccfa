import os
from itertools import cycle

import numpy as np
import pytest

from tests.account.cast import HISTORIES
from tests.account.lenders import Lender
from tests.account.worlds import World

#: Another seed gives other tables, models, rules, people and histories, which may lack a rare finding.
SEED = int(os.environ.get("CONTEST_TEST_SEED", "0"))
LENDERS = [
    Lender(4 * SEED, policy=True, blanks=True),
    Lender(4 * SEED + 1, card=True, policy=True, blanks=True),
    Lender(4 * SEED + 2, unlike=True),
    Lender(4 * SEED + 3, card=True),
]


@pytest.fixture(scope="package")
def worlds(tmp_path_factory):
    """By lender. The tests only read them."""
    histories = cycle(HISTORIES[at] for at in np.random.default_rng(SEED).permutation(len(HISTORIES)))
    built = {lender: World(lender, tmp_path_factory.mktemp("world"), histories) for lender in LENDERS}
    yield built
    for world in built.values():
        world.office.workspace.database.engine.dispose()
