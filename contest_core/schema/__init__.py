"""Fields, validated applicants, conditions on them, and the distance between two people."""

from contest_core.schema.applicant import Applicant, read_applicant, read_values
from contest_core.schema.condition import Condition, all_hold
from contest_core.schema.fields import Array, Field, Flags, Level, Value
from contest_core.schema.frozen import STORING, Frozen, Worded, parse_as
from contest_core.schema.schema import Schema
from contest_core.schema.space import Space
