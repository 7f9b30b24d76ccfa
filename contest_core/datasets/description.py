"""`dataset.toml`: the one file that describes a data set. People read and edit it."""

import json
import re
import tomllib
from textwrap import shorten
from typing import Annotated, Any, Final, Literal, Self

import pydantic

from contest_core.errors import InputError
from contest_core.schema import Field, Frozen, Worded
from contest_core.schema.fields import Unscored, name_key
from contest_core.schema.frozen import Fault, Translatable, problem, reason
from contest_core.schema.policy import Policy
from contest_core.wording import Text
from contest_core.wording.text import to_data

#: In one key. The memory that tomllib takes grows with the square of their number.
_MOST_DOTS = 20
_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^"\\]|\\[\s\S]?|"(?!""))*+"{0,5}'
    r"|'{3}(?:[^']|'(?!''))*+'{0,5}"
    r'|"(?:[^"\\\n]|\\.)*+"?'
    r"|'[^'\n]*+'?"
    r"|#.*"
)
_ALWAYS_WRITTEN = {"use", "protected", "relevant", "unit"}
#: The keys of a field that have a box on the page.
_BOXES: Final = (
    "label",
    "kind",
    "use",
    "change",
    "protected",
    "relevant",
    "may_be_blank",
    "unit",
    "minimum",
    "maximum",
)
#: A description is dumped only to be stored or read again, so a `Text` in it always keeps its code.
_Message = Annotated[Worded, pydantic.PlainSerializer(to_data)]


class ModelSpec(Frozen):
    """What a model is shown, and the process that it and its rivals come from."""

    summary: _Message = ""
    #: Fields that no model of this process is shown.
    without: tuple[str, ...] = ()
    #: Fields that the model is not shown, but an applicant may offer.
    evidence: tuple[str, ...] = ()
    threshold: float = pydantic.Field(default=0.5, ge=0, le=1)
    #: For a scorecard, the points at which it starts to approve. The threshold follows from it.
    cutoff: float | None = None
    policy: Policy = Policy()
    #: The product that it decides. Without one, it decides all that have no model of their own.
    product: str = pydantic.Field(default="", max_length=100)
    #: The family of the deployed model, where the process has several.
    family: Literal["forest", "boosting", "logistic"] = "forest"
    #: The settings of one decision tree. Without them, the process mixes three model families.
    tree: dict[str, int] | None = None
    #: Encode levels by the alphabetical order of their labels in this code table.
    alphabetical: str | None = None
    #: Whether the model was trained elsewhere.
    imported: bool = False
    #: The fields where such a model can score a blank, though no past application had one.
    blanks: tuple[str, ...] = ()
    #: For such a scorecard, the values of each field that it has no points for. A record with one is refused.
    unscored: dict[str, Unscored] = {}
    #: Whether it was seen to reproduce the lender's own scores.
    checked: bool = False
    #: Where rivals come from: the process, the imported model's own recipe, neither, or scorecards binned anew.
    rivals: Literal["process", "recipe", "stand_ins", "cards", "given"] = "process"
    #: How many rivals are trained, where that is not the usual number.
    rival_count: int | None = pydantic.Field(default=None, ge=1)

    @property
    def stand_ins(self) -> bool:
        """Whether the rivals come from a process that may not be the lender's."""
        return self.rivals == "stand_ins" or (self.rivals == "cards" and self.imported)


class Proposed(Frozen):
    """Something that only the lender can know. Whether it stands is read off the description: see `review`."""

    topic: Literal["left_out", "leak", "protected", "reading", "advice"]
    column: str
    evidence: _Message
    #: Empty for what cannot be reversed without bringing the table again.
    action: _Message = ""
    #: What it sets in the column's field; the first tells whether it stands. Reversed, they are `otherwise` or default.
    settings: dict[str, Any] = {}
    otherwise: dict[str, Any] = {}
    #: Or the starter rule that it adds, or the field that it leaves out.
    rule: dict[str, Any] = {}
    spare: Field | None = None
    #: Whether it reads cells as one blank that the lender's model may tell apart.
    merges: bool = False

    @property
    def question(self) -> tuple[str, str]:
        """It is the same when a later table leads to the same proposal."""
        return self.column, json.dumps(to_data(self.action), sort_keys=True)


