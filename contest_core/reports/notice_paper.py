"""Refusal notices as letters. A notice is laid out once, without its access code, which is put in as it is printed."""

from collections.abc import Iterator, Sequence

import segno

from contest_core.cases.notice import Notice
from contest_core.cases.notice_wording import figure
from contest_core.reports import letters, pdf
from contest_core.reports.pdf import Block, Sheets
from contest_core.wording import Text

#: Choosing the best of a QR code's eight masks takes longer than drawing the rest of the letter. All can be read.
_MASK = 2


def laid_out(notice: Notice, site: str) -> Sheets:
    """In the present language. `site` is where the code is entered."""
    footer = Text("notice.footer", lender=notice.lender.name, id=notice.id)
    blocks = list(_blocks(notice, site))
    return pdf.sheets(blocks, title=Text("notice.title.document"), footer=footer, country=notice.country)


def with_other_access(sheets: Sheets, notice: Notice, site: str) -> Sheets:
    """The same words, but for the way in and the remark that this is a copy."""
    changed = {"access": _access(notice, site), "remark": _remark(notice)}
    return sheets.model_copy(update={"blocks": [changed.get(block["kind"], block) for block in sheets.blocks]})


def printed(notices: Sequence[tuple[Notice, Sheets]]) -> bytes:
    first = notices[0][0]
    papers = [_with_code(sheets, notice) for notice, sheets in notices]
    return pdf.draw(papers, author=first.lender.name, on=first.copied or first.issued)


def _with_code(sheets: Sheets, notice: Notice) -> Sheets:
    if not notice.access_url:
        return sheets
    square = segno.make(notice.access_url, error="m", mask=_MASK).svg_inline(omitsize=True)
    code = {"code": notice.access_code, "svg": square.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"')}
    blocks = [block | code if block["kind"] == "access" else block for block in sheets.blocks]
    return sheets.model_copy(update={"blocks": blocks})


def _block(kind: str, text: str) -> Block:
    return {"kind": kind, "text": text}


def _blocks(notice: Notice, site: str) -> Iterator[Block]:
    sender = [notice.lender.name, notice.lender.address]
    yield letters.head(sender=sender, to=[notice.name, notice.address], about=_about(notice), country=notice.country)
    yield letters.subject(Text("notice.refused"))
    yield _remark(notice)
    yield letters.greeting(notice.name)
    yield _block("text", Text("notice.opening"))
    yield _block("heading", Text("notice.title.reasons"))
    yield {"kind": "list", "items": [reason.text for reason in notice.reasons]}
    if any(reason.field for reason in notice.reasons):
        yield _block("small", Text("notice.ranked"))
    yield _block("heading", Text("notice.title.automation"))
    yield _block("text", notice.automation)
    yield _block("heading", Text("notice.title.dispute"))
    yield _access(notice, site)
    if notice.credit_report:
        paragraphs = [_block("text", paragraph) for paragraph in notice.credit_report]
        yield letters.together(_block("heading", Text("notice.title.bureau")), *paragraphs)
    titles = [right.title for right in notice.rights]
    yield letters.together(
        _block("heading", Text("papers.rights")),
        {"kind": "rights", "titles": titles, "items": [right.text for right in notice.rights]},
        letters.signature(notice.lender.name, notice.country),
    )


def _about(notice: Notice) -> Iterator[str]:
    yield Text("papers.day", day=notice.issued)
    yield Text(
        "notice.application-for" if notice.product else "notice.application", id=notice.id, product=notice.product
    )
    if notice.amount is not None:
        yield Text("notice.amount", amount=figure(notice.amount))
    if notice.dated != notice.issued:
        yield Text("notice.decided-on" if notice.is_day_known else "notice.decided-by", day=notice.dated)


def _remark(notice: Notice) -> Block:
    remarks = []
    if notice.made_anew:
        remarks.append(Text("notice.made-anew", day=notice.made_anew))
    if notice.copied:
        remarks.append(Text("notice.copy", day=notice.copied, first=notice.issued))
    return _block("remark", " ".join(remarks))


def _access(notice: Notice, site: str) -> Block:
    if not notice.access_expires:
        return _block("access", f"{Text('notice.offer')} {Text('notice.no-code')}")
    way = Text("notice.way", site=site, expires=notice.access_expires)
    return _block("access", f"{Text('notice.offer')}\n{way}") | {"alt": str(Text("notice.qr"))}
