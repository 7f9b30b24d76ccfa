"""A dispute, from filing to reply. Nothing here touches a database, a clock or a model."""

from contest_core.cases.case import Attachment, Case, Message, Reply, Round, Ruling, Status
from contest_core.cases.snapshot import Entry, Lender, Review, Snapshot
