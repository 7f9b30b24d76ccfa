"""Text to look for on a page, by its catalogue entry, so that a test outlives a rewording."""

import re

from contest_core.wording import Text, catalogue, languages


def said(language, code, **values):
    with languages.using(language):
        return str(Text(code, **values))


def _stretches(code):
    """The parts of an English entry between its placeholders."""
    area = code.partition(".")[0]
    template = languages.read(catalogue.FOLDER / f"{area}.po")[None, code][0]
    return re.split(r"{[^{}]*}", template)


def words(code):
    """The longest stretch of an English entry that has no placeholder."""
    return max(_stretches(code), key=len).strip()


def sentence(code):
    """A whole English entry, with anything in its placeholders."""
    return re.compile(".+".join(map(re.escape, _stretches(code))))
