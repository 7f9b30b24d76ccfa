"""Rules under which the model keeps its decision, certified on fresh samples."""

from contest_core.explainers.anchors.anchor import Anchor, Engine, SamplerName, build_up, find_anchor
from contest_core.explainers.anchors.measure import Agreement, coverage, measure
from contest_core.explainers.anchors.short import shortened
