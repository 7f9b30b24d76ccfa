"""One of the lender's decisions, and a compact form for holding very many."""

import zlib
from collections.abc import Sequence
from typing import Literal, NamedTuple

from contest_core.desk.decisions.particulars import Particulars
from contest_core.models import Decision, Outcome
from contest_core.schema import Frozen, Value


class Decided(Frozen):
    """One application, and the model and threshold that decided it."""

    format: Literal[1] = 1
    application: str
    record: dict[str, Value]
    model_name: str
    decision: Decision
    #: Whether the lender's own files say that it approved, where they say so.
    recorded: bool | None = None
    particulars: Particulars = Particulars()

    @property
    def approved(self) -> bool:
        return self.decision.approved if self.recorded is None else self.recorded

    @property
    def outcome(self) -> Outcome:
        """A referral stays one until the lender's files say what the person decided."""
        return self.decision.final_outcome(self.recorded)


class Packed(NamedTuple):
    """A decision as it is stored, in a fraction of the memory, with the facts that an import counts."""

    application: str
    model_name: str
    outcome: Outcome
    recorded: bool | None
    #: Whether the lender decided otherwise than its model.
    differs: bool
    compressed: bytes
    #: The data of a similar decision, which many share. Compressed against it, the fields' names take no room.
    sample: bytes

    @staticmethod
    def of(decided: Decided, sample: bytes = b"") -> "Packed":
        data = decided.model_dump_json().encode()
        sample = sample or data
        compressor = zlib.compressobj(level=1, memLevel=3, zdict=sample)
        compressed = compressor.compress(data) + compressor.flush()
        differs = decided.decision.contradicts(decided.approved)
        facts = decided.application, decided.model_name, decided.outcome, decided.recorded, differs
        return Packed(*facts, compressed, sample)

    @staticmethod
    def each(similar: Sequence[Decided]) -> list["Packed"]:
        if not similar:
            return []
        sample = Packed.of(similar[0]).sample
        return [Packed.of(decided, sample) for decided in similar]

    @property
    def data(self) -> str:
        return zlib.decompressobj(zdict=self.sample).decompress(self.compressed).decode()

    def unpack(self) -> Decided:
        return Decided.model_validate_json(self.data)


class Pile(Sequence[Decided]):
    """Each is unpacked only when it is looked at."""

    def __init__(self, packed: list[Packed]) -> None:
        self.packed = packed

    def __len__(self) -> int:
        return len(self.packed)

    def __getitem__(self, place: int) -> Decided:  # type: ignore[override]
        return self.packed[place].unpack()
