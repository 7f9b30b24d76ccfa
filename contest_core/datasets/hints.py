"""What a column's name or levels suggest, in the commonest languages of lenders' tables. Each is only a proposal."""

import re
import unicodedata
from collections.abc import Collection
from typing import Literal

# A pattern matches the start of a word. One that begins with \w* also matches inside a compound.
_ID = (
    r"(?:cust(?:omer)?|client|applica(?:nt|tion)|app|loan|member|user|account|contract|kunden|case)?id\b|[ug]uid"
    r"|identif|(?:kunden|konto|vertrags|antrags|kredit|klant)(?:nummer|nr)|(?:ssn|cpf|dni|nif|iban|pesel)\b|unnamed"
)
_NUMBERED = (
    r"(?:index|row|key|ref(?:erence)?|no|nr|num(?:ber|ero|mer)?)$"
    r"|(?:n|no|nr|num|numero|cod|code|codigo|codice)(?: d[eio])? (?:client|contra[ct]|dossier|cuenta|conta|compte)"
)
_QUANTITY = r"days?\b|months?\b|years?\b|cnt|count\b|am(?:oun|n)?t\b|flag|has\b"
_AGE = (
    r"age\b|(?:applicant|customer|client|borrower)age\b|(?:lebens|kunden)?alter\b|edad\b|idade\b|eta\b|leeftijd|wiek\b"
    r"|alder\b|birth(?!place)|dob\b|yob\b|born\b|geburt|geboorte|naissance|nacimiento|nasc|возраст|\w*年龄"
)
_NOT_AGE = (
    r"account|credit(?! applicant)|loan|line|file|history|car\b|vehic|property|trade|cl\b|business|company|firm"
    r"|building|house|konto|fahrzeug|compte|cuenta|country|place|city|lieu|pays|pais|lugar|geburts(?:ort|land)"
)
_PROTECTED = (
    r"sex|gender|(?:fe)?male\b|race\b|ethni|religi|marital|marri|na[tcz]ional"
    r"|foreign(?:er|$| work| born| nat)|citizen|disab|pregnan|veteran"
    r"|(?:personal|family|civil) status|birth|geburt|naissance|nacimiento|geschlecht|familienstand|staatsang|konfession"
    r"|\w*behinder|herkunft|e(?:tat|stado) civil|stato civile|situation (?:de )?famil|matrimon|handicap|gen(?:ero|re)\b"
    r"|sesso|raza\b|raca\b|etnia|discapac|geslacht|burgerlijke|płec|stan cywilny|пол\b|семейное|\w*(?:性别|婚姻)"
)
_PROTECTED_LEVELS = (
    r"(?:fe)?male|(?:wo)?man|mannlich|weiblich|homme|femme|hombre|mujer|masculino?|fem[ei]nino?|vrouw",
    r"married|single|divorced|widow\w*|ledig|verheiratet|geschieden|marie\w?|celibataire|casad[oa]|soltei?r[oa]",
    r"christian|catholic|protestant|muslim|jewish|hindu|buddhist|katholisch|evangelisch",
    r"(?:black|african american)\b.*|asian|hispanic\b.*|latino|caucasian",
)
_AFTERWARDS = (
    r"recover|recuper|recouvr|charged? ?off|writ(?:e|ten) ?off|(?:total|last) (?:pymnt|rec\b)|out prncp|settlement"
    r"|collection (?:fee|cost)|loss\b|lgd\b|\w*abschreib|\w*verwertung|inkasso|castig"
    r"|(?:pa?ym(?:e?nt)?s?|pmts?|repayments?|instal\w+|principal|interest|fees?|am(?:oun|n)?t|total|cash)"
    r" (?:received|rec(?:e?iv|v)?d|rec$|collected|repaid|paid|made)"
    r"|(?:received|collected|repaid|paid) (?:to date|so far|back|off|am(?:oun|n)?t|principal|interest|payments?|total)"
    r"|total (?:re)?payments?$|(?:last|next|final) (?:pa?ym(?:e?nt)|pmt)|next pymnt|last (?:fico|credit pull)"
    r"|(?:outstanding|remaining|unpaid) principal|principal (?:outstanding|remaining)|hardship|forbearance|restructur"
    r"|(?:days|months|time) (?:to|until|before) default|default (?:date|am(?:oun|n)?t|month)|(?:at|after|since) default"
    r"|ead\b|repossess|foreclos|(?:sent to|in) collection|getilgt|zuruckgezahlt|\w*zahlungseingang|rembourse\b"
    r"|(?:total|monto|importe|valor|capital) (?:pagado|pago\b|cobrado)|pagos recibidos"
)
#: A number under such a name says which kind, and not how much.
_TYPE = (
    r"type|typ\b|tipo\b|kind\b|cat(?:eg\w*)?$|code$|cd$|source$|src$|segment$|class$|method$|mode$|purpose"
    r"|\w{4,}(?:type|typ|code|s?quelle)\b|\w*(?:s|kredit|schulden)art\b|art\b"
)
_EARLIER = r"id\b|past|prev|prior|hist|length|age\b|since|last\b|within"
_INCOME = (
    r"income|inc\b|salar|wage|earning|saving|\w*einkommen|\w*gehalt|\w*lohn|erspar|sparguthaben|revenu|salaire|epargne"
    r"|ingreso|sueldo|ahorro|renda|rendimento|poupanca|reddito|stipendio|risparmi|inkomen|dochod|доход|\w*收入"
)
_DEBT = r"debt|dti|util(?:i[sz]|\b)|\w*schuld|dette|endett|deuda|endeud|divida|debit[oi]\b|auslastung"
_TURNED = rf"to debt|free\b|flag|{_TYPE}"
_BURDEN = r"(?:to|percent|pct|of) income"
_ARREARS = (
    r"delinq|derog|late\b|overdue|past due|arrear|bankrupt|n?inq|missed|pub rec|\w*verzug|mahnung|retard|impaye|atraso"
)
_ASKED = (
    r"^(?:loan|amount|betrag|montant|monto|importe|importo|kredit|darlehen|principal)$"
    r"|(?:loan|credit|funded|requested|financed) ?(?:am(?:oun|n)?t|size|sum|value)"
    r"|am(?:oun|n)?t (?:of )?(?:loan|credit$|req|financ|borrow|appl)|(?:kredit|darlehens?) ?(?:betrag|summe|hohe)"
    r"|(?:montant|monto|importe|importo|valor)(?: d\w{1,2})? (?:pret|credit|prest|empr|solicit|demand|financ|richiest)"
    r"|leenbedrag|kwota kredytu|сумма кредита|贷款金额"
)
_TERM = r"duration|term\b|tenor|\w*laufzeit|duree|plazo|prazo|durata|looptijd"
_ELAPSED = (
    r"since|age\b|oldest|in file|on books?\b|at (?:job|address|bank)|employ|residen|histor|as customer|with bank"
    r"|seit\b|depuis|anciennete|antiguedad"
)