class Description(Frozen):
    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    format: Literal[1] = 1
    title: str
    credit: Translatable = ""
    caveat: Translatable = ""
    #: The file of past applications. It never changes.
    rows: str = pydantic.Field(default="rows.csv", pattern=r"^[\w-]+\.csv$")
    target: str
    good: str
    bad: str = "bad"
    identifier: str = ""
    #: The column of the lender's own scores. It is no field.
    scores: str = ""
    #: For a lender's own model: how the table spelled a level that was tidied, or under "" a blank.
    written: dict[str, dict[str, str]] = {}
    #: Columns that are no field.
    left_out: tuple[str, ...] = ()
    table: str = "default"
    #: The fields that sum a person up in a list.
    headline: tuple[str, ...] = ()
    #: The models that come with a built-in data set. The first is the default.
    models: dict[str, ModelSpec] = {}
    rules: tuple[dict[str, Any], ...] = ()
    #: The keys of relations that hold in the rows, and that the lender has ruled to be no more than chance.
    struck: tuple[str, ...] = ()
    fields: tuple[Field, ...] = pydantic.Field(min_length=1)
    proposals: tuple[Proposed, ...] = ()

    @pydantic.model_validator(mode="after")
    def _check(self) -> Self:
        names = [field.name for field in self.fields]
        keys = [name_key(name) for name in (*names, self.target)]
        if twice := [name for name in names if keys.count(name_key(name)) > 1]:
            raise ValueError(Text("fields.name-twice", name=twice[0]))
        if strangers := [name for name in self.headline if name not in names]:
            raise ValueError(Text("fields.headline-unknown", name=strangers[0]))
        return self

    @property
    def structure(self) -> tuple[object, ...]:
        """All that a model's numbers depend on. The rest is wording."""
        fields = [
            (f.name, f.kind, f.codes, f.special_codes, f.kept_codes, f.formula, f.two_valued) for f in self.fields
        ]
        return self.rows, self.target, self.good, fields

    def as_toml(self) -> str:
        import tomlkit

        data: dict[str, Any] = {"format": self.format} | self.model_dump(mode="json", exclude_defaults=True)
        for entry, field in zip(data["fields"], self.fields, strict=True):
            entry |= field.model_dump(include=_ALWAYS_WRITTEN, exclude={"unit"} if field.levels else None)
            if levels := entry.pop("levels", None):
                entry["levels"] = tomlkit.array().multiline(True)
                entry["levels"].extend(levels)
        document = tomlkit.item(data)
        for entry, proposed in zip(document.get("proposals", ()), self.proposals, strict=True):
            for key in entry.keys() & {"evidence", "action"}:
                entry[key] = _commented(getattr(proposed, key))
        return Text("tables.description-guide") + tomlkit.dumps(document)


def _commented(message: str) -> Any:
    """Its code and values on one line, with its words beside them for whoever reads the file."""
    import tomlkit

    inline = tomlkit.array()
    inline.append(to_data(message))
    return inline[0].comment("".join(sign if sign.isprintable() else " " for sign in message))


def read_toml(content: bytes, name: str) -> dict[str, Any]:
    try:
        text = content.decode("utf-8-sig")
        bare = _STRING_OR_COMMENT.sub("", text)
        if any(piece.count(".") > _MOST_DOTS for piece in re.split(r"[=,\n]", bare)):
            raise InputError(Text("tables.deep-key", name=name, most=_MOST_DOTS))
        return tomllib.loads(text)
    except InputError:
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(Text("tables.not-toml", name=name, reason=shorten(str(error), 200))) from None


def parse_description(data: dict[str, Any]) -> Description:
    try:
        return Description.model_validate(data)
    except pydantic.ValidationError as error:
        raise InputError(*map(_problem, error.errors())) from None


def _problem(fault: Fault) -> str:
    """A page shows one field at a time, and names its box."""
    in_file = problem(fault, "dataset.toml")
    match fault["loc"]:
        case ("fields", _, key) if key in _BOXES:
            boxes = {name: Text(f"describing.box.{name}") for name in _BOXES}
            return Text("tables.fault-in-box", in_file=in_file, box=boxes[key], fault=reason(fault))
        case () | ("fields", _):
            return Text("tables.fault-in-description", in_file=in_file, fault=reason(fault))
    return in_file
