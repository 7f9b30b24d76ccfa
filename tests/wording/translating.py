"""What a language must hold. `python -m tests.wording.translating CODE` starts its file, or brings it up to date."""

import re
import sys

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from contest_core.datasets import built_in
from contest_core.wording import catalogue, languages

#: All that an applicant can read, and an officer's page of one case.
TRANSLATED = re.compile(
    r"(advice|cases|charts|claims|common|dashboard|elsewhere|explainers|explanations|fields|grounds|inquiry|intuitions"
    r"|journey|letter|mail|mycase|papers|report|review|rules|shell|verdict)\."
    r"|notice\.(?!staff|gaps|heading|waiting|what|mak|download|printed|not-refused|reasons-unknown)"
    r"|desk\.(code-|enter-code|too-many|bad-email|role|only-for)|audit\.share|validation\.line|models\.(family|setting-range)"
    r"|imports\.particular|store\.database\.unreachable|classroom\.(join-a-class|teach)$"
)
#: The log's words for the steps of a case.
ACTIONS = (
    "filed, assigned, unassigned, proof requested, claims answered, claims added, answered, message sent, extended, "
    "upheld, overturned, appealed, withdrawn, erasure requested, erasure taken back, hold placed, hold lifted, "
    "downloaded, address given, address confirmed, address removed, letter posted"
)


def wanted():
    """By context and id, the English forms."""
    found = {}
    for path in sorted(catalogue.FOLDER.glob("*.po")):
        found |= {key: forms for key, forms in languages.read(path).items() if TRANSLATED.match(key[1])}
    about = built_in().about
    labels = [about.credit, about.caveat, "higher", "lower", *ACTIONS.split(", ")]
    labels += [spec.summary for spec in about.models.values()]
    for field in about.fields:
        labels += [field.label, field.unit, field.note, field.more, field.less]
        labels += [name for level in field.levels for name in (level.label, *level.named.values())]
    return found | {("label", str(label)): (str(label),) for label in labels if re.search("[a-z]", label)}


def source(forms):
    """Kept above each entry, so that a change in the English shows."""
    return " ".join(" | ".join(forms).split())


def entries(language):
    """By context and id, the forms and the English that they were made from."""
    if not (path := languages.FOLDER / f"{language}.po").exists():
        return {}
    with path.open("rb") as file:
        sources = {(e.context, e.id[0] if e.pluralizable else e.id): " ".join(e.auto_comments) for e in read_po(file)}
    return {key: (forms, sources[key]) for key, forms in languages.read(path).items()}


def squeezed(text):
    return "".join(text.split())


def write(path, translations):
    """An entry without a translation is left empty."""
    written = Catalog()
    for (context, name), english in wanted().items():
        forms = translations.get((context, name), ("",) * len(english))
        notes = [source(english)] * (context != "label")
        plural = len(english) > 1
        written.add(
            (name, name) if plural else name, forms if plural else forms[0], context=context, auto_comments=notes
        )
    for entry in written:
        entry.flags.clear()
    with path.open("wb") as file:
        write_po(file, written, width=120, omit_header=True)


def current(language):
    english = wanted()
    return {
        key: forms
        for key, (forms, made_from) in entries(language).items()
        if key in english and (key[0] == "label" or squeezed(made_from) == squeezed(source(english[key])))
    }


if __name__ == "__main__":
    write(languages.FOLDER / f"{sys.argv[1]}.po", current(sys.argv[1]))
