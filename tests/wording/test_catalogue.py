"""The code and the catalogues agree, and no sentence is written anywhere else."""

import ast
import re
from string import Formatter

import pytest

from contest_core.wording.catalogue import FOLDER, entries
from tests.wording import references
from tests.wording.uses import ROOT, makers, missing, sources, untyped

AREAS = sorted(path.stem for path in FOLDER.glob("*.po"))
PINNED = ROOT / "tests" / "stored" / "codes.txt"
#: What cases, drafts, descriptions, model versions and the lab's runs can hold.
STORABLE = re.compile(
    r"(grounds|letter|cases|lab)\.|verdict\.(?!right|basis|next|score-just)|common\.sentences|desk\.seed|fairness\.candidate-summary"
    r"|rules\.(continuity|direction|reason|and|reaches|numbered)|fields\.(relation|quoted|blank|unknown)|inquiry\.example"
    r"|tables\.(action|advice|protected|reading|id|useless|outcome)|versions\.(trained|imported)|evidence\."
)
#: Codes that the types of a `Text(f"...")` allow, and the code around it rules out.
CANNOT_OCCUR = {
    # A seat in a class is an applicant's or an officer's.
    *(f"classroom.playing.{role}" for role in ("admin", "auditor", "teacher", "unenrolled", "visitor")),
    *(f"classroom.playing.key-{scope}" for scope in ("cases", "decisions", "read")),
    "fields.number.None",  # said only of a number with a fault
    "grounds.own-record.referred",  # a referral breaks no rule
    "letter.answer.claimed",  # a letter waits until each claim is accepted or rejected
    "verdict.search.found",  # said only where nothing was found
    "versions.trained.given",  # that family is refused before training
}


def forms(area):
    for entry in entries(area):
        if entry.id:
            code, strings = (entry.id[0], entry.string) if entry.pluralizable else (entry.id, [entry.string])
            names = {name for string in strings for _, name, _, _ in Formatter().parse(string) if name}
            yield code, entry.context, strings, names | ({"n"} if entry.pluralizable else set())


def codes():
    return {code for area in AREAS for code, *_ in forms(area)}


def test_each_code_has_an_entry():
    assert [(use.place, code) for use, code in missing(codes()) if not use.has_variants] == []


def test_each_variant_of_a_computed_code_has_an_entry():
    faults = [f"{use.place}: {code}" for use, code in missing(codes() | CANNOT_OCCUR)]
    assert not faults, "\n".join(["Write these entries, or list in CANNOT_OCCUR what the code rules out:", *faults])


def test_what_cannot_occur_is_allowed_by_a_type_and_has_no_entry():
    needless = CANNOT_OCCUR - {code for _, code in missing(codes())}
    assert needless == set(), "Take these out of CANNOT_OCCUR."


def test_each_placeholder_of_a_code_has_a_type_that_lists_its_values():
    faults = untyped()
    assert not faults, "\n".join(["Make each of these a Literal, a StrEnum or an item of a Final tuple:", *faults])


def test_each_entry_names_the_files_that_use_it():
    stale = [path.name for path in references.stale()]
    assert stale == [], "Bring the references up to date: python -m tests.wording.references"


@pytest.mark.parametrize("area", AREAS)
def test_each_entry_is_used_and_given_its_values(area):
    used = makers(code for code, *_ in forms(area))
    faults = []
    for code, _, _, needed in forms(area):
        if not used[code]:
            faults.append((code, "is not used"))
        for use in used[code]:
            if use.given is not None and needed - use.given:
                faults.append((code, use.place, needed - use.given))
    assert faults == []


@pytest.mark.parametrize("area", sorted({*AREAS} - {"commands"}))
def test_a_page_names_its_own_boxes_and_no_option_of_a_command(area):
    labels = {strings[0] for other in AREAS for _, _, strings, _ in forms(other)}
    shown = {code: strings for code, _, strings, _ in sorted(forms(area), key=lambda form: bool(form[1]))}
    texts = [text for strings in shown.values() for text in strings]
    assert [text for text in texts if re.search(r"(?<![\w-])--[a-z]", text) and "command" not in text] == []
    assert [box for text in texts for box in re.findall("box “([^”{]+)”", text) if box not in labels] == []


def storable():
    return {code: needed for area in AREAS for code, _, _, needed in forms(area) if STORABLE.match(code)}


def test_a_code_that_can_be_stored_is_never_removed_and_asks_for_no_new_value():
    pinned = {code: set(names) for code, *names in map(str.split, PINNED.read_text().splitlines())}
    now = storable()
    assert [code for code, names in pinned.items() if code not in now or now[code] - names] == []
    assert now.keys() == pinned.keys(), "Pin the new codes: python -m tests.wording.test_catalogue"


def test_no_text_is_made_on_import():
    """It would be worded once, for all readers."""
    late = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)

    def early(node):
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Text":
            yield node.lineno
        children = node.args.defaults if isinstance(node, late) else ast.iter_child_nodes(node)
        for child in children:
            yield from early(child)

    modules = {name: tree for name, tree in sources().items() if name.startswith("contest_core/")}
    assert [f"{name}:{line}" for name, tree in modules.items() for line in early(tree)] == []


if __name__ == "__main__":
    lines = {code: " ".join([code, *sorted(names)]) for code, names in storable().items()}
    lines |= {line.split()[0]: line for line in PINNED.read_text().splitlines()}
    PINNED.write_text("".join(f"{line}\n" for line in sorted(lines.values())))
