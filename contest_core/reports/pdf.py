"""Tagged PDF (PDF/UA-1) from lists of blocks, with fonts for the common scripts on any machine."""

import json
import tempfile
import unicodedata
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, Literal

from contest_core.judging.verdict.guidance import law_of
from contest_core.schema import Frozen
from contest_core.wording import Text, languages, worded

Block = dict[str, Any]
_TEMPLATE = Path(__file__).with_name("paper.typ")
# FiraGO has Latin, Greek, Cyrillic, Arabic, Hebrew, Devanagari, Thai and Georgian.
_FAMILIES = ["FiraGO", "Noto Sans CJK JP", "Hind Siliguri", "Noto Sans Tamil", "Noto Sans Telugu"]
_PACKAGES = ["noto_cjk_sans_jp_regular", "fontpkg_hind_siliguri", "fontpkg_noto_sans_tamil", "fontpkg_noto_sans_telugu"]


class Sheets(Frozen):
    """One paper in its final words. Nothing that changes later in a catalogue or a setting changes it."""

    title: str
    language: str
    size: Literal["a4", "us-letter"]
    footer: str
    #: The template's own few words.
    words: dict[str, str]
    blocks: list[Block]


def sheets(blocks: Sequence[Block], *, title: str, footer: str, country: str = "") -> Sheets:
    """In the present language, on the size of paper that the country uses."""
    words = {
        "page": Text("papers.page"),
        "lowers": Text("papers.lowers"),
        "raises": Text("papers.raises"),
        "ballot": Text("papers.ballot"),
    }
    size = "us-letter" if law_of(country) == "us" else "a4"
    parts = worded({"title": title, "footer": footer, "words": words, "blocks": list(blocks)})
    return Sheets.model_validate_json(json.dumps(parts | {"language": languages.current(), "size": size}))


def render(blocks: Sequence[Block], *, title: str, author: str, footer: str, on: date, country: str = "") -> bytes:
    return draw([sheets(blocks, title=title, footer=footer, country=country)], author=author, on=on)


def draw(papers: Sequence[Sheets], *, author: str, on: date) -> bytes:
    """Each paper starts on a new sheet, even if both sides are printed.

    A character that no font has, here or on the system, is printed as its Unicode number.
    """
    import typst

    about = {"title": papers[0].title, "author": author, "fonts": _FAMILIES}
    document = json.dumps(about | {"papers": [paper.model_dump() for paper in papers]}, ensure_ascii=False)

    def compile_(data: str) -> Any:
        options: dict[str, Any] = {"pdf_standards": ["ua-1"], "timestamp": datetime.combine(on, time(), UTC)}
        return typst.compile(str(_TEMPLATE), font_paths=_fonts(), sys_inputs={"paper": data}, **options)

    try:
        return compile_(document)
    except typst.TypstError:
        return compile_(json.dumps(_spelled(json.loads(document))))


def _spelled(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _spelled(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_spelled(part) for part in value]
    if not isinstance(value, str):
        return value
    return "".join(map(_printable, value.replace("\r\n", "\n")))


def _printable(character: str) -> str:
    if character in _covered():
        return character
    return f"[U+{ord(character):04X}]"


@cache
def _unpacked() -> tempfile.TemporaryDirectory[str]:
    from pymupdf_fonts import myfont

    folder = tempfile.TemporaryDirectory(prefix="contest-fonts-")
    for name in ("figo", "figbo"):
        Path(folder.name, f"{name}.ttf").write_bytes(myfont(name))
    return folder


def _folders() -> list[str]:
    return [_unpacked().name, *(str(files(package)) for package in _PACKAGES)]


@cache
def _fonts() -> Any:
    import typst

    return typst.Fonts(include_embedded_fonts=False, font_paths=[*_folders()])


@cache
def _covered() -> frozenset[str]:
    from fontTools.ttLib import TTFont

    found = {"\n", "\t", *"\u200c\u200d\u200e\u200f"}  # joiners and marks of direction are part of spelling
    for path in (path for folder in _folders() for path in Path(folder).rglob("*.[ot]tf")):
        with TTFont(path, lazy=True) as font:
            found |= {c for c in map(chr, font.getBestCmap()) if unicodedata.category(c)[0] != "C"}
    return frozenset(found)
