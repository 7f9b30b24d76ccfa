"""The dossier and the reply letter. Both are made from the stored case alone."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import Literal, NamedTuple

from contest_core.cases import Case, Lender, Snapshot
from contest_core.cases.case import PaperKind
from contest_core.cases.disclosure import Disclosure
from contest_core.cases.notice_wording import disclosed_figures
from contest_core.cases.snapshot import Letter
from contest_core.cases.wording import claim_in_words, first_decision, how_it_came, since_filing, where_to_go
from contest_core.explainers.reasons import largest_effects
from contest_core.judging.grounds.claim import ClaimKind
from contest_core.judging.verdict import guidance, phrases
from contest_core.models import Decision
from contest_core.reports import letters
from contest_core.reports.pdf import Block, render
from contest_core.wording import Text, number

_MOST_BARS = 6


class Receipt(NamedTuple):
    """The head of the log just after a step."""

    number: int
    hash: str


def dossier(case: Case, receipt: Receipt, disclosure: Disclosure) -> bytes:
    frozen = case.snapshot
    first = case.rounds[0]
    answer = guidance.answer(frozen.verdict)
    facts: list[list[str]] = [
        [Text("papers.applicant"), "\n".join(filter(None, [case.name, case.contact]))],
        [Text("papers.lender"), case.lender.name],
        [Text("papers.application"), frozen.application],
        [Text("papers.received"), Text("papers.day", day=first.received)],
        [Text("papers.came"), how_it_came(case)],
        [Text("papers.due"), Text("papers.day", day=first.due)],
    ]
    attached = [Text("papers.attachment", name=file.name, size=file.size) for file in case.attachments]
    title = Text("papers.review-title" if case.opened_by else "papers.dispute-title")
    blocks = [
        _block("title", title),
        *_demo(case),
        _table([Text("papers.case"), case.reference], [fact for fact in facts if fact[1]]),
        _block("box", answer.headline, detail=Text("papers.as-filed")),
    ]
    decided = _decision(frozen, Text("papers.basis.claimed"), frozen.corrected, disclosure)
    if not disclosure.score:
        decided += _main_reasons(frozen)
    if frozen.verdict.lacking and disclosure.counterfactuals:  # the detail names values that would help
        blocks.append(_block("text", answer.detail))
    blocks += [
        *_section(Text("papers.statement"), _paragraphs(first.statement)),
        *_section(Text("papers.decision"), decided),
        *_section(Text("papers.claims"), _claims(case)),
        *_section(Text("papers.found"), list(_findings(frozen, disclosure))),
        *_section(Text("papers.attachments"), _list(attached)),
        *_section(Text("papers.since"), _headed(since_filing(case))),
        *_section(Text("papers.record"), _record(frozen)),
        *_section(Text("papers.rules"), _list(list(frozen.rules))),
        letters.together(
            *_section(Text("papers.rights"), _headed(guidance.rights(case.deadlines.country))),
            *_closing(frozen, receipt, "filing"),
        ),
    ]
    return _render(case, blocks, "dossier", case.lender, first.received)


def letter(case: Case, round_: int, receipt: Receipt, disclosure: Disclosure, address: str) -> bytes:
    """`address` is the one that came with the decision."""
    if not (reply := case.rounds[round_].reply):
        raise ValueError("This round has no reply.")
    lender = reply.lender
    rescored = reply.review.decision
    occasion = case.changed(rounds=case.rounds[: round_ + 1]).occasion
    signed = Text("papers.signed-for" if lender.name else "papers.signed", name=reply.by.name, lender=lender.name)
    may_appeal = round_ == 0 and reply.outcome == "upheld"
    verified = rescored if rescored != case.snapshot.decision else None
    country = case.deadlines.country
    about = [Text("papers.day", day=reply.on), Text("notice.application", id=case.snapshot.application)]
    blocks = [
        letters.head(sender=[lender.name, lender.address], to=addressee(case, address), about=about, country=country),
        letters.subject(Text(f"papers.reply.{occasion}", reference=case.reference)),
        *_demo(case),
        _block("box", Text(f"cases.outcome.{reply.outcome}"), detail=""),
        *_written(reply.letter),
        letters.together(
            *_section(Text("papers.where"), _list(where_to_go(case, lender.authority, may_appeal))),
            *_section(Text("papers.who"), [_block("text", signed)]),
            letters.signature(reply.by.name, country),
            *_closing(case.snapshot, receipt, "reply"),
        ),
        *_section(Text("papers.score"), _decision(case.snapshot, Text("papers.basis.verified"), verified, disclosure)),
        *_section(Text("papers.data"), _record(case.snapshot)),
    ]
    return _render(case, blocks, "letter", lender, reply.on)


def _render(case: Case, blocks: list[Block], kind: PaperKind, lender: Lender, on: date) -> bytes:
    use: Literal["demo", "real"] = "demo" if case.demo else "real"
    title = Text(f"papers.footer.{kind}.{use}", reference=case.reference)
    author = lender.name or "Contest"
    return render(blocks, title=title, author=author, footer=title, on=on, country=case.deadlines.country)


def addressee(case: Case, address: str) -> list[str]:
    """The lines in an envelope's window. A postal address that came with the dispute is newer than the decision's."""
    lines: list[str] = [case.name]
    if case.entered and case.entered.representative:
        lines.append(Text("papers.through", name=case.entered.representative))
    is_postal = "@" not in case.contact and any(map(str.isalpha, case.contact))
    if is_postal or not address:
        return [*lines, case.contact]
    return [*lines, address]


def _block(kind: str, text: str, **more: object) -> Block:
    return {"kind": kind, "text": text, **more}


def _paragraphs(*texts: str) -> list[Block]:
    return [_block("text", text) for text in texts if text]


def _table(header: list[str], rows: list[list[str]]) -> Block:
    return {"kind": "table", "header": header, "rows": rows}


def _list(items: Sequence[str]) -> list[Block]:
    if not items:
        return []
    return [{"kind": "list", "items": items}]


def _headed(items: Iterable[tuple[str, str]]) -> list[Block]:
    return _list([Text("papers.headed", heading=heading, text=text) for heading, text in items])


def _section(title: str, blocks: list[Block]) -> list[Block]:
    if not blocks:
        return []
    return [_block("heading", title), *blocks]


def _demo(case: Case) -> list[Block]:
    if not case.demo:
        return []
    return [_block("text", Text("papers.demo"))]


def _closing(frozen: Snapshot, receipt: Receipt, step: Literal["filing", "reply"]) -> list[Block]:
    proof = Text(f"papers.receipt-of.{step}", number=receipt.number)
    model = Text("papers.model", name=frozen.model_name, fingerprint=frozen.decision.model, caveat=frozen.caveat)
    small = [f"{proof}\n{receipt.hash[:32]} {receipt.hash[32:]}", model, Text("verdict.no-legal-advice")]
    return _section(Text("papers.receipt"), [_block("small", text) for text in small])


def _written(letter: Letter | str) -> Iterator[Block]:
    if isinstance(letter, Letter):
        for section in letter.sections:
            if section.title:
                yield _block("heading", section.title)
            yield from (_block("text", paragraph) for paragraph in section.paragraphs)
        return
    # In the text that format 2 stored, a short line that ends in a colon is a heading.
    for part in filter(None, map(str.strip, letter.replace("\r\n", "\n").split("\n\n"))):
        is_heading = part.endswith(":") and part[0].isalpha() and "\n" not in part and len(part) < 60
        if is_heading:
            yield _block("heading", part[:-1])
        else:
            yield _block("text", part)


def _score_row(basis: str, decision: Decision) -> dict[str, object]:
    score = phrases.score_of(decision)
    if decision.scale:
        label = Text(f"papers.card.{decision.score_side}", basis=basis, score=score)
    else:
        label = Text(f"papers.line.{decision.score_side}", basis=basis, score=score)
    return {"label": label, "value": decision.probability_good, "good": decision.score_side == "approved"}


def _decision(frozen: Snapshot, other_basis: str, other: Decision | None, disclosure: Disclosure) -> list[Block]:
    meaning = Text("papers.points-meaning" if frozen.decision.scale else "papers.score-meaning")
    blocks = [_block("text", phrases.sentences(first_decision(frozen), meaning))]
    if disclosure.figures:
        blocks.append(_scores(frozen, other_basis, other))
    else:
        blocks += _paragraphs(*disclosed_figures(frozen.decision, disclosure))
    if disclosure.score:  # which they add up to
        blocks += _effects(frozen)
    return blocks


def _main_reasons(frozen: Snapshot) -> list[Block]:
    """In the place of the chart of effects."""
    reasons = [Text("letter.reason", label=entry.label, value=entry.shown) for entry in frozen.main_reasons(0)]
    if not reasons:
        return []
    return _paragraphs(Text(f"letter.counted.{frozen.decision.side}", reasons=reasons))


def _scores(frozen: Snapshot, other_basis: str, other: Decision | None) -> Block:
    decision = frozen.decision
    rows = [_score_row(Text("papers.basis.recorded"), decision)]
    if other:
        rows.append(_score_row(other_basis, other))
    note = Text("papers.cutoff" if decision.scale else "papers.bar", threshold=phrases.needed(decision))
    alt = " ".join([*(f"{row['label']}." for row in rows), note])
    return {"kind": "scores", "rows": rows, "threshold": decision.threshold, "note": note, "alt": alt}


def _effects(frozen: Snapshot) -> list[Block]:
    largest = largest_effects(frozen.effects, _MOST_BARS)
    if not largest:
        return []
    if frozen.decision.scale:
        title = Text("papers.risk-points-effects" if frozen.decision.counts_risk else "papers.points-effects")
        decimals = 1
    else:
        title = Text("papers.effects")
        decimals = 2
    rows = []
    for reason in largest:
        entry = frozen.entry(reason.field)
        label = Text("charts.entry", label=entry.label, value=entry.shown)
        rows.append({"label": label, "value": reason.effect, "text": number(f"{reason.effect:+.{decimals}f}")})
    alt = "; ".join(f"{row['label']}, {row['text']}" for row in rows)
    reach = 1.1 * max(abs(reason.effect) for reason in largest)
    return [{"kind": "effects", "rows": rows, "reach": reach, "alt": alt, "text": title}]


def _claims(case: Case) -> list[Block]:
    def entry(kind: ClaimKind, title: str) -> str:
        return Text("papers.claim", title=title, kind=Text(f"cases.kind.{kind}"))

    rows = [[entry(claim.kind, claim.title), claim.recorded, claim.claimed] for claim in case.claims if claim.field]
    table = _table([Text("papers.entry"), Text("papers.record-says"), Text("papers.applicant-says")], rows)
    others = _list([claim_in_words(claim) for claim in case.claims if not claim.field])
    if not rows:
        return others
    return [table, *others]


def _findings(frozen: Snapshot, disclosure: Disclosure) -> Iterator[Block]:
    verdict = frozen.verdict
    found = [phrases.in_full(finding, verdict) for finding in verdict.findings if disclosure.shows(finding)]
    yield from _list([*found, *phrases.also_weighed(verdict)])
    if frozen.vote and not verdict.ruled:
        alt = Text("papers.vote", hits=frozen.vote.hits, trials=frozen.vote.trials)
        yield {"kind": "vote", "yes": frozen.vote.hits, "total": frozen.vote.trials, "alt": alt}


def _record(frozen: Snapshot) -> list[Block]:
    rows = [[entry.label, entry.shown, Text("papers.yes" if entry.used else "papers.no")] for entry in frozen.entries]
    return [_table([Text("papers.entry"), Text("papers.on-record"), Text("papers.used")], rows)]
