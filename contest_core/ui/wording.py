"""Messages name a command's options and the keys of `dataset.toml`. A page names its own boxes instead."""

import re

#: The label of the box that stands for each option.
OPTIONS = {
    "--target": "Which column says how the loan ended?",
    "--good": "Which of its values means repaid?",
    "--bad": "Which values mean not repaid?",
    "--keep": "Columns to keep, though they look like ids or leaks",
    "--scores": "Column of your own scores",
    "--holdout": "Past loans that the model never saw (optional)",
    "--protected": "Protected columns",
    "--id": "The application's id",
    "--drop": "Columns to leave out",
    "--decimal": "Decimal mark",
    "--skip-bad-rows": "Skip rows that cannot be read, and list them",
    "--threshold": "It approves a score above",
    "--model-good": "Its class for repayment, if that is not the table's",
    "--dates": "Order of dates",
    "--decision": "Column of your decision",
    "--approved": "Its value for an approval",
}
#: The same for each key of a field.
KEYS = {
    "label": "Its name, as applicants read it",
    "kind": "Kind",
    "use": "Use",
    "change": "By the applicant",
    "protected": "Protected",
    "relevant": "Bears on repayment",
    "may_be_blank": "May be blank",
    "unit": "Unit",
    "minimum": "Lowest possible",
    "maximum": "Highest possible",
}
_NAMES = re.compile(
    r"""(?P<quoted> (?<!\w)'[^']*'(?!\w) | “[^”]*” )   # a person's own text
    | (?<![\w-]) (?P<option> --[a-z]+(?:-[a-z]+)* )
      (?: \ [A-Z]{3,}\b
        | \ (?P<value> [\d.]*\d(?=\ ) | (?!instead)[^\s,;]+? (?:\ or\ [\w-]+)* (?=[.,;](?:\s|$)|$) ) )?
    | `(?P<key>\w+)` | \b(?P<set>\w+)\ =\ (?P<to> true | false | "[^"]*" )
    | (?P<place> ^dataset\.toml:\ (?: fields\ \d+(?:\ (?P<at>\w+))?:\ )? )
    | (?P<file> (?:\bin\ )?dataset\.toml )
    """,
    re.VERBOSE,
)


def for_page(message: str) -> str:
    """An option without a box is said to be the command line's."""

    def worded(found: re.Match[str]) -> str:
        if option := found["option"]:
            if option not in OPTIONS:
                return found[0] if "command line" in message else f"the command line's {found[0]}"
            return _box(OPTIONS[option], found["value"])
        if label := KEYS.get(found["key"] or found["set"]):
            setting = found["to"] and {"true": "ticked", "false": "not ticked"}.get(found["to"], found["to"].strip('"'))
            return _box(label, setting)
        if found["place"]:
            return f"{_box(KEYS[found['at']])}: " if found["at"] in KEYS else found[0] * bool(found["at"])
        if found["file"]:
            return "under Data and model" if found[0].startswith("in") else "the description"
        return found[0]

    text = _NAMES.sub(worded, message)
    return re.sub(r"(^|\. )the (?=box “|description|command line's)", r"\1The ", text)


def _box(label: str, value: str | None = None) -> str:
    return f"the box “{label}”" + (f" ({value})" if value else "")
