"""The dossier and the reply letter. Both are made from the stored case alone."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from contest_core.cases import Case, Lender, Snapshot
from contest_core.cases.snapshot import Letter
from contest_core.cases.wording import claim_in_words, first_decision, how_it_came, since_filing, where_to_go
from contest_core.explainers.reasons import largest_effects
from contest_core.judging.verdict import guidance, phrases
from contest_core.models import Decision
from contest_core.reports.pdf import Block, render
from contest_core.wording import Text, number

_MOST_BARS = 6


class Receipt(NamedTuple):
    """The head of the log just after a step."""

    number: int
    hash: str


def dossier(case: Case, receipt: Receipt) -> bytes:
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
    attached = [Text("papers.attachment", name=a.name, size=a.size) for a in case.attachments]
    blocks = [
        *_opening(case, Text("papers.review-title" if case.opened_by else "papers.dispute-title")),
        _table([Text("papers.case"), case.reference], [fact for fact in facts if fact[1]]),
        _block("box", answer.headline, detail=Text("papers.as-filed")),
        *([_block("text", answer.detail)] if frozen.verdict.lacking else []),
        *_section(Text("papers.statement"), [_block("text", first.statement)] if first.statement else []),
        *_section(Text("papers.decision"), _decision(frozen, {"claimed": frozen.corrected})),
        *_section(Text("papers.claims"), _claims(case)),
        *_section(Text("papers.found"), list(_findings(frozen))),
        *_section(Text("papers.attachments"), _list(attached)),
        *_section(Text("papers.since"), _headed(since_filing(case))),
        *_section(Text("papers.record"), _record(frozen)),
        *_section(Text("papers.rules"), _list(list(frozen.rules))),
        *_section(Text("papers.rights"), _headed(guidance.rights(case.deadlines.country))),
        *_closing(frozen, receipt),
    ]
    return _render(case, blocks, "dossier", case.lender, first.received)


def letter(case: Case, round_: int, receipt: Receipt) -> bytes:
    if not (reply := case.rounds[round_].reply):
        raise ValueError("This round has no reply.")
    lender = reply.lender
    rescored = reply.review.decision
    occasion = case.changed(rounds=case.rounds[: round_ + 1]).occasion
    signed = Text("papers.signed-for" if lender.name else "papers.signed", name=reply.by.name, lender=lender.name)
    may_appeal = round_ == 0 and reply.outcome == "upheld"
    verified = rescored if rescored != case.snapshot.decision else None
    agent = case.entered.representative if case.entered else ""
    through = agent and Text("papers.through", name=agent)
    addressee = [Text("papers.to", name=case.name), through, case.contact, Text("papers.day", day=reply.on)]
    heads = ["\n".join(filter(None, lines)) for lines in ([lender.name, lender.address], addressee)]
    blocks = [
        *(_block("text", text) for text in heads if text),
        *_opening(case, Text(f"papers.reply.{occasion}", reference=case.reference)),
        _block("box", Text(f"cases.outcome.{reply.outcome}"), detail=""),
        *_written(reply.letter),
        *_section(Text("papers.who"), [_block("text", signed)]),
        *_section(Text("papers.where"), _list(where_to_go(case, lender.authority, may_appeal))),
        *_section(Text("papers.score"), _decision(case.snapshot, {"verified": verified})),
        *_section(Text("papers.data"), _record(case.snapshot)),
        *_closing(case.snapshot, receipt),
    ]
    return _render(case, blocks, "letter", lender, reply.on)


def _render(case: Case, blocks: list[Block], kind: str, lender: Lender, on: date) -> bytes:
    title = Text(f"papers.footer.{kind}.{'demo' if case.demo else 'real'}", reference=case.reference)
    return render(blocks, title=title, author=lender.name or "Contest", footer=title, on=on)


def _block(kind: str, text: str, **more: object) -> Block:
    return {"kind": kind, "text": text, **more}


def _table(header: list[str], rows: list[list[str]]) -> Block:
    return {"kind": "table", "header": header, "rows": rows}


def _list(items: Sequence[str]) -> list[Block]:
    return [{"kind": "list", "items": items}] if items else []


def _headed(items: Iterable[tuple[str, str]]) -> list[Block]:
    return _list([Text("papers.headed", heading=heading, text=text) for heading, text in items])


def _section(title: str, blocks: list[Block]) -> list[Block]:
    return [_block("heading", title), *blocks] if blocks else []


def _opening(case: Case, title: str) -> list[Block]:
    return [_block("title", title), *([_block("text", Text("papers.demo"))] if case.demo else [])]


def _closing(frozen: Snapshot, receipt: Receipt) -> list[Block]:
    proof = Text("papers.receipt-entry", number=receipt.number)
    model = Text("papers.model", name=frozen.model_name, fingerprint=frozen.decision.model, caveat=frozen.caveat)
    small = [f"{proof}\n{receipt.hash[:32]} {receipt.hash[32:]}", model, Text("verdict.no-legal-advice")]
    return _section(Text("papers.receipt"), [_block("small", text) for text in small])


def _written(letter: Letter | str) -> Iterator[Block]:
    if isinstance(letter, Letter):
        for section in letter.sections:
            yield from [_block("heading", section.title)] if section.title else []
            yield from (_block("text", paragraph) for paragraph in section.paragraphs)
        return
    # In the text that format 2 stored, a short line that ends in a colon is a heading.
    for part in filter(None, map(str.strip, letter.replace("\r\n", "\n").split("\n\n"))):
        is_heading = part.endswith(":") and part[0].isalpha() and "\n" not in part and len(part) < 60
        yield _block("heading", part[:-1]) if is_heading else _block("text", part)


def _decision(frozen: Snapshot, others: Mapping[str, Decision | None]) -> list[Block]:
    decision = frozen.decision
    rows = [
        {
            "label": Text(
                f"papers.card.{d.score_side}" if d.scale else f"papers.line.{d.score_side}",
                basis=Text(f"papers.basis.{name}"),
                score=phrases.score_of(d),
            ),
            "value": d.probability_good,
            "good": d.score_side == "approved",
        }
        for name, d in {"recorded": decision, **others}.items()
        if d
    ]
    note = Text("papers.cutoff" if decision.scale else "papers.bar", threshold=phrases.needed(decision))
    alt = " ".join([*(f"{row['label']}." for row in rows), note])
    scores = {"kind": "scores", "rows": rows, "threshold": decision.threshold, "note": note, "alt": alt}
    meaning = phrases.sentences(
        first_decision(frozen), Text("papers.points-meaning" if decision.scale else "papers.score-meaning")
    )
    return [_block("text", meaning), scores, *_effects(frozen)]


def _effects(frozen: Snapshot) -> list[Block]:
    largest = [
        (reason.effect, Text("charts.entry", label=entry.label, value=entry.shown))
        for reason in largest_effects(frozen.effects, _MOST_BARS)
        for entry in [frozen.entry(reason.field)]
    ]
    if not largest:
        return []
    scale = frozen.decision.scale
    rows = [
        {"label": label, "value": effect, "text": number(f"{effect:+.{1 if scale else 2}f}")}
        for effect, label in largest
    ]
    alt = "; ".join(f"{row['label']}, {row['text']}" for row in rows)
    chart = {"kind": "effects", "rows": rows, "reach": 1.1 * max(abs(effect) for effect, _ in largest), "alt": alt}
    return [chart | {"text": Text("papers.points-effects") if scale else Text("papers.effects")}]


def _claims(case: Case) -> list[Block]:
    def entry(kind: str, title: str) -> str:
        return Text("papers.claim", title=title, kind=Text(f"cases.kind.{kind}"))

    rows = [[entry(claim.kind, claim.title), claim.recorded, claim.claimed] for claim in case.claims if claim.field]
    table = _table([Text("papers.entry"), Text("papers.record-says"), Text("papers.applicant-says")], rows)
    return [*([table] if rows else []), *_list([claim_in_words(claim) for claim in case.claims if not claim.field])]


def _findings(frozen: Snapshot) -> Iterator[Block]:
    verdict = frozen.verdict
    found = [phrases.in_full(finding, verdict) for finding in verdict.findings]
    yield from _list([*found, *phrases.also_weighed(verdict)])
    if frozen.vote and not verdict.ruled:
        alt = Text("papers.vote", hits=frozen.vote.hits, trials=frozen.vote.trials)
        yield {"kind": "vote", "yes": frozen.vote.hits, "total": frozen.vote.trials, "alt": alt}


def _record(frozen: Snapshot) -> list[Block]:
    rows = [[entry.label, entry.shown, Text("papers.yes" if entry.used else "papers.no")] for entry in frozen.entries]
    return [_table([Text("papers.entry"), Text("papers.on-record"), Text("papers.used")], rows)]
