"""Blocks for a paper that is made of tables and charts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from contest_core.reports.pdf import Block


class Gauge(NamedTuple):
    value: float
    #: The value in words.
    text: str
    low: float | None = None
    high: float | None = None


def heading(words: str) -> Block:
    return {"kind": "heading", "text": words}


def caption(words: str) -> Block:
    return {"kind": "caption", "text": words}


def text(*sentences: str) -> Block:
    return {"kind": "text", "text": " ".join(sentences)}


def small(*sentences: str) -> Block:
    return {"kind": "small", "text": " ".join(sentences)}


def together(*blocks: Block, breakable: bool = False) -> Block:
    return {"kind": "together", "breakable": breakable, "blocks": list(blocks)}


def table(header: Sequence[str], rows: Iterable[Sequence[str | int]], *, words: int = 1) -> Block:
    """The first `words` columns hold text, and the others figures."""
    cells = [[cell if isinstance(cell, str) else f"{cell:,}" for cell in row] for row in rows]
    return {"kind": "figures", "header": list(header), "rows": cells, "words": words}


def chart(gauges: Sequence[tuple[str, Gauge]], *, reach: float, mark: float | None = None) -> Block:
    """Bars from 0 to `reach`; or, with a `mark` to compare them with, dots."""
    rows: list[Mapping[str, object]] = [{"label": label, **gauge._asdict()} for label, gauge in gauges]
    alt = "; ".join(f"{label}: {gauge.text}" for label, gauge in gauges)
    return {"kind": "gauges", "rows": rows, "reach": reach, "mark": mark, "alt": alt}