def _words(name: str) -> str:
    bare = "".join(sign for sign in unicodedata.normalize("NFKD", name) if unicodedata.category(sign) != "Mn")
    return " ".join(
        re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", bare))
    ).lower()


def _has(pattern: str, name: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})", _words(name)))


def label(name: str) -> str:
    spaced = " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_.](?!\d)|_", " ", name).split())
    return spaced.capitalize() or name


def is_identifier(name: str) -> bool:
    return _has(_ID, name) and not _has(_QUANTITY, name)


def is_numbered(name: str) -> bool:
    """Whether it is an id, if most of its values differ."""
    return _has(_NUMBERED, name)


def is_age(name: str) -> bool:
    return _has(_AGE, name) and not _has(_NOT_AGE, name)


def is_protected(name: str) -> bool:
    return is_age(name) or _has(_PROTECTED, name)


def are_protected(levels: Collection[str]) -> bool:
    """Whether the levels tell a person's sex, marriage, faith or race, whatever their column is called."""
    words = {_words(level) for level in levels if not re.search(r"\d", level)}
    found = [sum(bool(re.fullmatch(kind, word)) for word in words) for kind in _PROTECTED_LEVELS]
    initials = len(words & {"m", "f", "w"}) if "m" in words else 0
    return max(initials, *found) >= max(2, 0.4 * len(levels))


def is_a_type(name: str) -> bool:
    return _has(_TYPE, name) and not _has(rf"{_QUANTITY}|n\b|num", name)


def is_coded(name: str) -> bool:
    """Whether a few whole numbers under this name are codes, and no amounts."""
    codes = r"educat|type|code|categor|region|purpose|job$|occupation|branch|channel|product|housing|reason|state$"
    if is_a_type(name):
        return True
    return _has(rf"{codes}|flag|(?:is|has)\b", name) or is_identifier(name) or (is_protected(name) and not is_age(name))


