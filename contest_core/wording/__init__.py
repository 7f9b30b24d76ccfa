"""The only place where data becomes sentences. The English is in the gettext catalogues under `en/`."""

from contest_core.wording.catalogue import Label
from contest_core.wording.text import Text, number, worded
