"""What the running command was told. It wins over the environment, also in the app, which shares the process."""

from pathlib import Path

home: Path | None = None
mode: str | None = None
#: Where `contest serve` can be reached.
address: str | None = None
