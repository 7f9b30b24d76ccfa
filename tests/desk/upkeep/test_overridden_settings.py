"""Settings that come from the environment."""

import tomllib

import pytest

from contest_core.desk.upkeep import admin
from contest_core.errors import InputError
from contest_core.workspace.overrides import every_setting
from contest_core.workspace.settings import Settings, load_settings
from tests.office import Office
from tests.pages import Visitor

#: For each setting, a value that is not its default.
VALUES = {
    "mode": "desk",
    "database_url": "sqlite:///other.db",
    "time_zone": "Asia/Tokyo",
    "what_if_limit": 7,
    "code_days": 7,
    "session_hours": 0.5,
    "public_url": "https://contest.example.org",
    "language": "de",
    "requests_per_minute": 70,
    "require_second_factor": True,
    "retention_months": 7,
    "undisputed_retention_months": 8,
    "mail.host": "127.0.0.1",
    "mail.port": 25,
    "mail.security": "none",
    "mail.username": "007",
    "mail.sender": "desk@example.org",
    "lender.name": "Test lender",
    "deadlines.extension_months": 1,
    "deadlines.country": "DE-BY",
    "dissent.close_call": 0.3,
    "neighbourhood.radius": 1.5,
}
SETTINGS = {setting.name: setting for setting in every_setting(Settings)}


@pytest.fixture
def file(folder):
    return folder / "settings.toml"


@pytest.mark.parametrize(("name", "value"), VALUES.items())
def test_a_variable_sets_its_setting(name, value, tmp_path, monkeypatch):
    monkeypatch.setenv("CONTEST_" + name.replace(".", "_").upper(), str(value))
    assert SETTINGS[name].value_in(load_settings(tmp_path / "settings.toml")) == value


def test_no_two_settings_share_a_variable():
    variables = {setting.variable for setting in SETTINGS.values()} - {"CONTEST_HOME", "CONTEST_MAIL_PASSWORD"}
    assert len(variables) == len(SETTINGS)


def test_a_variable_wins_over_the_file_and_leaves_the_rest(file, monkeypatch):
    rule = '[[adopted_rules]]\nconditions = [{ field = "duration", above = 31 }]'
    file.write_text(f'code_days = 5\n[mail]\nhost = "file"\nport = 25\n{rule}')
    expected = load_settings(file).model_dump()
    expected["mail"]["host"] = "variable"
    monkeypatch.setenv("CONTEST_MAIL_HOST", "variable")
    monkeypatch.setenv("CONTEST_CODE_DAYS", "")
    assert load_settings(file).model_dump() == expected


def test_a_list_is_json(file, monkeypatch):
    monkeypatch.setenv("CONTEST_ADOPTED_RULES", '[{"conditions": [{"field": "duration", "at_most": 6}]}]')
    (rule,) = load_settings(file).adopted_rules
    assert rule.conditions[0].at_most == 6


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("CONTEST_MODE", "live"),
        ("CONTEST_MAIL_PORT", "smtp"),
        ("CONTEST_DISSENT_OVERTURN", "nan"),
        ("CONTEST_REQUIRE_SECOND_FACTOR", "perhaps"),
        ("CONTEST_DEADLINES_COUNTRY", "Atlantis"),
        ("CONTEST_ADOPTED_RULES", "duration"),
        ("CONTEST_ADOPTED_RULES", "5"),
    ],
)
def test_a_bad_value_is_refused_by_its_variable(contest, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    code, _, errors = contest("cases", "list")
    assert code == 2
    assert variable in errors


def test_an_overridden_value_is_never_written(folder, file, home, monkeypatch):
    file.write_text('[mail]\nhost = "file"\n')
    monkeypatch.setenv("CONTEST_MAIL_HOST", "variable")
    monkeypatch.setenv("CONTEST_MAIL_PORT", "25")
    monkeypatch.setenv("CONTEST_CODE_DAYS", "7")
    changes = {"code_days": 7, "mail": {"host": "variable", "port": 25, "username": "desk"}}
    admin.configure(Office(folder, home).admin, changes)
    assert tomllib.loads(file.read_text()) == {"mail": {"host": "file", "username": "desk"}}


def test_a_change_that_would_have_no_effect_is_refused(folder, file, home, monkeypatch):
    monkeypatch.setenv("CONTEST_MAIL_PORT", "25")
    with pytest.raises(InputError, match="CONTEST_MAIL_PORT"):
        admin.configure(Office(folder, home).admin, {"code_days": 7, "mail": {"port": 26}})
    assert not file.exists()


def test_the_page_names_and_locks_what_is_overridden(folder, file, home, monkeypatch):
    for name, value in VALUES.items():
        if name not in ("database_url", "require_second_factor", "language", "code_days"):
            monkeypatch.setenv(SETTINGS[name].variable, str(value))
    office = Office(folder, home)
    page = Visitor(token=office.token(office.admin)).open("settings")
    assert "The environment variable CONTEST_LENDER_NAME sets lender.name." in page.text
    locked = [box.value for box in page.app.text_input if box.disabled]
    assert locked == ["Test lender", "DE-BY", "Asia/Tokyo", "https://contest.example.org"]
    assert "Saved." in page.click("Save the settings").text
    written = tomllib.loads(file.read_text())
    assert "name" not in written["lender"]
    assert set(written["lender"].values()) == {""}
    assert written.keys() & {"time_zone", "public_url", "what_if_limit", "retention_months"} == set()
