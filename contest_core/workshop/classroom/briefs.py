"""Cases for students, made from the built-in test rows. Whether a loan was repaid plays no part in the choice."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.explainers.options import Options
from contest_core.judging.grounds import claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.schema import Applicant, Value
from contest_core.workshop.classroom.record import KINDS, Brief, Kind
from contest_core.workshop.classroom.seating import Dealer
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.settings import Settings

MODEL = "standard"
#: Few refusals at the usual threshold are overruled by the borrower's real evidence, so stricter lenders add more.
_STRICTER = [hundredths / 100 for hundredths in range(51, 91)]


def dealer(workspace: WorkspaceFolder, code: str) -> Dealer:
    return partial(deal, workspace.deployment(MODEL), code)


def deal(deployment: Deployment, code: str, number: int) -> Brief:
    """The kinds take turns, and each class draws from them in an order of its own."""
    piles = [pile for pile in _piles(deployment).values() if pile]
    turn, kind = divmod(number, len(piles))
    order = np.random.default_rng([zlib.crc32(code.encode()), kind]).permutation(len(piles[kind]))
    brief = piles[kind][order[turn % len(order)]]
    return brief.model_copy(update={"decided": brief.decided.model_copy(update={"application": f"A{number + 1}"})})


@lru_cache(maxsize=4)
def _piles(deployment: Deployment) -> dict[Kind, list[Brief]]:
    piles: dict[Kind, list[Brief]] = {kind: [] for kind in KINDS}
    for row in map(int, deployment.dataset.split[1]):
        if brief := _brief(deployment, row):
            piles[brief.kind].append(brief)
    return piles


def _brief(deployment: Deployment, row: int) -> Brief | None:
    """The lender's file lacks what the model is not shown, so that evidence is really new to the officer."""
    whole = deployment.dataset.applicant(row).values
    unseen = {name: whole[name] for name in deployment.spec.evidence}
    record = Applicant({name: value for name, value in whole.items() if name not in unseen})
    inquiry = Inquiry(deployment, Settings(), record, claims_of(evidence=unseen), Options(), recorded=None)
    if inquiry.decision.approved:
        return next(chain(_stricter_lenders(inquiry, row), _wrong_entries(inquiry, row)), None)
    if _is_split(inquiry):
        return _made("split_vote", inquiry, row, {})
    if inquiry.if_true.measured and inquiry.if_true.measured.overrules:
        return _made("evidence", inquiry, row, unseen)
    return _made("no_ground", inquiry, row, {})


def _is_split(inquiry: Inquiry) -> bool:
    return inquiry.vote.dissent.low >= inquiry.settings.dissent.close_call


def _stricter_lenders(usual: Inquiry, row: int) -> Iterator[Brief]:
    """Only the threshold is changed, so the record, the evidence and the repayment are all the real borrower's."""
    for threshold in _STRICTER:
        decision = replace(usual.decision, threshold=threshold)
        measured = usual.if_true.measured
        if not decision.approved and measured and replace(measured, decision=decision).overrules:
            strict = replace(usual, options=Options(threshold=threshold))
            if not _is_split(strict):
                yield _made("evidence", strict, row, dict(usual.claims.evidence))


def _wrong_entries(true: Inquiry, row: int) -> Iterator[Brief]:
    """Spoil an approved record. The true one is then the real borrower's, so their repayment is the truth about it."""
    slips = _slips(true.applicant)
    for at in np.random.default_rng(row).permutation(len(slips)):
        name, wrong = slips[at]
        spoilt = replace(true, applicant=true.applicant.changed({name: wrong}))
        if not spoilt.decision.approved and not _is_split(spoilt):
            yield _made("wrong_entry", spoilt, row, {name: true.applicant.values[name]})


def _slips(applicant: Applicant) -> list[tuple[str, Value]]:
    amount, months = (int(applicant.values[name] or 0) for name in ("credit_amount", "duration"))
    slips: list[tuple[str, Value]] = [("checking_status", "A11"), ("credit_history", "A31"), ("employment", "A71")]
    if amount < 1900:
        slips.append(("credit_amount", amount * 10))
    if months <= 30:
        slips.append(("duration", months + 30))
    return slips


def _made(kind: Kind, inquiry: Inquiry, row: int, provable: dict[str, Value]) -> Brief:
    record = dict(inquiry.applicant.values)
    repaid = bool(inquiry.deployment.dataset.repaid[row])
    decided = Decided(application="", record=record, model_name=MODEL, decision=inquiry.decision)
    return Brief(kind=kind, row=row, repaid=repaid, decided=decided, provable=provable)
