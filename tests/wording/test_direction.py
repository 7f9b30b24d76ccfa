"""On some scorecards more points mean more risk. So a score gets better or worse, and is not high or low."""

import re

from tests.wording.translating import wanted

UP_OR_DOWN = re.compile(r"\b(raises?|lowers?|lowered|high(er)?|low|rises|falls|above|under)\b", re.IGNORECASE)
#: Entries that are shown for one kind of model only, or are about a chance or the bureau's score.
FOR_ONE_KIND = re.compile(
    r"risk|verdict\.(by-model|by-card|card|decided|score-just|rung)\.|dashboard\.enough-or-not|papers\.line\."
    r"|(journey|notice)\.threshold|notice\.bureau\."
)


def test_no_sentence_for_every_model_says_which_way_is_good():
    sentences = {code: re.sub(r"\{.*?\}", "", " ".join(forms)) for (_, code), forms in wanted().items()}
    directed = {code for code, words in sentences.items() if "score" in words.lower() and UP_OR_DOWN.search(words)}
    assert "notice.threshold" in directed
    assert {code for code in directed if not FOR_ONE_KIND.search(code)} == set()
