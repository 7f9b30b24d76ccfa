"""Tell which past borrower, if any, an applicant is."""

import re

from contest_core.datasets.applicants import identifier_text
from contest_core.datasets.dataset import Dataset, Rows
from contest_core.schema import Applicant

#: The desk puts a file's digest before its row numbers, where other people have those numbers already.
_MARKED_NUMBER = re.compile(r"[0-9a-f]{8}-[0-9]{1,7}")
_NUMBER = re.compile(r"[0-9]{1,7}")


def own_row(dataset: Dataset, applicant: Applicant, twins: Rows) -> int | None:
    """Of the past rows that have this applicant's values, the one that is theirs.

    A row number or an id decides. Without one, values identify a person only if no other past row shares them.
    """
    if applicant.row is not None:
        if applicant.row in twins:
            return applicant.row
        return None
    ids = dict.fromkeys(map(int, twins), "")
    if dataset.ids:
        ids = {row: identifier_text(dataset.ids[row]) for row in ids}
    if named := [row for row, past_id in ids.items() if past_id and past_id == identifier_text(applicant.id)]:
        return named[0]
    if len(ids) != 1:
        return None
    [(row, past_id)] = ids.items()
    if past_id and _has_id(dataset, applicant):
        return None
    return row


def _has_id(dataset: Dataset, applicant: Applicant) -> bool:
    """The rows of a file without ids are numbered, and a stored decision keeps that number as its id.

    So a number that could be a place in a file of the past borrowers does not show that somebody is new.
    """
    if _NUMBER.fullmatch(applicant.id):
        return int(applicant.id) > len(dataset.rows)
    return bool(applicant.id) and not _MARKED_NUMBER.fullmatch(applicant.id)
