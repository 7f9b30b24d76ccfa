"""Who may do what, written down apart from the code that enforces it."""

APPLICANT = {"applicant"}
STAFF = {"officer", "admin"}
ADMIN = {"admin"}
READERS = STAFF | {"auditor"}
CASE_READERS = READERS | {"key-cases", "key-read"}


def _each(roles, module, names):
    return {f"{module}.{name}": roles for name in names.split()}


CALLS = {
    **_each(ADMIN, "accounts", "add set_password set_active reset_second_factor listing"),
    **_each(READERS, "reviewers", "colleagues"),
    **_each(READERS | {"unenrolled"}, "second_factor", "own enrol"),
    **_each(ADMIN, "admin", "hold erase erase_application configure back_up restore"),
    **_each(ADMIN | {"auditor"}, "admin", "verify"),
    **_each(ADMIN, "keys", "add revoke listing"),
    **_each(ADMIN, "webhooks", "add move rotate remove listing"),
    **_each(ADMIN, "outbox", "deliver receivers deliver_to unsent send_again"),
    **_each(ADMIN, "housekeeping", "remind erase_expired erase_undisputed keep_running"),
    **_each(STAFF, "post", "waiting letter mark_posted"),
    **_each(CASE_READERS, "post", "count"),
    **_each(APPLICANT | STAFF, "addresses", "own state"),
    **_each(STAFF, "officer_steps", "assign rule write extend draft decide"),
    **_each(READERS, "officer_steps", "total overview review effects inquiry products"),
    **_each(READERS, "todays_policy", "refusals"),
    **_each(CASE_READERS, "officer_steps", "page totals"),
    **_each(STAFF, "stored_decisions", "record store still_refused"),
    **_each(STAFF, "access_codes", "issue_codes refused_without_code"),
    **_each(READERS, "stored_decisions", "count every particulars_of"),
    **_each(STAFF | {"key-decisions"}, "intake", "take"),
    **_each(READERS | {"key-decisions", "key-read"}, "intake", "find"),
    **_each(READERS | {"key-decisions", "key-read"}, "notices", "prepare is_issued"),
    **_each(STAFF | {"key-decisions"}, "notices", "issue"),
    **_each(STAFF, "notices", "waiting runs"),
    **_each(APPLICANT, "notices", "own"),
    **_each(STAFF | {"key-cases"}, "on_behalf", "file"),
    **_each(STAFF, "on_behalf", "follow_up"),
    **_each(STAFF, "code_lists", "listing unused put_by unsaved mark_saved"),
    **_each(STAFF, "decision_files", "import_decisions"),
    **_each(STAFF, "referred", "read"),
    **_each(STAFF | {"key-decisions"}, "referred", "model_of"),
    **_each(STAFF, "batches", "listing entries export batches_of"),
    **_each(ADMIN, "batches", "remove"),
    **_each(STAFF, "audits", "to_file rows open_case"),
    **_each(READERS, "audits", "portfolio run result state find export standings"),
    **_each(ADMIN, "setting_up", "set_up"),
    **_each(ADMIN, "changeability", "links marks preview mark strike confirm"),
    **_each(ADMIN, "past_loans", "taking derive describe change_field apply_dictionary dictionary_csv"),
    **_each(ADMIN, "new_models", "add"),
    **_each(ADMIN, "trained_models", "train"),
    **_each(ADMIN, "imported_models", "add"),
    **_each(ADMIN, "keeping", "in_memory"),
    **_each(STAFF, "keeping", "store"),
    **_each(ADMIN, "model_versions", "activate"),
    **_each(STAFF, "model_versions", "listing consequences points_table"),
    **_each(STAFF, "reviews", "listing start resume answer undo save require_latest note_candidate"),
    **_each(STAFF, "referrals", "refer reason_for records_for"),
    **_each(STAFF, "candidates", "contrast keep"),
    **_each(STAFF, "lab", "world keep_network keep runs"),
    **_each(STAFF, "overview", "of_active"),
    **_each(STAFF, "disputes", "open_review"),
    **_each(APPLICANT, "stored_decisions", "own"),
    **_each(APPLICANT, "what_ifs", "ask"),
    **_each(APPLICANT, "journeys", "journey_by_code"),
    **_each(APPLICANT, "disputes", "file mine unsent amend answer withdraw appeal request_erasure take_back_erasure"),
    **_each(APPLICANT | READERS, "downloads", "dossier attachment"),
    **_each(APPLICANT | CASE_READERS, "downloads", "letter"),
    **_each(APPLICANT, "downloads", "everything"),
    **_each(READERS, "downloads", "queue_rows queue_csv claims_csv"),
    **_each(APPLICANT | CASE_READERS, "records", "read"),
    **_each(APPLICANT | READERS, "records", "history"),
    **_each(APPLICANT, "histories", "of_inquiry"),
    **_each(APPLICANT | CASE_READERS, "histories", "of_case"),
    **_each(READERS, "histories", "standings standings_of_test_rows"),
    **_each(READERS, "validation", "run is_kept latest stability"),
    **_each(READERS, "alike", "settled others"),
    **_each(READERS, "reporting", "make to_files"),
    **_each(STAFF, "seeding", "seed"),
}
OPEN_TO_ALL = {
    *_each(None, "gate", "identify sign_in sign_in_by_provider enter sign_out"),
    "keys.identify",
    "addresses.confirm",
}
#: Parts of other calls, which no page or command uses.
INTERNAL = {
    *_each(None, "records", "load change save shown log_of"),
    *_each(None, "papers", "issue issue_now content"),
    "access_codes.keep_code_valid",
    *_each(None, "storing", "add_one add_all"),
    *_each(None, "disputes", "new_case lodge"),
    *_each(None, "events", "announce mail mail_news write"),
    *_each(None, "intake", "code_of may_see_codes valid_codes"),
    "addresses.ask",
    "admin.erase_within",
}

PAGE_ROLES = {
    **dict.fromkeys(["start", "dashboard", "intuitions", "explanations", "opinions"], APPLICANT),
    **dict.fromkeys(["evidence", "dispute", "my-case"], APPLICANT),
    **dict.fromkeys(["queue", "case", "overview", "audit", "account"], READERS),
    **dict.fromkeys(["enter", "codes", "fairness", "recourse"], STAFF),
    "connections": ADMIN,
    "elsewhere": APPLICANT | READERS | {"visitor"},
    "data": ADMIN,
    "settings": ADMIN,
}
#: Pages that a lender's desk shows to nobody.
WORKSHOP = {"choose", "class", "teach", "join", *(f"lesson-{number}" for number in range(1, 7))}
