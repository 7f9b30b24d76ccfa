"""Refusal notices as one PDF. Each starts on a new sheet."""

from collections.abc import Iterator, Sequence

import segno

from contest_core.cases.notice import Notice
from contest_core.reports.pdf import Block, render
from contest_core.wording import Text, languages


def notices(all_: Sequence[Notice]) -> bytes:
    blocks: list[Block] = []
    for notice in all_:
        with languages.using(notice.language):
            blocks += [{"kind": "sheet"}, *_blocks(notice)]
    first = all_[0]
    with languages.using(first.language):
        title = Text("notice.title.document")
        author = first.lender.name or "Contest"
        return render(blocks[1:], title=title, author=author, footer=first.lender.name, on=first.dated)


def _blocks(notice: Notice) -> Iterator[Block]:
    def block(kind: str, text: str) -> Block:
        return {"kind": kind, "text": text}

    about = Text(
        "notice.application-for" if notice.product else "notice.application", id=notice.id, product=notice.product
    )
    heads = [notice.lender.name, notice.lender.address], [notice.name, about, Text("papers.day", day=notice.dated)]
    yield from (block("text", "\n".join([*filter(None, lines), " "])) for lines in heads if any(lines))
    yield block("title", Text("notice.refused"))
    yield block("heading", Text("notice.title.reasons"))
    yield {"kind": "list", "items": [reason.text for reason in notice.reasons]}
    if any(reason.field for reason in notice.reasons):
        yield block("small", Text("notice.ranked"))
    yield block("heading", Text("notice.title.automation"))
    yield block("text", notice.automation)
    yield block("heading", Text("notice.title.dispute"))
    offer = Text("notice.offer")
    if notice.access_url:
        site = notice.access_url.partition("/?")[0]
        way = Text("notice.way", site=site, expires=notice.access_expires)
        svg = (
            segno.make(notice.access_url, error="m")
            .svg_inline(omitsize=True)
            .replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"')
        )
        yield {
            "kind": "access",
            "text": f"{offer}\n{way}",
            "code": notice.access_code,
            "svg": svg,
            "alt": Text("notice.qr"),
        }
    else:
        yield block("text", Text("common.sentences", parts=[offer, Text("notice.no-code")]))
    yield block("heading", Text("papers.rights"))
    yield {
        "kind": "list",
        "items": [Text("papers.headed", heading=right.title, text=right.text) for right in notice.rights],
    }
