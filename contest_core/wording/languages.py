"""Which language is being written, and what the catalogues and the lender say in it.

A language is one file, `CODE.po`, beside this one or in a workspace's folder `wording`. There an entry with the context
"label" translates one of the lender's labels. A workspace's entries go first, so it can reword English too.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from babel import Locale

ENGLISH = "en"
FOLDER = Path(__file__).parent
#: By context and id, the forms of an entry.
Entries = dict[tuple[str | None, str], tuple[str, ...]]
_is_american: ContextVar[bool] = ContextVar("American English", default=False)
_chosen: ContextVar[str | None] = ContextVar("language", default=None)


class Audience(NamedTuple):
    language: str = ENGLISH
    #: Such as MX or CH. It decides how numbers are written. Without one, they are as in the language's first country.
    region: str = ""


#: Asked where no language was chosen. The pages put their visitor here.
ambient: Callable[[], Audience] = Audience


class OwnWording(NamedTuple):
    """What a workspace says itself."""

    #: Changes whenever its files do.
    stamp: object
    by_language: dict[str, Entries]


own = OwnWording(None, {})


def current() -> str:
    return _chosen.get() or ambient().language


def region() -> str:
    """Only a visitor's browser names one. A paper is the same for everyone who opens it."""
    if _chosen.get():
        return ""
    return ambient().region


def region_for(language: str, tags: Sequence[str]) -> str:
    """Of a browser's tags, the first region where `language` is written. Those in that language go first."""
    split = [tag.strip().split("-") for tag in tags]
    split.sort(key=lambda parts: parts[0].lower() != language)
    for parts in split:
        named = parts[-1].upper()
        if len(parts) > 1 and named in _regions(language):
            return named
    return ""


@cache
def _regions(language: str) -> frozenset[str]:
    from babel.localedata import locale_identifiers

    start = f"{language}_"
    return frozenset(name.removeprefix(start) for name in locale_identifiers() if name.startswith(start))


@contextmanager
def using(language: str | None, *, country: str = "") -> Iterator[None]:
    """For this thread alone. A language that is not on offer gives English. The US has its own dates."""
    earlier = _is_american.set(country.strip().upper().partition("-")[0] in ("US", "USA"))
    token = _chosen.set(language if language in offered() else ENGLISH)
    try:
        yield
    finally:
        _chosen.reset(token)
        _is_american.reset(earlier)


def offered() -> list[str]:
    return [ENGLISH, *sorted({*_shipped(), *own.by_language} - {ENGLISH})]


def match(*wanted: str) -> str | None:
    """The first that is on offer. Each is a tag such as de-AT, or a language's name."""
    if wanted and wanted[0] in offered():  # which spares loading each language's name
        return wanted[0]
    names = {name.lower(): code for code in offered() for name in (code, name_of(code), name_of(code, ENGLISH))}
    return next(
        filter(None, (names.get(tag.strip().lower().replace("_", "-").partition("-")[0]) for tag in wanted)), None
    )


def name_of(language: str, within: str | None = None) -> str:
    return (locale(language).get_language_name(locale(within or language)) or language).capitalize()


def locale(language: str) -> "Locale":
    if language != ENGLISH:
        return _parsed(language)
    return _parsed("en_US" if _is_american.get() else "en_GB")


@cache
def _parsed(identifier: str) -> "Locale":
    from babel import Locale

    return Locale.parse(identifier)


def find(language: str, context: str | None, name: str) -> tuple[str, ...] | None:
    """None leaves it to the English catalogue."""
    if forms := own.by_language.get(language, {}).get((context, name)):
        return forms
    if language in _shipped():
        return _read_shipped(language).get((context, name))
    return None


def read(path: Path) -> Entries:
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        found = [entry for entry in read_po(file, abort_invalid=True) if entry.id and not entry.fuzzy]
    entries: Entries = {}
    for entry in found:
        forms = forms_of(entry.string)
        if all(forms):
            entries[entry.context, forms_of(entry.id)[0]] = forms
    return entries


def forms_of(words: str | Sequence[str] | None) -> tuple[str, ...]:
    """Babel gives a string for an entry without a plural, and several for one with."""
    if isinstance(words, str):
        return (words,)
    return tuple(words or ())


@cache
def _shipped() -> frozenset[str]:
    return frozenset(path.stem for path in FOLDER.glob("*.po"))


@cache
def _read_shipped(language: str) -> Entries:
    return read(FOLDER / f"{language}.po")
