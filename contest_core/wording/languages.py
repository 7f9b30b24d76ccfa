"""Which language is being written, and what the catalogues and the lender say in it.

A language is one file, `CODE.po`, beside this one or in a workspace's folder `wording`. There an entry with the context
"label" translates one of the lender's labels. A workspace's entries go first, so it can reword English too.
"""

import json
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"
FOLDER = Path(__file__).parent
#: By context and id, the forms of an entry.
Entries = dict[tuple[str | None, str], tuple[str, ...]]
_chosen: ContextVar[str | None] = ContextVar("language", default=None)
#: Asked where no language was chosen. The pages put their visitor's here.
ambient: Callable[[], str] = lambda: ENGLISH  # noqa: E731
_own: tuple[object, dict[str, Entries]] = (None, {})


def current() -> str:
    return _chosen.get() or ambient()


@contextmanager
def using(language: str | None) -> Iterator[None]:
    """For this thread alone. A language that is not on offer gives English."""
    token = _chosen.set(language if language in offered() else ENGLISH)
    try:
        yield
    finally:
        _chosen.reset(token)


def offered() -> list[str]:
    return [ENGLISH, *sorted({*_shipped(), *_own[1]} - {ENGLISH})]


def match(*wanted: str) -> str | None:
    """The first that is on offer. Each is a tag such as de-AT, or a language's name."""
    names = {name.lower(): code for code in offered() for name in (code, name_of(code), name_of(code, ENGLISH))}
    return next(
        filter(None, (names.get(tag.strip().lower().replace("_", "-").partition("-")[0]) for tag in wanted)), None
    )


def name_of(language: str, within: str | None = None) -> str:
    return (locale(language).get_language_name(locale(within or language)) or language).capitalize()


@cache
def locale(language: str) -> "Locale":
    from babel import Locale

    return Locale.parse("en_GB" if language == ENGLISH else language)


def find(language: str, context: str | None, name: str) -> tuple[str, ...] | None:
    """None leaves it to the English catalogue."""
    own = _own[1].get(language)
    return (own and own.get((context, name))) or (
        _read_shipped(language).get((context, name)) if language in _shipped() else None
    )


def use_own(folder: Path, labels: Path) -> None:
    """Take up a workspace's wording, and the labels from its data dictionaries, if they have changed."""
    global _own
    paths = [*sorted(folder.glob("*.po")), *filter(Path.exists, [labels])]
    if (stamp := [(path, path.stat().st_mtime_ns) for path in paths]) == _own[0]:
        return
    stored = json.loads(labels.read_bytes()) if labels in paths else {}
    found: dict[str, Entries] = {code: {("label", a): (b,) for a, b in pairs.items()} for code, pairs in stored.items()}
    for path in (path for path in paths if path != labels):
        found[path.stem] = found.get(path.stem, {}) | (sound := _read_own(path))
        if not sound and path.stem not in stored:
            del found[path.stem]
    _own = stamp, found


def read(path: Path) -> Entries:
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        found = [entry for entry in read_po(file, abort_invalid=True) if entry.id and not entry.fuzzy]
    forms = {
        (e.context, e.id[0] if e.pluralizable else e.id): e.string if e.pluralizable else (e.string,) for e in found
    }
    return {key: tuple(texts) for key, texts in forms.items() if all(texts)}  # type: ignore[misc, arg-type]


def _read_own(path: Path) -> Entries:
    """What could break a page is left out, with a warning."""
    from contest_core.wording.catalogue import fits
    from contest_core.wording.text import Text

    try:
        locale(path.stem)
        found = read(path)
    except Exception as error:  # Babel has several kinds
        warnings.warn(Text("workspace.wording-unreadable", file=path.name, cause=str(error)[:200]), stacklevel=1)
        return {}
    sound = {(c, code): forms for (c, code), forms in found.items() if c == "label" or fits(code, forms)}
    if unfit := [code for _, code in found.keys() - sound.keys()]:
        warnings.warn(Text("workspace.wording-unfit", file=path.name, codes=sorted(unfit)), stacklevel=1)
    return sound


@cache
def _shipped() -> frozenset[str]:
    return frozenset(path.stem for path in FOLDER.glob("*.po"))


@cache
def _read_shipped(language: str) -> Entries:
    return read(FOLDER / f"{language}.po")
