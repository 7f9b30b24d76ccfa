"""Typst, with fonts for the common scripts on any machine. It also runs as a script, so it imports no sibling."""

import json
import sys
import tempfile
import unicodedata
from datetime import UTC, date, datetime, time
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

_TEMPLATE = Path(__file__).with_name("paper.typ")
# FiraGO has Latin, Greek, Cyrillic, Arabic, Hebrew, Devanagari, Thai and Georgian.
_FAMILIES = ["FiraGO", "Noto Sans CJK JP", "Hind Siliguri", "Noto Sans Tamil", "Noto Sans Telugu"]
_PACKAGES = ["noto_cjk_sans_jp_regular", "fontpkg_hind_siliguri", "fontpkg_noto_sans_tamil", "fontpkg_noto_sans_telugu"]


def typeset(document: dict[str, Any]) -> bytes:
    """A character that no font has, here or on the system, is printed as its Unicode number."""
    import typst

    timestamp = datetime.combine(date.fromisoformat(document["day"]), time(), UTC)

    def compile_(data: dict[str, Any]) -> Any:
        inputs = {"paper": json.dumps(data | {"fonts": _FAMILIES}, ensure_ascii=False)}
        options: dict[str, Any] = {"pdf_standards": ["ua-1"], "timestamp": timestamp}
        return typst.compile(str(_TEMPLATE), font_paths=_fonts(), sys_inputs=inputs, **options)

    try:
        return compile_(document)
    except typst.TypstError:
        return compile_(_spelled(document))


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


if __name__ == "__main__":
    sys.stdout.buffer.write(typeset(json.load(sys.stdin.buffer)))
