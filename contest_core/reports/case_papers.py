"""The dossier and the reply letter. Both are made from the stored case alone."""

from collections.abc import Iterator, Mapping
from datetime import date
from typing import NamedTuple

from contest_core.cases import Case, Lender, Snapshot
from contest_core.cases.wording import KINDS, day, first_decision, outcome_in_words, since_filing, where_to_go
from contest_core.models import Decision
from contest_core.reports.pdf import Block, render
from contest_core.verdict import guidance, phrases


class Receipt(NamedTuple):
    """The head of the log just after a step."""

    number: int
    hash: str


def dossier(case: Case, receipt: Receipt) -> bytes:
    frozen, first = case.snapshot, case.rounds[0]
    answer = guidance.answer(frozen.verdict)
    facts = [
        ["Applicant", "\n".join(filter(None, [case.name, case.contact]))],
        ["Lender", case.lender.name],
        ["Application", frozen.application],
        ["Received", day(first.received)],
        ["Answer due by", day(first.due)],
    ]
    blocks = [
        *_opening(case, f"{'Review' if case.opened_by else 'Dispute'} of a loan decision"),
        _table(["Case", case.reference], [fact for fact in facts if fact[1]]),
        _block("box", answer.headline, detail="This is what Contest found in the claims as filed. A person decides."),
        *([_block("text", answer.detail)] if frozen.verdict.lacking else []),
        *_section("The applicant's statement", [_block("text", first.statement)] if first.statement else []),
        *_section("The decision", _decision(frozen, {"As claimed": frozen.corrected})),
        *_section("The applicant's claims", _claims(case)),
        *_section("What was found", list(_findings(frozen))),
        *_section("Attachments", _list([f"{a.name} ({a.size:,} bytes)" for a in case.attachments])),
        *_section("Since filing", _list([f"{heading}. {text}" for heading, text in since_filing(case)])),
        *_section("The record", _record(frozen)),
        *_section("The rules that the model was held against", _list(list(frozen.rules))),
        *_section("Your rights", _list([f"{right}. {basis}" for right, basis in guidance.RIGHTS.items()])),
        *_closing(frozen, receipt),
    ]
    return _render(case, blocks, "Dispute", case.lender, first.received)


def letter(case: Case, round_: int, receipt: Receipt) -> bytes:
    if not (reply := case.rounds[round_].reply):
        raise ValueError("This round has no reply.")
    lender, rescored = reply.lender, reply.review.decision
    title = (
        "Reply to your appeal" if round_ else "Review of our decision" if case.opened_by else "Reply to your dispute"
    )
    may_appeal = round_ == 0 and reply.outcome == "upheld"
    verified = rescored if rescored != case.snapshot.decision else None
    blocks = [
        *(_block("text", text) for text in ["\n".join(filter(None, [lender.name, lender.address]))] if text),
        _block("text", "\n".join(filter(None, [f"To: {case.name}", case.contact, day(reply.on)]))),
        *_opening(case, f"{title}, case {case.reference}"),
        _block("box", outcome_in_words(reply.outcome), detail=""),
        *_written(reply.letter),
        *_section("Who decided", [_block("text", f"{reply.by.name}, for {lender.name or 'the lender'}.")]),
        *_section("Where to go next", _list(where_to_go(case, lender.authority, may_appeal))),
        *_section("The score", _decision(case.snapshot, {"As verified": verified})),
        *_section("The data used", _record(case.snapshot)),
        *_closing(case.snapshot, receipt),
    ]
    return _render(case, blocks, "Reply", lender, reply.on)


def _render(case: Case, blocks: list[Block], kind: str, lender: Lender, on: date) -> bytes:
    title = f"{kind}, case {case.reference}{' (demo)' if case.demo else ''}"
    return render(blocks, title=title, author=lender.name or "Contest", footer=title, on=on)


def _block(kind: str, text: str, **more: object) -> Block:
    return {"kind": kind, "text": text, **more}


def _table(header: list[str], rows: list[list[str]]) -> Block:
    return {"kind": "table", "header": header, "rows": rows}


def _list(items: list[str]) -> list[Block]:
    return [{"kind": "list", "items": items}] if items else []


