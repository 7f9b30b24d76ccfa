"""Who counts as a training row."""

from dataclasses import replace

import numpy as np
import pytest

from contest_core.datasets import built_in
from contest_core.schema import Applicant, Space
from contest_core.workspace.deployment import Deployment

GERMAN = built_in()
ALONE, SHARED, SHARED_TOO = map(int, GERMAN.split[0][:3])
TEST_TWIN, TESTED = map(int, GERMAN.split[1][:2])
LOANS = [f"L{row}" for row in range(1000)]
COUNTED = [str(row + 1) for row in range(1000)]


def deployment_with(ids, folder):
    rows = GERMAN.rows.copy()
    rows[[SHARED_TOO, TEST_TWIN]] = rows[SHARED]
    dataset = replace(GERMAN, rows=rows, ids=ids)
    return Deployment("standard", GERMAN.about.models["standard"], dataset, folder)


@pytest.mark.parametrize(
    ("ids", "values_of", "identifier", "learned"),
    [
        (LOANS, ALONE, f"L{ALONE}", True),
        (LOANS, ALONE, "NEW-1", False),
        (LOANS, ALONE, "9001", False),
        (LOANS, SHARED, f"L{SHARED_TOO}", True),
        (LOANS, SHARED, f"L{TEST_TWIN}", False),
        (LOANS, SHARED, "NEW-1", False),
        (LOANS, TESTED, f"L{ALONE}", False),
        (COUNTED, ALONE, "1001", False),
        # No id, or only the number of a row in a file:
        (LOANS, ALONE, "", True),
        (LOANS, ALONE, "3", True),
        (LOANS, ALONE, "0a1b2c3d-3", True),
        (COUNTED, ALONE, str(ALONE), True),
        (LOANS, SHARED, "3", False),
        # The past rows have no ids:
        ((), ALONE, "NEW-1", True),
        ((), SHARED, "NEW-1", False),
        ((), SHARED, "", False),
        ((), TESTED, "", False),
    ],
)
def test_ids_decide_and_shared_values_identify_nobody(ids, values_of, identifier, learned, tmp_path):
    deployment = deployment_with(ids, tmp_path)
    applicant = Applicant(deployment.dataset.applicant(values_of).values, identifier)
    assert deployment.learned_from(applicant) == learned


@pytest.mark.parametrize(("row", "learned"), [(ALONE, True), (SHARED, True), (TEST_TWIN, False), (TESTED, False)])
def test_a_row_of_the_data_set_is_known_by_its_number(row, learned, tmp_path):
    deployment = deployment_with((), tmp_path)
    assert deployment.learned_from(deployment.dataset.applicant(row)) == learned


def test_a_record_that_a_review_added_was_learned_from(tmp_path):
    deployment = deployment_with(LOANS, tmp_path)
    added = deployment.dataset.applicant(TESTED).values | {"credit_amount": 4321}
    rows = np.vstack([deployment.space.rows, deployment.schema.encode(added)])
    deployment.training = Space(deployment.schema, rows, np.append(deployment.space.repaid, True))
    assert deployment.learned_from(Applicant(added, "NEW-1"))
