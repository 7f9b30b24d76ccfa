import re
from pathlib import Path

from contest_core.plurals import counted

PACKAGE = Path(__file__).parents[1] / "contest_core"
# A count in a formatted string, and then a plural. A limit, which is a constant in capitals, is never one.
BARE = re.compile(r"\{(?![A-Z_]+[:}])(?:len\([^{}]*|[^{}]*:,)\} (?:[a-z]+ )?[a-z]{2,}[^\Wsai]s\b")


def test_one_is_singular_and_every_other_count_plural():
    assert [counted(number, "case") for number in (0, 1, 1001)] == ["0 cases", "1 case", "1,001 cases"]
    assert [counted(number, "entry", "entries") for number in (1, 2)] == ["1 entry", "2 entries"]


def test_no_command_or_store_puts_a_plural_after_a_bare_count():
    assert BARE.search('f"Stored {len(made):,} decisions"')
    paths = [path for part in ("cli", "store", "desk") for path in (PACKAGE / part).rglob("*.py")]
    assert [found for path in paths for found in BARE.findall(path.read_text("utf-8"))] == []
