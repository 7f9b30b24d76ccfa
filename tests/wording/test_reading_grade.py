"""The English that an applicant reads, by the Flesch-Kincaid formula. It counts syllables, and cannot see jargon."""

import re

import pytest

from contest_core.wording import catalogue, languages
from tests.wording.translating import TRANSLATED

HIGHEST_GRADE = 8
#: One sentence says little about a text, so a single entry gets more room.
HIGHEST_OF_AN_ENTRY = 12
LEAST_WORDS = 12
#: The law gives the substance of this one.
PRESCRIBED = {"notice.equal-credit"}
SILENT_ENDING = re.compile(r"(?<=[^aeiouytd])ed$|(?<=[^aeiouyscxzgh])es$|(?<=[^aeiouyl])e$|(?<=[aeiouy]l)e$")


def syllables(word):
    return max(1, len(re.findall("[aeiouy]+", SILENT_ENDING.sub("", word.lower()))))


def sentences(text):
    """Labels are left out, since they would pass for short sentences. A value counts as a word of two syllables."""
    pieces = re.split(r"(?<=[.?!])\s+", re.sub(r"\{[^}]*\}", "number", text))
    return [piece for piece in pieces if piece.endswith((".", "?", "!"))]


def words(text):
    return re.findall(r"[A-Za-z]+(?:'[a-z]+)?", text)


def grade(texts):
    whole = [sentence for text in texts for sentence in sentences(text)]
    counts = [syllables(word) for sentence in whole for word in words(sentence)]
    return 0.39 * len(counts) / len(whole) + 11.8 * sum(counts) / len(counts) - 15.59


def applicants_entries():
    areas = {}
    for path in sorted(catalogue.FOLDER.glob("*.po")):
        for (_, code), forms in languages.read(path).items():
            if TRANSLATED.match(code) and sentences(forms[-1]):
                areas.setdefault(path.stem, []).append((code, forms[-1]))
    return areas


AREAS = applicants_entries()


def test_the_formula_gives_the_known_grades():
    assert grade(["The cat sat on the mat."]) == pytest.approx(-1.45)
    assert grade(["The Australian platypus is seemingly a hybrid of a mammal and reptilian creature."]) > 11


@pytest.mark.parametrize("area", AREAS)
def test_each_area_is_at_grade_eight_or_below(area):
    assert grade(text for _, text in AREAS[area]) <= HIGHEST_GRADE


def test_no_hard_entry_hides_among_easy_ones():
    long = [
        entry for area in AREAS.values() for entry in area if len(words(" ".join(sentences(entry[1])))) >= LEAST_WORDS
    ]
    hard = {code for code, text in long if grade([text]) > HIGHEST_OF_AN_ENTRY}
    assert hard - PRESCRIBED == set()
