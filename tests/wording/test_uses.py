"""The tools that tie the catalogues to the source, tried on a small project."""

import shutil

import pytest
from babel.messages.pofile import read_po

from tests.wording import references
from tests.wording.uses import missing, sources, untyped, uses

KINDS = """
from enum import Enum, IntEnum, StrEnum, auto
from typing import Final, Literal

Side = Literal["left", "right"]
ENDS: Final = ("low", "high")

class Light(StrEnum):
    RED = "stop"
    GREEN = auto()

class Rung(IntEnum):
    FIRST = 1
    SECOND = 2

class Plain(Enum):
    ONE = "one"
"""
PAGE = """
from typing import get_args
from contest_core.kinds import ENDS, Light, Plain, Rung, Side
from contest_core.wording import Text

def show(side: Side, light: Light, rung: Rung, plain: Plain, flag: bool, maybe: Side | None, word: str) -> None:
    Text(f"a.side.{side}")
    Text(f"a.light.{light}")
    Text(f"a.rung.{rung}")
    Text(f"a.plain.{plain}")
    Text(f"a.both.{side}-{flag}")
    Text(f"a.maybe.{maybe}")
    Text(f"a.or.{maybe or 'none'}")
    if light is not Light.RED:
        Text(f"a.narrowed.{light}")
    way = "up" if flag else "down"
    Text(f"a.local.{way}")
    [Text(f"a.final.{end}") for end in ENDS]
    [Text(f"a.args.{each}") for each in get_args(Side)]
    for column in ("x", "y"):
        Text(f"a.loop.{column}")
    Text(f"a.word.{word}")
    changed = "up"
    changed += word
    Text(f"a.changed.{changed}")
"""
OTHER = """
from contest_core.wording import Text

def show() -> None:
    Text("a.side.title")
    Text("a.side.left")
"""
CATALOGUE = """# A note.
#: gone.py
#, python-brace-format
msgid "a.side.left"
msgstr ""
"Left of "
"{name}"

msgctxt "page"
msgid "a.side.title"
msgstr "Sides"
"""


def forget():
    sources.cache_clear()
    uses.cache_clear()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    package = root / "contest_core"
    (package / "wording" / "en").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "wording" / "__init__.py").write_text("class Text(str): ...")
    for name, text in {"kinds.py": KINDS, "page.py": PAGE, "other.py": OTHER, "wording/en/a.po": CATALOGUE}.items():
        (package / name).write_text(text)
    return root


def made(root):
    return {code for use in uses(root) for code in use.codes}


@pytest.mark.parametrize(
    ("name", "variants"),
    [
        ("light", "stop green"),
        ("rung", "1 2"),
        ("plain", "Plain.ONE"),
        ("both", "left-True left-False right-True right-False"),
        ("maybe", "left right None"),
        ("or", "left right none"),
        ("narrowed", "green"),
        ("local", "up down"),
        ("final", "low high"),
        ("args", "left right"),
        ("loop", "x y"),
    ],
)
def test_a_placeholder_stands_for_each_value_of_its_type(project, name, variants):
    found = {code for code in made(project) if code.startswith(f"a.{name}.")}
    assert found == {f"a.{name}.{variant}" for variant in variants.split()}


def test_a_plain_string_is_listed_by_file_and_line(project):
    assert untyped(project) == ["contest_core/page.py:22: word", "contest_core/page.py:25: changed"]


def absent(codes, root):
    return [code for use, code in missing(codes, root) if not use.untyped]


def test_one_deleted_variant_is_missed(project):
    assert absent(made(project) - {"a.light.stop"}, project) == ["a.light.stop"]


def test_a_new_value_in_another_file_is_missed_in_spite_of_the_cache(project, tmp_path):
    root = shutil.copytree(project, tmp_path / "copy")
    before = made(root)
    kinds = root / "contest_core" / "kinds.py"
    kinds.write_text(KINDS.replace("GREEN = auto()", "GREEN = auto()\n    AMBER = 'wait'"))
    forget()
    assert absent(before, root) == ["a.light.wait", "a.narrowed.wait"]
    kinds.write_text(KINDS.replace("GREEN = auto()", "GREEN = auto()\n    AMBER = 'slow-down'"))
    forget()
    assert absent(before, root) == ["a.light.slow-down", "a.narrowed.slow-down"]


def test_references_name_only_the_files_that_can_make_an_entry_and_change_nothing_else(project):
    path = project / "contest_core" / "wording" / "en" / "a.po"
    assert list(references.stale(project)) == [path]
    references.rewrite(project)
    expected = CATALOGUE.replace("#: gone.py\n", "#: contest_core/other.py\n#: contest_core/page.py\n")
    assert path.read_text() == expected.replace("msgctxt", "#: contest_core/other.py\nmsgctxt")
    assert references.stale(project) == {}
    with path.open("rb") as file:
        assert read_po(file).get("a.side.title", "page").locations == [("contest_core/other.py", None)]
