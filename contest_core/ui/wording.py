"""Messages name a command's options and the keys of `dataset.toml`. A page names its own boxes instead."""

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
