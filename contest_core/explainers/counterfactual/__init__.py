"""The nearest records that get the other decision."""

from contest_core.explainers.counterfactual.limits import Limit, Room, rooms_within
from contest_core.explainers.counterfactual.search import Counterfactual, Search, nearest, several
