"""What a column's name suggests. Each hint is only a proposal, which the lender reviews."""

import re


def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)).lower()


def _has(pattern: str, name: str) -> bool:
    """Whether a word of the name starts like this."""
    return bool(re.search(rf"\b(?:{pattern})", _words(name)))


def label(name: str) -> str:
    spaced = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.](?!\d)|_", " ", name).split())
    return spaced.capitalize() or name


def is_identifier(name: str) -> bool:
    return _has(r"(?:customer|client|applicant|loan|member)?id\b|uuid|index$|row$|ref(?:erence)?\b|no$|nr$", name)


def is_age(name: str) -> bool:
    return _has(r"age\b", name) and not _has("account|credit|loan|line|file|history|car|vehicle|property|trade", name)


def is_protected(name: str) -> bool:
    marks = r"sex|gender|race\b|ethnic|religio|marital|marri|national|foreign|citizen|disab|pregnan|personal status"
    return is_age(name) or _has(marks, name)


def is_coded(name: str) -> bool:
    """Whether a few whole numbers under this name are codes, and no amounts."""
    codes = r"educat|type|code|categor|region|purpose|job$|occupation|branch|channel|product|housing|reason|state$"
    return _has(codes, name) or (is_protected(name) and not is_age(name))


def is_irrelevant(name: str) -> bool:
    return _has(r"(?:tele)?phone|mail|browser|device|weekday|zip|post(?:al|code)", name)


def change(name: str) -> str | None:
    """How a person could change this number before applying again."""
    if _has(r"id\b|past|prev|hist|length|age\b", name):
        return None
    if _has("debt|dti|utili[sz]|balance$|outstanding|bill", name):
        return "down"
    if _has(r"income|salary|saving|deposit|down payment|pay amt", name):
        return "up"
    return "any" if _has(r"loan$|(?:loan|credit) (?:am|size)|amount$|duration|term$|tenor|limit", name) else None


def direction(name: str) -> int:
    """Whether more of it should help (1) or hurt (-1), as far as common sense goes."""
    if _has(r"since|last\b", name):
        return 0
    if _has(r"delinq|derog|debt|dti|late\b|overdue|past due|arrear|bankrupt|n?inq|utili[sz]|missed", name):
        return -1
    return 1 if _has(r"income|salary|saving|score|fico|pay amt", name) else 0
