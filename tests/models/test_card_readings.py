"""Where a card can be read in two ways, every decision is the lender's own or the import stops."""

from functools import partial

import numpy as np
import pytest

from contest_core.datasets import deriving, load_dataset
from contest_core.errors import InputError
from tests.models.cards import BY_INCOME, INCOME, described, imported, income_is, income_points, loans, pmml

LOANS = loans()
BASE = income_points(LOANS)
IS_CODE = LOANS.months == -9
OPTBINNING = 'income,"(-inf, 4000.00)",220\nincome,"[4000.00, inf)",260\n'
SHARE = 'share,"(-inf, 0.50)",260\nshare,"[0.50, inf)",210\n'
MONTHS = 'months,"(-inf, 24.00)",210\nmonths,"[24.00, inf)",260\n'


@pytest.fixture(scope="module")
def add(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cards")
    return partial(imported, described(LOANS, folder), folder)


def months_points(for_the_code):
    return BASE + np.select([IS_CODE, LOANS.months < 24], [for_the_code, 210], 260)


def test_a_rounded_edge_stops_the_import_until_it_is_settled(add):
    with pytest.raises(InputError, match=r"share: the edges at 0\.50 may be rounded"):
        add(OPTBINNING + SHARE, 500)
    exact = add(OPTBINNING + SHARE, 500, "exact-edges")
    assert exact.points == pytest.approx(BASE + np.where(LOANS.share < 0.5, 260, 210))
    for edge in (0.495, 0.505):
        theirs = BASE + np.where(LOANS.share < edge, 260, 210)
        assert add(OPTBINNING + SHARE, 500, scores=theirs).points == pytest.approx(theirs)


def test_scores_move_an_edge_no_further_than_its_rounding(add):
    with pytest.raises(InputError, match="totals differ from your"):
        add(OPTBINNING + SHARE, 500, scores=BASE + np.where(LOANS.share < 0.515, 260, 210))


def test_a_doubt_that_decides_nobody_is_only_told(add):
    notes = add(OPTBINNING + SHARE.replace("210", "259"), 500).notes
    assert "scorecards.rounded" in [note.code for note in notes]


@pytest.mark.parametrize(
    ("reading", "points"), [("codes-are-special", 300), ("codes-are-missing", 240), ("codes-are-numbers", 210)]
)
def test_a_code_that_the_card_does_not_name_is_settled_by_an_option_or_by_scores(add, reading, points):
    card = OPTBINNING + MONTHS + "months,Special,300\nmonths,Missing,240\n"
    with pytest.raises(InputError, match=f"months: the card does not say where -9 belongs.*{reading}"):
        add(card, 500)
    assert add(card, 500, reading).points == pytest.approx(months_points(points))
    assert add(card, 500, scores=months_points(points)).points == pytest.approx(months_points(points))


def test_scores_settle_codes_that_always_come_together(tmp_path):
    table = LOANS.assign(other=np.where(IS_CODE, -9, np.arange(len(LOANS)) % 70))
    card = OPTBINNING + MONTHS + "months,Special,300\n" + MONTHS.replace("months", "other") + "other,Special,205\n"
    theirs = months_points(300) + np.select([IS_CODE, table.other < 24], [205, 210], 260)
    assert imported(described(table, tmp_path), tmp_path, card, 730, scores=theirs).points == pytest.approx(theirs)


def test_scores_show_a_special_value_that_does_not_stand_out(add):
    theirs = np.where(LOANS.income == 1000, 230, BASE)
    assert add(OPTBINNING + "income,Special,230\n", 250, scores=theirs).points == pytest.approx(theirs)


def test_a_range_of_nothing_but_codes_leaves_no_doubt(add):
    card = OPTBINNING + MONTHS.replace('"(-inf,', '"(-inf, -4.50)",300\nmonths,"[-4.50,') + "months,Special,1\n"
    assert add(card, 500).points == pytest.approx(months_points(300))


def test_a_list_of_numbered_levels_names_its_negative_ones(tmp_path):
    table = LOANS.assign(region=np.resize([-2, -1, 1, 2], len(LOANS)))
    card = OPTBINNING + "region,[-2 -1  1],5\nregion,[2],0\nregion,Special,-90\nregion,Missing,-90\n"
    added = imported(described(table, tmp_path), tmp_path, card, 250)
    assert added.points == pytest.approx(BASE + np.where(table.region == 2, 0, 5))


def test_two_codes_in_brackets_are_no_range(add):
    card = INCOME + MONTHS + "months,[-9 -8],300\n"
    assert add(card, 500).points == pytest.approx(months_points(300))


def test_a_blank_never_gets_the_points_of_a_code(add):
    card = INCOME + MONTHS + "months,-9,300\n"
    assert add(card, 500).score(months=-9) == 520
    with pytest.raises(InputError, match="months"):
        add(card, 500).score(months=None)
    with_blank = add(card + "months,Missing,240\n", 500)
    assert [with_blank.score(months=months) for months in (None, -9, 5)] == [460, 520, 430]


def test_a_level_that_the_card_names_is_no_blank(tmp_path):
    table = LOANS.assign(grade=np.resize(["low", "medium", "high", "unknown"], len(LOANS)))
    card = INCOME + "grade,low;medium;high,0\ngrade,unknown,7\n"
    added = imported(described(table, tmp_path), tmp_path, card, 250)
    assert added.score(grade="unknown") == 227
    with pytest.raises(InputError, match="grade"):
        added.score(grade=None)


@pytest.mark.parametrize(("reading", "side"), [("edge-in-lower-bin", "left"), ("edge-in-upper-bin", "right")])
def test_an_edge_that_two_bins_share_is_settled_by_an_option_or_by_scores(add, reading, side):
    card = "income,0-2K,200\nincome,2K-4K,220\nincome,4K-9K,260\n"
    theirs = np.array([200, 220, 260])[np.searchsorted([2000, 4000], LOANS.income, side)]
    with pytest.raises(InputError, match="income: two bins overlap or leave a gap at 4000"):
        add(card, 250)
    assert add(card, 250, reading).points == pytest.approx(theirs)
    assert add(card, 250, scores=theirs).points == pytest.approx(theirs)


def test_a_cards_own_signs_settle_its_shared_edges(add):
    theirs = np.array([200, 210, 220, 260])[np.searchsorted([2000, 3000, 4000], LOANS.income)]
    card = "income,<=2K,200\nincome,2K-3K,210\nincome,3K-4K,220\nincome,>4K,260\n"
    assert add(card, 215).points == pytest.approx(theirs)


def test_readings_that_exclude_each_other_are_refused(add):
    with pytest.raises(InputError, match="Only one of"):
        add(INCOME, 250, ["codes-are-special", "codes-are-numbers"])


@pytest.mark.parametrize("income", [999, 3999.5, 9001])
def test_a_value_that_no_bin_holds_is_refused_by_its_field(add, income):
    card = add("income,1000-3999,220\nincome,4000-9000,260\n", 250)
    assert card.score(income=9000) == 260
    with pytest.raises(InputError, match="income: the scorecard has no points"):
        card.score(income=income)


def test_a_derived_value_that_no_bin_holds_is_refused(tmp_path):
    about, _ = deriving.with_formulas(described(LOANS, tmp_path).about, ["burden = 4000 / income"], tmp_path)
    card = "Variable,Bin,Points\nburden,<=1,260\nburden,1 < x <= 5,220\n"
    added = imported(load_dataset(about.model_dump(), tmp_path), tmp_path, card, 250)
    assert added.score(income=800) == 220
    for income in (0, 500):
        with pytest.raises(InputError, match="burden: the scorecard has no points"):
            added.score(income=income)


def test_more_points_can_mean_more_risk(add):
    card = "income,<4000,60\nincome,>=4000,20\n"
    with pytest.raises(InputError, match="higher-is-riskier"):
        add(card, 20)
    added = add(card, 20, "higher-is-riskier")
    assert added.points == pytest.approx(np.where(LOANS.income < 4000, 60, 20))
    approved = added.card.model.score(added.dataset.rows) > added.card.threshold
    assert approved.tolist() == (LOANS.income >= 4000).tolist()


HOMES = BASE + np.select([LOANS.home == "owner", LOANS.home == "-"], [9, 0], 5)
LAYOUTS = {
    "field and bin in one cell": "index,Feature name,Original feature name,Score - Preliminary,Score - Final\n"
    "0,Intercept,Intercept,219,220\n1,income:<4K,income,0,0\n2,income:>=4K,income,41,40\n3,home:owner,home,9,9\n"
    "4,home:private_tenant__with_parents__boat,home,5,5\n5,home:-,home,0,0\n",
    "from and to": "VAR_NAME,MIN_VALUE,MAX_VALUE,SCORE\nincome,,3999,220\nincome,4000,,260\nhome,owner,owner,9\n"
    "home,private tenant,private tenant,5\nhome,with_parents,,5\nhome,-,-,0\n",
    "conditions": "Attribute;Condition;Scorecard Points\nincome;income < 4000;220\nincome;4000 <= income;260\n"
    "home;home = owner;9\nhome;{private tenant, with_parents};5\nhome;Else;0\n",
    "German": "Merkmal;Ausprägung;Punkte\nincome;unter 4000;220,0\nincome;ab 4000;260,0\nhome;owner;9\n"
    "home;('private tenant', 'with_parents');5\nhome;'-;0\n",
    "accounts": "Field,Bin,Points\nBase,,230\nincome,0 - 3\u00a0999,(10)\nINCOME,4\u00a0000+,30\nhome,owner,9\n"
    "home,private tenant|with_parents,5\nhome,-,0-\n",
    "pairs": 'variable,bin,points\nincome,<2050.0,220\nincome,"2050.0,3950.0",220\nincome,>3950.0,260\n'
    "home,owner,9\nhome,owner,9\nhome,private tenant + with_parents,5\nhome,-,0\n",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_ordinary_layout_is_read(add, layout):
    assert add(LAYOUTS[layout], 250).points == pytest.approx(HOMES)


@pytest.mark.parametrize(
    ("card", "fault"),
    [
        (INCOME + "basepoints,,\n", "Line 4 names the base points, and has no number"),
        ("Variable,Bin,Weight\n" + INCOME, "Rename the column of the points to Points"),
        ("Variable,Slice,Points\n" + INCOME, "Rename the column of ranges and levels to Bin"),
        (OPTBINNING + SHARE + 'share,"[0.50, 0.50)",5\n', "holds nothing"),
        (pmml(BY_INCOME, settings='isScorable="false"'), "not for scoring"),
        (pmml(BY_INCOME, '<Interval closure="closedOpen" leftMargin="2000"/>'), "income: the bins leave a gap"),
    ],
    ids=lambda text: text[-25:],
)
def test_a_card_that_cannot_be_followed_says_why(add, card, fault):
    with pytest.raises(InputError, match=fault):
        add(card, 250)


def test_a_transformed_output_of_pmml_must_be_settled(add):
    card = pmml(BY_INCOME, output='<OutputField name="Scaled" feature="transformedValue"/>')
    with pytest.raises(InputError, match="works the output 'Scaled' out"):
        add(card, 250)
    assert add(card, 250, "raw-score").points == pytest.approx(BASE)
    assert add(card, 250, scores=BASE).points == pytest.approx(BASE)


def test_pmml_treats_invalid_and_missing_values_as_its_file_says(add):
    declared = '<Interval closure="closedOpen" leftMargin="0" rightMargin="9000"/><Value value="7" property="missing"/>'
    as_missing = add(pmml(BY_INCOME, declared, 'invalidValueTreatment="asMissing"'), 250)
    assert [as_missing.score(income=income) for income in (None, 7, 8999, 9000)] == [240, 240, 260, 240]
    assert add(pmml(BY_INCOME, declared, 'invalidValueTreatment="asIs"'), 250).score(income=9000) == 260
    assert add(pmml(BY_INCOME, mining='missingValueReplacement="0"'), 250).score(income=None) == 220
    with pytest.raises(InputError, match="income: the scorecard has no points"):
        add(pmml(BY_INCOME, declared), 250).score(income=9000)
    surrogate = (
        f'<CompoundPredicate booleanOperator="surrogate">{income_is("lessThan", 4000)}<True/></CompoundPredicate>'
    )
    assert add(pmml([(220, surrogate), (260, "<True/>")]), 250).score(income=None) == 220


@pytest.mark.parametrize(
    "card",
    [
        OPTBINNING + SHARE + MONTHS + "months,Special,300\nmonths,Missing,240\n",
        "income,1000-3999,220\nincome,4000-9000,260\nmonths,>=0,250\nmonths,Missing,255\n",
        LAYOUTS["from and to"] + "base points,,,250\n",
    ],
    ids=["codes", "edges", "levels"],
)
def test_a_printed_table_reads_back_as_the_same_card(add, card):
    first = add(card, 500 + 250 * ("share" in card), ["exact-edges", "codes-are-special"])
    again = add(first.printed(), 500 + 250 * ("share" in card))
    assert again.points == first.points
    assert again.card.reach == first.card.reach
