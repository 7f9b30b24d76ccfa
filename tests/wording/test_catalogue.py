"""The code and the catalogues agree, and no sentence is written anywhere else."""

import ast
import re
from functools import cache
from pathlib import Path
from string import Formatter

import pytest

from contest_core.wording.catalogue import FOLDER, entries

ROOT = Path(__file__).parents[2]
AREAS = sorted(path.stem for path in FOLDER.glob("*.po"))
PINNED = ROOT / "tests" / "stored" / "codes.txt"
#: What cases, drafts, descriptions, model versions and the lab's runs can hold.
STORABLE = re.compile(
    r"(grounds|letter|cases|lab)\.|verdict\.(?!right|basis|next|score-just)|common\.sentences|desk\.seed|fairness\.candidate-summary"
    r"|rules\.(continuity|direction|reason|and|reaches|numbered)|fields\.(relation|quoted|blank|unknown)|inquiry\.example"
    r"|tables\.(action|advice|protected|reading|id|useless|outcome)|versions\.(trained|imported)|evidence\."
)


@cache
def sources():
    paths = [ROOT / "app.py", *ROOT.glob("contest_core/**/*.py"), *ROOT.glob("pages/**/*.py")]
    texts = {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in paths}
    return {
        name: ast.parse(text)
        for name, text in texts.items()
        if re.search(r"contest_core.wording\S* import .*\bText\b", text) or name.endswith("wording/text.py")
    }


@cache
def calls():
    """Each `Text(...)`: where it is, a pattern for its code, and the names of its values, unless they are unpacked."""
    found = []
    for name, tree in sources().items():
        for call in ast.walk(tree):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Text":
                if name.endswith("wording/text.py") and isinstance(call.args[0], ast.Name):  # it reads a stored code
                    continue
                given = {keyword.arg for keyword in call.keywords}
                found += [
                    (f"{name}:{call.lineno}", p, None if None in given else given) for p in patterns(call.args[0])
                ]
    return found


def patterns(code):
    if isinstance(code, ast.IfExp):
        return patterns(code.body) + patterns(code.orelse)
    if isinstance(code, ast.JoinedStr):
        return ["".join(re.escape(p.value) if isinstance(p, ast.Constant) else r"[\w-]+" for p in code.values)]
    assert isinstance(code, ast.Constant), f"line {code.lineno}: a code is written out where it is used"
    return [re.escape(code.value)]


def forms(area):
    for entry in entries(area):
        if entry.id:
            code, strings = (entry.id[0], entry.string) if entry.pluralizable else (entry.id, [entry.string])
            names = {name for string in strings for _, name, _, _ in Formatter().parse(string) if name}
            yield code, entry.context, strings, names | ({"n"} if entry.pluralizable else set())


def test_each_code_has_an_entry():
    codes = "\n".join(code for area in AREAS for code, *_ in forms(area))
    assert [(place, code) for place, code, _ in calls() if not re.search(f"^{code}$", codes, re.M)] == []


@pytest.mark.parametrize("area", AREAS)
def test_each_entry_is_used_and_given_its_values(area):
    own = [(place, re.compile(code), given) for place, code, given in calls() if code.startswith(rf"{area}\.")]
    faults = []
    for code, _, _, needed in forms(area):
        uses = [(place, given) for place, pattern, given in own if pattern.fullmatch(code)]
        faults += [(code, place, needed - given) for place, given in uses if given is not None and needed - given]
        faults += [] if uses else [(code, "is not used")]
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
    pinned, now = {code: set(names) for code, *names in map(str.split, PINNED.read_text().splitlines())}, storable()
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
