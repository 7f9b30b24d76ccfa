"""What the way that a column is written shows: amounts of money, dates, or bands in an order."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable

from contest_core.schema.cells import BLANKS, as_text

_AMOUNT = re.compile(r"[-−+(]? ?([^\d\s()+−-]{0,4}) ?[-−(]?(\d(?:[\d.,'’ ]*\d)?)\)? ?([^\d\s()-]{0,5})[)-]?")
_CURRENCY = re.compile(
    r"%|usd|eur|euros?|gbp|chf|jpy|cny|rmb|inr|brl|mxn|cad|aud|nzd|sek|nok|dkk|pln|czk|huf|ron|rub|uah|zar|ngn|kes|idr"
    r"|php|krw|vnd|thb|myr|sgd|hkd|aed|sar|cop|clp|ars|try|kr|zł|kč|ft|lei|rs|rp|rm|dm|fr|tl|ksh|руб|元|円"
)
_MONTHS = (
    "january february march april may june july august september october november december "
    "februar märz mrz mai juni juli oktober dezember janvier février mars avril juin juillet août septembre octobre "
    "novembre décembre enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre "
    "janeiro fevereiro setembro outubro dezembro gennaio maggio giugno luglio ottobre mrt mei"
)
_MONTH = rf"(?:{'|'.join({name[:end] for name in _MONTHS.split() for end in (3, 4, None)})})\.?"
_DATE = re.compile(
    rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|\d{{4}}[-/.]\d\d?[-/.]\d"
    rf"|(?:\d\d?\.?[-/ ]?)?{_MONTH}[-/ ']?(?:\d\d?,? )?\d{{2,4}}"
    rf"|\d{{2,4}}[-/ ]{_MONTH}|(?:19|20)\d\d(?:[-/m](?:0[1-9]|1[0-2])|[- ]?q[1-4])|q[1-4][-/ ]?\d{{4}}"
    r"|(?:0?[1-9]|1[0-2])[-/](?:19|20)\d\d|(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])?)(?:[ t:]\d\d?:\d\d.*)?"
)
_SCALES = [
    "none, very low, low, medium, moderate, average, high, very high",
    "very poor, poor, bad, fair, average, good, very good, excellent",
    "none, little, moderate, quite rich, rich",
    "small, medium, large",
    "a, b, c, d, e, f, g",
    "primary, secondary, high school, college, bachelor, master, phd, doctorate",
    "keine, gering, niedrig, mittel, hoch, sehr hoch",
    "aucun, faible, moyen, élevé",
    "bajo, baixo, basso, medio, médio, alto",
]
_BAND = re.compile(
    r"[<>+≤≥]|^[(\[].*\d.*[)\]]$|^\D*[\d.,]+\s*k?\s*(?:-|–|to|bis|à|a)\s*\D?[\d.,]+[^\d-]*$"
    r"|\d\s*(?:y(?:ea)?r|jahr|jaar|an(?:s|os?|n[io])?\b|año|mo(?:n|is|s?\b)|m[eê]s|maand|week|days?\b|tage?\b)"
)
_BELOW = re.compile(r"[<≤]|under|less|below|up to|unter|bis|weniger|moins|menos|hasta|até|meno")
_ABOVE = re.compile(r"[>+≥]|over|more|above|über|mehr|plus|más|mais|oltre")
_SIZES = {
    r"k\b|tsd": 1e3,
    r"m\b|mio|million": 1e6,
    r"y(?:ea)?r|jahr|an(?:s|n|o|\b)|año|jaar": 365,
    r"mo|mes|mês|maand": 365 / 12,
    r"week|woche|sema": 7,
}


def unit_of(cells: Iterable[object]) -> str:
    """The currency or percent sign that stands before or after the numbers. An unknown one shows by its cents."""
    found = (_AMOUNT.fullmatch(" ".join(cell.split())) for cell in cells if isinstance(cell, str))
    units = Counter(
        unit
        for before, number, after in (match.groups() for match in found if match)
        if (unit := before or after) and unit not in ".,"
        if _CURRENCY.fullmatch(unit.casefold().rstrip("."))
        or (unicodedata.category(unit[-1]) == "Sc" and unit[0] not in "<>")
        or (unit[0].isalpha() and re.search(r"[.,]\d\d$", number))
    )
    return units.most_common(1)[0][0] if units else ""


def are_dates(cells: Iterable[object]) -> bool:
    texts = [text for text in map(as_text, cells) if text not in BLANKS]
    return sum(bool(_DATE.fullmatch(text)) for text in texts) > 0.9 * len(texts)


def _place(band: str) -> tuple[float, int] | None:
    """Where a band starts, so that 6 months come before 1 year, and "under 5" before "5 to 9"."""
    text = re.sub(r"(?<=\d)[.,' ](?=\d{3}(?!\d))", "", band.casefold())
    if interval := re.fullmatch(r"[(\[](-inf|-?\d+(?:\.\d+)?), ?[^,]+[)\]]", band.casefold()):
        return float(interval[1]), 0
    if not (found := re.search(r"(?:^-|(?<=[<>= ])-)?\d+(?:[.,]\d+)?", text)):
        if text in ("none", "keine", "aucun"):
            return (0, -2)
        return None
    word = re.search(r"\d\+?\s*(?!(?:to|bis|or|and|à|a)\b)([^\W\d].*)", text)
    size = next((size for start, size in _SIZES.items() if word and re.match(start, word[1])), 1)
    below = _BELOW.search(text[: found.start()]) or re.search(r"or (?:less|under|fewer)", text)
    start = float(found[0].replace(",", ".")) * size
    if below:
        return start, -1
    if _ABOVE.search(text):
        return start, 1
    return start, 0


def natural_order(codes: Collection[str]) -> list[str] | None:
    """The levels from low to high, if they are words of one scale or bands of numbers."""
    for scale in (text.split(", ") for text in _SCALES):
        if len(codes) > 2 and all(code.casefold() in scale for code in codes):
            return sorted(codes, key=lambda code: scale.index(code.casefold()))
    places = {code: place for code in codes if (place := _place(code))}
    distinct = len(set(places.values())) == len(codes) > 1
    if distinct and any(map(_BAND.search, map(as_text, codes))):
        return sorted(codes, key=places.__getitem__)
    return None