def _section(title: str, blocks: list[Block]) -> list[Block]:
    return [_block("heading", title), *blocks] if blocks else []


def _opening(case: Case, title: str) -> list[Block]:
    return [_block("title", title), *([_block("text", "Demo case. It concerns no real loan.")] if case.demo else [])]


def _closing(frozen: Snapshot, receipt: Receipt) -> list[Block]:
    proof = f"This step is entry {receipt.number:,} of the lender's log. Its code shows if the log is later rewritten:"
    model = f"Model “{frozen.model_name}”, fingerprint {frozen.decision.model}. {frozen.caveat}"
    small = [f"{proof}\n{receipt.hash[:32]} {receipt.hash[32:]}", model, guidance.NO_LEGAL_ADVICE]
    return _section("Receipt", [_block("small", text) for text in small])


def _written(text: str) -> Iterator[Block]:
    for part in filter(None, map(str.strip, text.replace("\r\n", "\n").split("\n\n"))):
        is_heading = part.endswith(":") and part[0].isalpha() and "\n" not in part and len(part) < 60
        yield _block("heading", part[:-1]) if is_heading else _block("text", part)


def _decision(frozen: Snapshot, others: Mapping[str, Decision | None]) -> list[Block]:
    decision = frozen.decision
    rows = [
        {
            "label": f"{name}: {phrases.score_of(d)}, {'above' if d.approved else 'not above'} the line",
            "value": d.probability_good,
            "good": d.approved,
        }
        for name, d in {"On the record": decision, **others}.items()
        if d
    ]
    note = f"The bar runs from 0 to 1. The line is the threshold, {phrases.threshold(decision.threshold)}."
    alt = " ".join([*(f"{row['label']}." for row in rows), note])
    meaning = "The score is the model's estimate that the loan will be repaid."
    scores = {"kind": "scores", "rows": rows, "threshold": decision.threshold, "note": note, "alt": alt}
    return [_block("text", f"{first_decision(frozen)} {meaning}"), scores, *_effects(frozen)]


def _effects(frozen: Snapshot) -> list[Block]:
    effects = [(entry.effect, f"{entry.label}: {entry.shown}") for entry in frozen.entries if entry.effect]
    largest = sorted(pair for pair in sorted(effects, key=lambda pair: -abs(pair[0]))[:6] if abs(pair[0]) >= 0.005)
    if not largest:
        return []
    rows = [{"label": label, "value": effect, "text": f"{effect:+.2f}"} for effect, label in largest]
    alt = "; ".join(f"{row['label']}, {row['text']}" for row in rows)
    chart = {"kind": "effects", "rows": rows, "reach": 1.1 * max(abs(effect) for effect, _ in largest), "alt": alt}
    return [chart | {"text": "These entries moved the score most, compared with an average past borrower."}]


def _claims(case: Case) -> list[Block]:
    short = [claim for claim in case.claims if claim.field]
    rows = [[f"{claim.title}\n({KINDS[claim.kind].lower()})", claim.recorded, claim.claimed] for claim in short]
    others = [f"{claim.title}: {claim.claimed}" for claim in case.claims if not claim.field]
    return [*([_table(["Entry", "The record says", "The applicant says"], rows)] if rows else []), *_list(others)]


def _findings(frozen: Snapshot) -> Iterator[Block]:
    verdict = frozen.verdict
    found = [
        f"{phrases.GROUNDS[f.ground]} ({phrases.standing(f, verdict.refused).lower()}). {f.summary} {f.assumption} "
        f"{phrases.shared(f, verdict.approved)}"
        for f in verdict.findings
    ]
    missing = [f"Not checked: {name.lower()}." for name in verdict.missing]
    yield from _list([*found, *filter(None, [verdict.close_call]), *verdict.notes, *missing])
    if frozen.vote:
        alt = f"{frozen.vote.hits} of {frozen.vote.trials} other models approve."
        yield {"kind": "vote", "yes": frozen.vote.hits, "total": frozen.vote.trials, "alt": alt}


def _record(frozen: Snapshot) -> list[Block]:
    rows = [[entry.label, entry.shown, "yes" if entry.used else "no"] for entry in frozen.entries]
    return [_table(["Entry", "On record", "Used by the model"], rows)]
