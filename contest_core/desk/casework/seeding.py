"""Demo cases for the queue. Each is a real assessment of a refused test borrower, with supposed claims."""

import secrets
from dataclasses import replace
from itertools import cycle
from typing import Literal

from contest_core.cases import Case
from contest_core.cases.attachments import Upload
from contest_core.desk.acting import STAFF, Actor, Desk, allowed
from contest_core.desk.casework import disputes
from contest_core.errors import InputError
from contest_core.journey.examples import refused_test_applicants, wrong_data
from contest_core.judging.grounds import Claims, claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.models.training import Progress
from contest_core.store import queue
from contest_core.wording import Text

MOST = 5000
Story = Literal["correction", "evidence", "change", "review"]
_PROOF = Upload("demo-proof.txt", b"A demo document. It stands for the proof that an applicant would attach.\n")


@allowed(*STAFF)
def seed(desk: Desk, count: int, progress: Progress | None = None) -> list[Case]:
    if not 1 <= count <= MOST:
        raise InputError(Text("desk.seed-count", most=MOST))
    if not (refused := refused_test_applicants(desk.workspace)):
        raise InputError(Text("desk.seed-no-refusal"))
    with desk.database.reading() as connection:
        start = sum(queue.overview(connection, desk.today, with_demo=True).by_status.values())
    filed = []
    for number, turn in zip(range(start, start + count), cycle(range(4))):
        inquiry, story, uploads = _story(refused[number % len(refused)], turn)
        applicant = replace(desk, actor=Actor("applicant", secrets.token_hex(16)), demo=True)
        statement = Text(f"desk.seed-statement.{story}")
        name = Text("desk.seed-name", number=number + 1)
        filed.append(disputes.file(applicant, inquiry, name=name, statement=statement, uploads=uploads))
        if progress:
            progress(len(filed), count)
    return filed


def _story(inquiry: Inquiry, turn: int) -> tuple[Inquiry, Story, list[Upload]]:
    def claiming(claims: Claims) -> Inquiry:
        return replace(inquiry, claims=Claims([*claims, *inquiry.claims]))

    if turn == 0 and (example := next(wrong_data([inquiry]), None)):
        return claiming(example.claims), "correction", [_PROOF]
    if turn == 1 and (names := inquiry.deployment.spec.evidence):
        evidence = {name: inquiry.applicant.values[name] for name in names}
        return claiming(claims_of(evidence=evidence)), "evidence", [_PROOF]
    if turn == 2:
        return claiming(claims_of(other_evidence=[Text("desk.seed-evidence")])), "change", []
    adopted = [claim.model_copy(update={"adopted": True}) for claim in inquiry.claims]  # the starter rules
    return replace(inquiry, claims=Claims(adopted)), "review", []
