"""`dataset.toml`: the one file that describes a data set. People read and edit it."""

import tomllib
from typing import Any, Literal, Self

import pydantic

from contest_core.errors import InputError
from contest_core.schema import Field, Frozen, parse_as
from contest_core.schema.fields import name_key

_GUIDE = """\
# Contest reads this file again whenever it changes. Labels, units, marks and rules apply at once.
# A change of kind, levels, unknown_code or use applies from the next model on: contest models train
#
# For each field:
#   kind          "number", "ordered" or "unordered". Levels are listed lowest first, or else taken from the rows.
#   use           "model"; "evidence", which the model is not shown and an applicant may offer; or "record" only.
#   protected     true for sex, age and the like.
#   relevant      false if it has no bearing on repayment, and only goes along with it.
#   change        "up", "down" or "any", if a person can change it. Only such fields appear in advice.
#   unknown_code  a number that stands for "unknown". Any further ones are other_codes.
#   inferred      the limits that were only seen to hold so far, and refuse no record. Take one out to enforce it:
#                 "bounds" (minimum and maximum), "decimals" (whole numbers), "filled" (never blank).
#
# The proposals at the end say why Contest chose as it did. The page Data and model shows them, and can reverse each.

"""
_ALWAYS_WRITTEN = {"use", "protected", "relevant", "unit"}


class ModelSpec(Frozen):
    """What a model is shown, and the process that it and its rivals come from."""

    summary: str = ""
    #: Fields that no model of this process is shown.
    without: tuple[str, ...] = ()
    #: Fields that the model is not shown, but an applicant may offer.
    evidence: tuple[str, ...] = ()
    threshold: float = pydantic.Field(default=0.5, ge=0, le=1)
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
    #: Whether it was seen to reproduce the lender's own scores.
    checked: bool = False
    #: Where rivals come from: the process, the imported model's own recipe, or neither.
    rivals: Literal["process", "recipe", "stand_ins"] = "process"


class Proposed(Frozen):
    """Something that only the lender can know. Whether it stands is read off the description: see `review`."""

    topic: Literal["left_out", "leak", "protected", "reading", "advice"]
    column: str
    evidence: str
    #: Empty for what cannot be reversed without bringing the table again.
    action: str = ""
    #: What it sets in the column's field; the first tells whether it stands. Reversed, they are `otherwise` or default.
    settings: dict[str, Any] = {}
    otherwise: dict[str, Any] = {}
    #: Or the starter rule that it adds, or the field that it leaves out.
    rule: dict[str, Any] = {}
    spare: Field | None = None
    #: Whether it reads cells as one blank that the lender's model may tell apart.
    merges: bool = False


class Description(Frozen):
    model_config = pydantic.ConfigDict(coerce_numbers_to_str=True)

    format: Literal[1] = 1
    title: str
    credit: str = ""
    caveat: str = ""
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
    fields: tuple[Field, ...] = pydantic.Field(min_length=1)
    proposals: tuple[Proposed, ...] = ()

    @pydantic.model_validator(mode="after")
    def _check(self) -> Self:
        names = [field.name for field in self.fields]
        keys = [name_key(name) for name in (*names, self.target)]
        if twice := [name for name in names if keys.count(name_key(name)) > 1]:
            raise ValueError(f"{twice[0]}: the name is used twice")
        if strangers := [name for name in self.headline if name not in names]:
            raise ValueError(f"headline: {strangers[0]!r} is no field")
        return self

    @property
    def structure(self) -> tuple[object, ...]:
        """All that a model's numbers depend on. The rest is wording."""
        return self.rows, self.target, self.good, [(f.name, f.kind, f.codes, f.special_codes) for f in self.fields]

    def as_toml(self) -> str:
        import tomlkit

        data: dict[str, Any] = {"format": self.format} | self.model_dump(mode="json", exclude_defaults=True)
        for entry, field in zip(data["fields"], self.fields, strict=True):
            entry |= field.model_dump(include=_ALWAYS_WRITTEN - ({"unit"} if field.levels else set()))
            if levels := entry.pop("levels", None):
                entry["levels"] = tomlkit.array().multiline(True)
                entry["levels"].extend(levels)
        return _GUIDE + tomlkit.dumps(data)


def read_toml(content: bytes, name: str) -> dict[str, Any]:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{name} is not valid TOML in UTF-8: {error}") from None


def parse_description(data: dict[str, Any]) -> Description:
    return parse_as(Description, data, "dataset.toml")
