"""Text to look for on a page, by its catalogue entry, so that a test outlives a rewording."""

import re

from contest_core.wording import Text, catalogue, languages


def said(language, code, **values):
    with languages.using(language):
        return str(Text(code, **values))


def words(code):
    """The longest stretch of an English entry that has no placeholder."""
    area = code.partition(".")[0]
    template = languages.read(catalogue.FOLDER / f"{area}.po")[None, code][0]
    return max(re.split(r"{[^{}]*}", template), key=len).strip()
