"""What judging needs of a deployed model. A workspace's `Deployment` supplies it from its files."""

from collections.abc import Callable, Mapping
from typing import Protocol

from contest_core.advice.typicality import Repayers
from contest_core.datasets import Dataset, ModelSpec
from contest_core.judging.evidence.other_models import OtherModels, PanelName
from contest_core.judging.rules import Rule
from contest_core.schema import Applicant, Schema, Space


class Deployed(Protocol):
    name: str
    spec: ModelSpec
    dataset: Dataset

    @property
    def often_wrong(self) -> Callable[[], Mapping[str, int]]: ...

    @property
    def schema(self) -> Schema: ...

    @property
    def space(self) -> Space: ...

    @property
    def fields(self) -> tuple[str, ...]: ...

    @property
    def used(self) -> tuple[str, ...]: ...

    @property
    def asked_for(self) -> tuple[str, ...]: ...

    @property
    def starter_rules(self) -> tuple[Rule, ...]: ...

    @property
    def others(self) -> OtherModels: ...

    @property
    def repayers(self) -> Repayers: ...

    def learned_from(self, applicant: Applicant) -> bool: ...

    def is_trained(self, panel: PanelName) -> bool: ...
