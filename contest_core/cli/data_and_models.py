"""`contest init` and `contest models`: a lender's own data and model."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from contest_core.cli import options
from contest_core.cli.common import group, open_desk, print_rows, print_table, warn
from contest_core.cli.options import repeated
from contest_core.errors import InputError
from contest_core.wording import Text

if TYPE_CHECKING:
    from contest_core.desk.models.orders import Order

models = group("models", "List, add and activate model versions.")
Name = Annotated[str | None, typer.Option(help="The version's name. Default: v1, v2, ...")]
Threshold = Annotated[float, typer.Option(metavar="T", help="The model approves a score strictly above this.")]
Function = Annotated[
    str | None,
    typer.Option("--model-function", metavar="MODULE:NAME", help="A fitted model, or a function of a DataFrame."),
]
Pickle = Annotated[bool, typer.Option("--allow-pickle", help="Load a pickle, which runs its code.")]
Good = Annotated[str | None, typer.Option("--model-good", metavar="CLASS", help="The model's class for repayment.")]
Scores = Annotated[
    str | None,
    typer.Option(
        metavar="COLUMN",
        help="Your own scores, which the model must reproduce. Default: a column points or score. Or none.",
    ),
]
ProcessFile = Annotated[Path | None, typer.Option(metavar="FILE", help="The training process, as TOML.")]
Holdout = Annotated[Path | None, typer.Option(metavar="FILE", help="Rows with outcomes that the model never saw.")]
Cutoff = Annotated[float | None, typer.Option(metavar="POINTS", help="A scorecard approves these points and more.")]
CardReading = Annotated[
    list[str] | None,
    repeated(
        "CHOICE",
        "What a scorecard leaves open: higher-is-riskier, exact-edges, edge-in-lower-bin, edge-in-upper-bin, "
        "codes-are-special, codes-are-missing, codes-are-numbers or raw-score.",
    ),
]
Reading = Annotated[
    list[str] | None,
    repeated("CHOICE", "What a model's file leaves open, such as best-round, codes-as-blanks, fill=median or as-is."),
]
Rivals = Annotated[int | None, typer.Option(metavar="N", help="How many rivals to train. Default: 200.")]
PolicyFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Knock-out rules and a referral band, as TOML.")]
Product = Annotated[str, typer.Option(metavar="NAME", help="The product that it decides. Default: any other.")]
Activate = Annotated[bool, typer.Option("--activate", help="Use it for new decisions at once.")]


def _order(file: Path | None, function: str | None, **choices: Any) -> "Order":
    from contest_core.desk.models.orders import read_order
    from contest_core.models.foreign import formats

    if file and function:
        raise InputError(Text("commands.file-or-function"))
    if function:
        return read_order(formats.load("function", function.encode()), **choices)
    return read_order(file, **choices)


def init(
    data: Annotated[Path, typer.Option(metavar="FILE", help="A table of past applications.")],
    target: Annotated[str, typer.Option(metavar="COLUMN", help="The column that says how each loan ended.")],
    good: Annotated[str, typer.Option(metavar="VALUE", help="Its value for a loan that was repaid.")],
    bad: Annotated[
        list[str] | None, repeated("VALUE", "Its value for a loan that was not, if it has over two.")
    ] = None,
    identifier: Annotated[str | None, typer.Option("--id", metavar="COLUMN", help="The application's id.")] = None,
    protected: Annotated[list[str] | None, repeated("COLUMN", "Sex, age and the like.")] = None,
    evidence: Annotated[list[str] | None, repeated("COLUMN", "Held back, for applicants to offer.")] = None,
    category: Annotated[list[str] | None, repeated("COLUMN", "Numbers that are codes.")] = None,
    drop: Annotated[list[str] | None, repeated("COLUMN", "A column to leave out.")] = None,
    keep: Annotated[list[str] | None, repeated("COLUMN", "An input, though it looks like a leak or an id.")] = None,
    decimal: Annotated[Literal["point", "comma"] | None, typer.Option(help="The mark, where it is unclear.")] = None,
    derived: Annotated[list[str] | None, repeated("NAME=FORMULA", "A field that is worked out from others.")] = None,
    dictionary: Annotated[Path | None, typer.Option(metavar="FILE", help="Labels, units and descriptions.")] = None,
    skip_bad_rows: options.Skip = False,
    model_file: Annotated[Path | None, typer.Option(metavar="FILE", help="Your model. Default: train one.")] = None,
    function: Function = None,
    allow_pickle: Pickle = False,
    model_good: Good = None,
    scores: Scores = None,
    process: ProcessFile = None,
    holdout: Holdout = None,
    rivals: Rivals = None,
    threshold: Threshold = 0.5,
    cutoff: Cutoff = None,
    card_reading: CardReading = None,
    reading: Reading = None,
    policy: PolicyFile = None,
    product: Product = "",
    name: Name = None,
    no_model: Annotated[bool, typer.Option("--no-model", help="Only propose the description, for review.")] = False,
    home: options.Home = None,
) -> None:
    """Read past applications, propose a description of them, and train or import a model."""
    from contest_core.datasets.proposal import Choices
    from contest_core.desk.models.setting_up import set_up

    choices = Choices(
        target=target,
        good=good,
        bad=tuple(bad or ()),
        identifier=identifier,
        scores=scores,
        protected=tuple(protected or ()),
        evidence=tuple(evidence or ()),
        categories=tuple(category or ()),
        drop=tuple(drop or ()),
        keep=tuple(keep or ()),
        decimal=decimal,
        skip_bad_rows=skip_bad_rows,
    )
    order = _order(
        model_file,
        function,
        allow_pickle=allow_pickle,
        good_class=model_good,
        scores=scores,
        process=process,
        holdout=holdout,
        rivals=rivals,
        threshold=threshold,
        cutoff=cutoff,
        card_reading=card_reading,
        reading=reading,
        policy=policy,
        product=product,
        name=name,
    )
    desk = open_desk()
    dataset, name = set_up(
        desk, data, choices, None if no_model else order, dictionary=dictionary, derived=derived or (), tell=warn
    )
    fields = [field.model_dump() | {"levels": len(field.levels) or None} for field in dataset.schema.fields]
    print_table(fields, ["name", "kind", "levels", "use", "protected", "change", "may_be_blank"])
    read = Text("commands.rows-read", n=len(dataset.rows), share=dataset.repaid.mean())
    typer.echo()
    then = Text("commands.train-next") if no_model else Text("commands.model-active", name=name)
    typer.echo(Text("common.sentences", parts=[read, then]))
    typer.echo(Text("commands.review-proposals", path=desk.workspace.description))
    typer.echo(Text("describing.confirm.by-command"))


def _add(order: "Order", activate_it: bool) -> None:
    from contest_core.desk.models import new_models

    name, notes = new_models.add(desk := open_desk(), desk.workspace.described, order)
    warn(notes)
    if activate_it:
        activate_model(name)
    typer.echo(name)


@models.command()
def train(
    name: Name = None,
    threshold: Threshold = 0.5,
    scorecard: Annotated[bool, typer.Option("--scorecard", help="Train a points scorecard.")] = False,
    tolerance: Annotated[float | None, typer.Option(help="How much lower a rival's AUC may be. Default: 0.03.")] = None,
    cutoff: Cutoff = None,
    policy: PolicyFile = None,
    product: Product = "",
    process: ProcessFile = None,
    holdout: Holdout = None,
    rivals: Rivals = None,
    activate: Activate = False,
    home: options.Home = None,
) -> None:
    """Train a new version on the data as it is described now, and print its name."""
    order = _order(
        None,
        None,
        name=name,
        threshold=threshold,
        scorecard=scorecard,
        tolerance=tolerance,
        cutoff=cutoff,
        policy=policy,
        product=product,
        process=process,
        holdout=holdout,
        rivals=rivals,
    )
    _add(order, activate)


@models.command()
def add(
    file: Annotated[
        Path | None,
        typer.Argument(help="A skops, ONNX, XGBoost, LightGBM, CatBoost or EBM file, a points table or PMML."),
    ] = None,
    function: Function = None,
    allow_pickle: Pickle = False,
    model_good: Good = None,
    scores: Scores = None,
    process: ProcessFile = None,
    holdout: Holdout = None,
    rivals: Rivals = None,
    name: Name = None,
    threshold: Threshold = 0.5,
    cutoff: Cutoff = None,
    card_reading: CardReading = None,
    reading: Reading = None,
    policy: PolicyFile = None,
    product: Product = "",
    activate: Activate = False,
    home: options.Home = None,
) -> None:
    """Import your model as a new version, and print its name."""
    if not (file or function):
        raise InputError(Text("commands.no-model-given"))
    order = _order(
        file,
        function,
        allow_pickle=allow_pickle,
        good_class=model_good,
        scores=scores,
        process=process,
        holdout=holdout,
        rivals=rivals,
        name=name,
        threshold=threshold,
        cutoff=cutoff,
        card_reading=card_reading,
        reading=reading,
        policy=policy,
        product=product,
    )
    _add(order, activate)


@models.command("activate")
def activate_model(name: Annotated[str, typer.Argument(help="A version.")], home: options.Home = None) -> None:
    """Use this version for new decisions. No stored decision or case changes."""
    from contest_core.desk.models import model_versions

    told = model_versions.consequences(desk := open_desk(), name)
    model_versions.activate(desk, name)
    typer.echo("\n".join(told), err=True)


@models.command()
def points(name: Annotated[str, typer.Argument(help="A scorecard's version.")], home: options.Home = None) -> None:
    """Print a scorecard's points table as CSV."""
    from contest_core.desk.models import model_versions
    from contest_core.reports.spreadsheet import write_csv

    write_csv(sys.stdout, model_versions.points_table(open_desk(), name))


@models.command("list")
def list_models(as_json: options.Json = False, home: options.Home = None) -> None:
    """List the versions."""
    from contest_core.desk.models import model_versions

    columns = ["name", "active", "product", "added", "source", "accuracy", "threshold", "cutoff", "checked"]
    columns += ["rivals", "resampled", "summary"]
    print_rows([version.as_data() for version in model_versions.listing(open_desk())], as_json, columns)
