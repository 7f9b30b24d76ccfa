"""`python -m tests.wording.references` writes above each English entry the files that use it.

A reference is a path alone. A line number would go stale with each edit, and Babel drops a function's name.
"""

import re

from tests.wording.uses import ROOT, makers

#: Flags come after the references, and every other comment before them.
ENTRY = re.compile(r'^(?:#[,|].*\n)*(?:msgctxt .*\n)?msgid (?P<quoted>".*"\n(?:".*"\n)*)', re.M)
REFERENCE = re.compile(r"^#:.*\n", re.M)


def referenced(text, root):
    """The text of a catalogue, with its references written anew."""
    text = REFERENCE.sub("", text)
    used = makers(map(_code, ENTRY.finditer(text)), root)

    def with_references(entry):
        paths = sorted({use.path for use in used[_code(entry)]})
        return "".join(f"#: {path}\n" for path in paths) + entry[0]

    return ENTRY.sub(with_references, text)


def _code(entry):
    return re.sub(r'["\n]', "", entry["quoted"])


def stale(root=ROOT):
    """Each catalogue whose references are out of date, with the text that it should have."""
    found = {}
    for path in sorted(root.glob("contest_core/wording/en/*.po")):
        text = path.read_text("utf-8")
        if (fresh := referenced(text, root)) != text:
            found[path] = fresh
    return found


def rewrite(root=ROOT):
    for path, text in stale(root).items():
        path.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    rewrite()
