"""What may be attached to a case. Attachments are only ever downloaded, never shown or opened."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from contest_core.cases.case import Attachment
from contest_core.errors import InputError

MAX_MEGABYTES, MAX_COUNT = 10, 20
#: How a file of each type starts.
TYPES = {"pdf": b"%PDF-", "png": b"\x89PNG", "jpg": b"\xff\xd8\xff", "jpeg": b"\xff\xd8\xff", "txt": b""}
LIMITS = f"PDF, PNG, JPEG or plain text; at most {MAX_MEGABYTES} MB each, and {MAX_COUNT} files for a case."
_LONGEST_NAME = 200


class Upload(NamedTuple):
    name: str
    content: bytes


def describe(uploads: Sequence[Upload], present: Sequence[Attachment] = ()) -> tuple[Attachment, ...]:
    """Check all uploads, and number them after those that the case has."""
    problems = [f"{upload.name[:_LONGEST_NAME]}: {fault}." for upload in uploads if (fault := _fault(upload))]
    if len(present) + len(uploads) > MAX_COUNT:
        problems.append(f"That makes {len(present) + len(uploads)} files, and a case holds at most {MAX_COUNT}.")
    if problems:
        raise InputError(*problems)
    return tuple(
        Attachment(number=number, name=name, size=len(content), sha256=hashlib.sha256(content).hexdigest())
        for number, (name, content) in enumerate(uploads, len(present) + 1)
    )


def _fault(upload: Upload) -> str:
    start = TYPES.get(suffix := upload.name.rpartition(".")[2].lower())
    if start is None or "." not in upload.name:
        return "only PDF, PNG, JPEG and plain text files can be attached"
    if len(upload.name) > _LONGEST_NAME:
        return f"the name is longer than {_LONGEST_NAME} characters"
    if not upload.content:
        return "the file is empty"
    if len(upload.content) > MAX_MEGABYTES * 2**20:
        return f"the file is larger than {MAX_MEGABYTES} MB"
    return "" if upload.content.startswith(start) else f"the content is not that of a .{suffix} file"


def file_name(attachment: Attachment) -> str:
    """A name to save it under, which no system reads as a path. The case keeps the name as it was given."""
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c in ".- " else "_" for c in attachment.name)
    return f"{attachment.number}-{re.sub(r'[._]{2,}', '.', kept).lstrip('.')}"
