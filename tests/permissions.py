"""Who may do what, written down apart from the code that enforces it."""

APPLICANT, STAFF, ADMIN = {"applicant"}, {"officer", "admin"}, {"admin"}


def _each(roles, module, names):
    return {f"{module}.{name}": roles for name in names.split()}


CALLS = {
    **_each(ADMIN, "accounts", "add set_password set_active listing"),
    **_each(STAFF, "accounts", "colleagues"),
    **_each(ADMIN, "admin", "hold erase erase_application configure verify back_up restore"),
    **_each(STAFF, "casework", "page total overview assign rule write extend review effects inquiry draft decide"),
    **_each(STAFF, "casework", "products"),
    **_each(STAFF, "decisions", "record store issue_codes count every refused_without_code particulars_of"),
    **_each(STAFF, "batches", "listing unused put_by unsaved mark_saved"),
    **_each(STAFF, "importing", "import_decisions"),
    **_each(STAFF, "imports", "listing entries export batches_of"),
    **_each(ADMIN, "imports", "remove"),
    **_each(STAFF, "audits", "portfolio to_file run result state find export open_case"),
    **_each(ADMIN, "past_loans", "taking derive describe change_field apply_dictionary dictionary_csv"),
    **_each(ADMIN, "new_models", "add"),
    **_each(STAFF, "new_models", "store"),
    **_each(ADMIN, "model_versions", "activate"),
    **_each(STAFF, "model_versions", "listing consequences points_table"),
    **_each(STAFF, "reviews", "listing start resume answer undo save"),
    **_each(STAFF, "referrals", "refer reason_for records_for"),
    **_each(STAFF, "candidates", "contrast keep"),
    **_each(STAFF, "lab", "world keep_network keep runs"),
    **_each(STAFF, "overview", "of_active"),
    **_each(STAFF, "disputes", "open_review"),
    **_each(APPLICANT, "decisions", "own ask"),
    **_each(APPLICANT, "journey", "journey_by_code"),
    **_each(APPLICANT, "disputes", "file mine unsent amend answer withdraw appeal request_erasure take_back_erasure"),
    **_each(APPLICANT | STAFF, "downloads", "dossier letter attachment"),
    **_each(APPLICANT, "downloads", "everything"),
    **_each(STAFF, "downloads", "queue_rows queue_csv claims_csv"),
    **_each(APPLICANT | STAFF, "records", "read history"),
    **_each(STAFF, "seeding", "seed"),
}
OPEN_TO_ALL = set(_each(None, "gate", "identify sign_in sign_in_by_provider enter sign_out"))
#: Parts of other calls, which no page or command uses.
INTERNAL = {
    *_each(None, "records", "load change save shown log_of"),
    *_each(None, "papers", "issue issue_now content"),
    "decisions.keep_code_valid",
}

PAGE_ROLES = {
    **dict.fromkeys(
        ["start", "dashboard", "decision", "intuitions", "explanations", "corrections", "opinions"], APPLICANT
    ),
    **dict.fromkeys(["evidence", "verdict", "dispute", "my-case"], APPLICANT),
    **dict.fromkeys(["queue", "case", "overview", "codes", "audit", "fairness", "recourse"], STAFF),
    "data": ADMIN,
    "settings": ADMIN,
}
#: Pages that a lender's desk shows to nobody.
WORKSHOP = {"class", "teach", "join", *(f"lesson-{number}" for number in range(1, 7))}
