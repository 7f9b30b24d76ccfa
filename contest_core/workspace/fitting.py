"""How a deployment's model was trained, and training it again."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from contest_core.datasets import ModelSpec
from contest_core.judging.rules import Monotonicity, Rule
from contest_core.models import CompiledModel, Scorer
from contest_core.models.copies import Copy
from contest_core.models.encoder import Encoder, alphabetical, one_hot
from contest_core.models.foreign.layout import ForeignModel
from contest_core.models.process import Process, Recipe, mixed_process
from contest_core.models.training import Progress, fit, fit_once
from contest_core.schema import Array, Flags, Schema, Space
from contest_core.store.models import Stored, load
from contest_core.wording import Text
from contest_core.workspace import packing

if TYPE_CHECKING:
    from contest_core.models.foreign.cloning import LenderRecipe
    from contest_core.models.scorecards.learning import CardRecipe


class Deployed(Protocol):
    """What training needs to know of a deployment."""

    name: str
    spec: ModelSpec
    folder: Path
    on_progress: Progress | None
    panel_size: int | None

    @property
    def schema(self) -> Schema: ...
    @property
    def space(self) -> Space: ...
    @property
    def training(self) -> Space: ...
    @property
    def inputs(self) -> tuple[str, ...]: ...
    @property
    def starter_rules(self) -> tuple[Rule, ...]: ...
    @property
    def stored(self) -> Stored: ...
    @property
    def model(self) -> Scorer: ...


@dataclass(eq=False)
class Fitting:
    deployment: Deployed

    @cached_property
    def process(self) -> Process:
        return Process.model_validate(self.deployment.stored.header["process"])

    @cached_property
    def recipe(self) -> Recipe:
        """The deployed model's; for an imported one, the draw that the process's other draws must match."""
        return Recipe.model_validate(self.deployment.stored.header["recipe"])

    @property
    def has_lender_recipe(self) -> bool:
        return (self.deployment.folder / "recipe.npz").exists()

    @cached_property
    def lender_recipe(self) -> "LenderRecipe":
        return packing.unpack_recipe(load(self.deployment.folder / "recipe.npz"), self.deployment.schema)

    @property
    def is_from_lab(self) -> bool:
        return self.deployment.spec.rivals == "recipe" and not self.has_lender_recipe

    @property
    def why_not_refitted(self) -> str:
        if not self.deployment.spec.imported or self.has_lender_recipe:
            return ""
        if self.is_from_lab:
            return Text("inquiry.refit.lab", name=self.deployment.name)
        return Text("inquiry.refit.no-recipe", name=self.deployment.name)

    def encoder(self, names: tuple[str, ...]) -> Encoder:
        space = self.deployment.space
        table = self.deployment.spec.alphabetical
        columns = [column for column, name in enumerate(space.schema.names) if name in names]
        if table:
            return alphabetical(space, columns, table)
        return one_hot(space, columns)

    def card_recipe(self, names: tuple[str, ...]) -> "CardRecipe":
        from contest_core.models.scorecards.learning import CardRecipe

        schema = self.deployment.schema
        rules = self.deployment.starter_rules
        signs = {schema.column(r.field): r.sign for r in rules if isinstance(r, Monotonicity) and r.level is None}
        return CardRecipe(schema, [column for column, name in enumerate(schema.names) if name in names], signs)

    def fitted(self, process: Process, recipe: Recipe) -> Stored:
        training = self.deployment.training
        model = self._fit(recipe, training.rows, training.repaid, passing=False)
        return packing.pack_model(model, self.deployment.space, process, recipe)

    def first_draw(self) -> Stored:
        if self.deployment.spec.rivals == "cards":
            from contest_core.models.scorecards.learning import PROCESS

            return self.fitted(PROCESS, PROCESS.first("card"))
        if (tree := self.deployment.spec.tree) is None:
            process = mixed_process(len(self.deployment.space.rows))
            return self.fitted(process, process.first(self.deployment.spec.family))
        process = Process(families={"tree": {k: v for k, v in tree.items() if k != "random_state"}})
        return self.fitted(process, Recipe(family="tree", settings=dict(tree)))

    def refit(self, rows: Array, repaid: Flags) -> CompiledModel | ForeignModel:
        """This model's own recipe, on other rows. For an imported model without one, the recipe that stands in."""
        if self.has_lender_recipe:
            return replace(self.lender_recipe.fit(rows, repaid, seed=0), columns=self.deployment.model.columns)
        return self._fit(self.recipe, rows, repaid, passing=True)

    def packed(self, refitted: CompiledModel | ForeignModel) -> dict[str, Stored]:
        """The files of a new version that has this one's recipe."""
        from contest_core.models.foreign.compiling import compile_model

        space = self.deployment.space
        model: Copy | ForeignModel = refitted
        if isinstance(refitted, ForeignModel):
            model = compile_model(refitted, space) or refitted
        files = {"model": packing.pack_model(model, space, self.process, self.recipe)}
        if self.has_lender_recipe:
            files["recipe"] = load(self.deployment.folder / "recipe.npz")
        return files

    def _fit(self, recipe: Recipe, rows: Array, repaid: Flags, *, passing: bool) -> CompiledModel:
        if recipe.family == "card":
            return replace(self.card_recipe(self.deployment.inputs)(rows, repaid), passing=passing)
        encoder = self.encoder(self.deployment.inputs)
        learn = fit if passing else fit_once
        flat = learn(recipe, encoder.transform(rows), repaid)
        return CompiledModel(self.deployment.schema, encoder, flat, passing=passing)
