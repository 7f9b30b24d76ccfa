"""All reading of pages and of the notebook's HTML: by message code, field label or `data-` attribute."""

import html
import re
from itertools import pairwise

from contest_core.journey.editing import Editing
from contest_core.wording import Text, languages
from tests.account import words
from tests.account.words import ANY
from tests.pages import Visitor


def open_app(world, person):
    """By their access code. One who waits for a decision has none, and is looked at as a row of the table."""
    visitor = Visitor(token=world.tokens.get(person.id))
    visitor.app.query_params["lang"] = person.language
    if person.id not in world.tokens:
        visitor.app.query_params["row"] = str(world.row_of(person))
        Editing(visitor.journey).set_rules(world.setting.rules)
        with languages.using("en"):  # the first run drew its choices in English
            visitor.run()
    return visitor


def _markup(block):
    return "".join(node.proto.body for node in block if node.type == "html")


def _pieces(markup):
    """The text between tags."""
    visible = re.sub(r"<(style|script).*?</\1>", "", markup, flags=re.DOTALL)
    return [html.unescape(piece).strip() for piece in re.split(r"<[^>]+>", visible) if piece.strip()]


def _board(markup, why, edited):
    """With an edit, the reasons and rules on the board are those of the edited record."""
    yield "outcome", re.search(r'data-outcome="(\w+)"', markup)[1]
    yield "standing", re.search(r'data-standing="(\w+)"', markup)[1]
    yield "policy", words.policy_in(why)
    yield "own_reasons", words.own_reasons_in(why)
    for name, status in re.findall(r'data-ground="(\w+)" data-status="(\w+)"', markup):
        yield f"ground {name}", status
    if not edited:
        voids = [(Text(f"dashboard.vote-void.{void}"), void) for void in ("memorised", "mismatch", "unlike")]
        yield "void", words.which(" ".join(_pieces(markup)), [*voids, (Text("verdict.no-vote"), "ruled")])
        yield "reasons", words.fields_in(" ".join(re.findall(r'data-field="(.*?)"', why)))
        for number, result in re.findall(r'data-rule="(\d+)" data-result="(\w+)"', markup):
            yield f"rule {number}", result


def notebook(markup, truth):
    why = re.search(r'<section class="st-key-panel-why">.*?</section>', markup, flags=re.DOTALL)[0]
    return _board(markup, why, truth.correction)


def dashboard(visitor, truth):
    tree = visitor.open("dashboard").app._tree
    (why,) = (node for node in tree if getattr(node, "key", None) == "result-why")
    return _board(_markup(tree), _markup(why), truth.correction)


def findings(visitor, truth):
    markup = _markup(visitor.unfold("dashboard", "findings").app._tree)
    yield "reply", words.answered_in(visitor.text)
    rejected = [(Text("claims.was-rejected", claim=ANY), True)]
    yield "rejections", bool(words.first_of(_pieces(markup), rejected))
    forces = [(Text(f"verdict.standing.{force}"), status) for force, status in words.STATUS_OF.items()]
    for name in ("correction", "multiplicity"):
        beside_title = [after for piece, after in pairwise(_pieces(markup)) if piece == Text(f"verdict.ground.{name}")]
        yield f"force {name}", words.first_of(beside_title, forces)


def opinions(visitor, truth):
    if truth.policy or truth.outcome == "approved":  # the page then speaks of no ground
        return
    counts = {"hits": ANY, "trials": ANY}
    said = [
        (Text("claims.vote-is-ground"), "found"),
        (Text("claims.vote-is-no-ground"), "not_found"),
        (Text("dashboard.vote-needless"), "not_found"),
        (Text("claims.close-call", vote=ANY), "close_call"),
        (Text("verdict.memorised"), "void"),
        (Text("verdict.not-the-models"), "void"),
        (Text("grounds.vote.unlike", why=ANY), "void"),
    ]
    for kind in ("equals", "stand-ins"):
        said.append((Text(f"claims.vote-on-record.{kind}", **counts), "if_proven"))
        said.append((Text(f"claims.vote-on-wrong-record.{kind}", **counts), "falls"))
    yield "ground multiplicity", words.first_of(_pieces(_markup(visitor.open("opinions").app._tree)), said)


def explanations(visitor, truth):
    for tab in ("changes", "direction", "anchor"):
        markup = _markup(visitor.open("explanations", view=Text(f"explanations.{tab}-tab")).app._tree)
        for number, result in re.findall(r'data-rule="(\d+)" data-result="(\w+)"', markup):
            yield f"rule {number}", result


PAGES = (dashboard, findings, opinions, explanations)
