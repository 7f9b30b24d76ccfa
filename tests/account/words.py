"""Finds a message in running text by its code, so that no reader depends on its wording or its language."""

import re

from contest_core.judging.verdict import Force
from contest_core.wording import Text, worded
from tests.account.lenders import FIELDS, OWN_REASONS, POLICY

#: In the place of a message's value, it matches anything.
ANY = "§"
STATUS_OF = {
    Force.GROUND: "found",
    Force.AGAINST_APPROVAL: "against_approval",
    Force.FOR_APPROVAL: "for_approval",
    Force.IF_PROVEN: "if_proven",
    Force.FALLS: "falls",
}


def squeezed(text):
    """Lines break anywhere, and a PDF may hyphenate them."""
    return re.sub(r"[\s\xad-]", "", str(worded(text))).replace("’", "'").casefold()


def _pattern(message):
    return "(.*?)".join(map(re.escape, squeezed(message).split(ANY)))


def first_of(pieces, messages):
    """The value of the first piece of text that is one of the messages, and nothing more."""
    found = (
        value for piece in pieces for message, value in messages if re.fullmatch(_pattern(message), squeezed(piece))
    )
    return next(found, None)


def find(text, message):
    """What stands for each `ANY`, or None if the text does not hold the message."""
    found = re.search(_pattern(message), squeezed(text))
    return found and found.groups()


def says(text, message):
    return find(text, message) is not None


def which(text, messages):
    """The value of the one message that the text holds; all of them if they differ; and None for none."""
    found = {value for message, value in messages if says(text, message)}
    return frozenset(found) if len(found) > 1 else next(iter(found), None)


def fields_in(text):
    """In the order in which they are first named."""
    names = {name.casefold(): name for name in [*FIELDS, "Burden"]}
    return tuple(dict.fromkeys(names[label] for label in re.findall("|".join(names), squeezed(text))))


def listed_in(text, messages):
    """The fields that stand for `ANY` in one of the messages."""
    return fields_in(" ".join(part for message in messages for part in find(text, message) or ()))


def policy_in(text):
    return tuple(name for name, (_, reason) in POLICY.items() if says(text, reason.rstrip(".")))


def own_reasons_in(text):
    return tuple(reason for reason in OWN_REASONS if says(text, reason.rstrip(".")))


def outcome_in(text):
    """From the sentence that says what was decided."""
    by_score = [
        (Text(f"verdict.{kind}.{outcome}", score=ANY, threshold=ANY), outcome)
        for kind in ("decided", "card")
        for outcome in ("approved", "referred", "refused")
    ]
    otherwise = [
        (Text("verdict.ruled", reasons=[ANY]), "refused"),
        (Text("verdict.mismatch.refused"), "refused"),
        (Text("verdict.mismatch.approved"), "approved"),
        (Text("verdict.refused-by-person"), "refused"),
        (Text("verdict.approved-by-person"), "approved"),
    ]
    return which(text, by_score + otherwise)


def answered_in(text):
    """Upheld or overturned, if the text gives a case's answer."""
    return which(text, [(Text(f"cases.outcome.{end}"), end) for end in ("upheld", "overturned")])
