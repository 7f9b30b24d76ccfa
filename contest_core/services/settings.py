"""The lender's choices, from `settings.toml` in the workspace. Every one has a default."""

import tomllib
from pathlib import Path

from contest_core.datasets.files import read_bytes
from contest_core.errors import InputError
from contest_core.explainers.sampling import Neighbourhood
from contest_core.rules import ReasonRule
from contest_core.schema import Frozen, Schema, parse_as
from contest_core.verdict.grounds import DissentLevels


class Settings(Frozen):
    dissent: DissentLevels = DissentLevels()
    neighbourhood: Neighbourhood = Neighbourhood()
    #: Reason rules that the lender has adopted as its own policy.
    adopted_rules: tuple[ReasonRule, ...] = ()


def load_settings(path: Path, schema: Schema) -> Settings:
    if not path.exists():
        return Settings()
    try:
        data = tomllib.loads(read_bytes(path).decode("utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path.name} is not valid TOML in UTF-8: {error}") from None
    settings = parse_as(Settings, data, path.name)
    return settings.model_copy(update={"adopted_rules": tuple(rule.checked(schema) for rule in settings.adopted_rules)})