def is_count(name: str) -> bool:
    return _has(rf"{_ARREARS}|n\b|num|cnt|count\b|anzahl|nombre|nb\b", name)


def is_irrelevant(name: str) -> bool:
    return _has(r"(?:tele)?phone|telefon|e?mail|browser|device|weekday|zip|post(?:al|code|leitzahl)|plz\b", name)


def is_afterwards(name: str) -> bool:
    """Whether it sounds like something that is recorded once the loan runs."""
    return _has(_AFTERWARDS, name) and not _has(r"past|prev|prior|hist|within|other|existing|bureau", name)


def is_running(status: str) -> bool:
    """Whether a loan with this status has not ended yet."""
    running = (
        r"current|running|open|active|ongoing|live|pending|issued|outstanding|performing|in (?:grace|progress|repay)"
    )
    elsewhere = (
        r"laufend|offen|aktiv|en c(?:ours|urso)|vigente|a[ct]+iv[oa]|em (?:dia|aberto|andamento)|in corso|lopend"
    )
    return _has(rf"^(?:{running}|late\b|{elsewhere})", status)


def is_amount_asked(name: str) -> bool:
    return _has(_ASKED, name) and not _has(rf"{_EARLIER}|{_TERM}|existing|other|bureau", name)


def change(name: str) -> Literal["up", "down", "any"] | None:
    """How a person could change this before applying again."""
    if _has(f"{_EARLIER}|{_TURNED}", name):
        return None
    if is_amount_asked(name) or _has(rf"{_DEBT}|{_BURDEN}|(?:revol|card|loan|credit) bal|outstanding|bill|limit", name):
        return "down"
    if _has(rf"{_INCOME}|deposit|down payment|pay amt|eigenkapital|anzahlung|apport", name):
        return "up"
    if _has(_TERM, name) and not _has(r"employ|emploi|job|residen|address|call", name):
        return "any"
    return None


def is_loan_term(name: str) -> bool:
    """Whether it is the amount or the length of the loan that was asked for."""
    return is_amount_asked(name) or change(name) == "any"


def per_year(name: str) -> int:
    """How much a year adds to it, if it sounds like a time that has passed. Without a unit in its name, 0."""
    if _has(r"clage\b", name):
        return 12
    if _has(r"yoj\b", name) or (_has(r"age\b", name) and is_age(name)):
        return 1
    if not _has(_ELAPSED, name) or _has(r"num|cnt|count\b|max|remain|left\b|until|past due|late payments", name):
        return 0
    units = {12: r"m\b|mos?\b|mths?\b|months?\b|monate|mois\b|meses", 1: r"years?\b|yrs?\b|jahre|anos", 365: r"days?\b"}
    return next((rate for rate, pattern in units.items() if _has(pattern, name)), 0)


def is_worked_out(name: str) -> bool:
    """Whether it sounds like a ratio, a total or a remainder."""
    ratio = r"(?:ratio|to|per|pct|share|dti|ltv)\b|percent|util|quote|taux"
    return _has(rf"{ratio}|(?:total|sum|net|left|free)\b|dispos|equity|surplus|avail|gesamt|netto", name)


def direction(name: str) -> int:
    """Whether more of it should help (1) or hurt (-1), as far as common sense goes."""
    if _has(rf"since|last\b|{_TURNED}", name):
        return 0
    if is_amount_asked(name) or _has(f"{_ARREARS}|{_DEBT}|{_BURDEN}", name):
        return -1
    if _has(rf"{_INCOME}|score|fico|pay amt", name):
        return 1
    return 0


Source = Literal["bank", "home", "identity", "income", "job", "other", "report", "request"]


def source(name: str) -> Source:
    """Where such a figure comes from, and so what would prove it."""
    sources: dict[Source, str] = {
        "income": rf"{_INCOME}|(?!util|auslastung)(?:{_DEBT})|{_BURDEN}|instal\w+ share",
        "report": (
            rf"{_ARREARS}|util|auslastung|credit hist|inquir|enquir|ninq|clage|clno|bureau|score|loans at|payment plans"
        ),
        "job": r"job|employ|yoj|occupation|beruf",
        "request": rf"{_TERM}|{_ASKED}|purpose|reason|guarantor",
        "bank": r"account|saving|balance|bal\b|bill|pay\b|mort",
        "home": r"property|value|hous|residen|address|home",
        "identity": r"age\b|birth|marital|marriage|sex\b|dependa",
    }
    return next((kind for kind, pattern in sources.items() if _has(pattern, name)), "other")
