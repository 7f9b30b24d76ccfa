"""A count with its noun."""


def counted(number: int, one: str, many: str = "") -> str:
    """`many` is needed where it is not `one` with an s."""
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"
