"""Which of the formats that a route offers the caller prefers (RFC 9110, 12.5.1)."""

from collections.abc import Sequence


def preferred(accept: str, offered: Sequence[str]) -> str:
    """By weight, and then one that is named before one that a wildcard covers. Of equals, the first offered."""
    weights = dict(map(_weighed, accept.lower().split(",")))

    def rank(kind: str) -> tuple[float, bool]:
        patterns = (kind, f"{kind.partition('/')[0]}/*", "*/*")
        weight = next((weights[pattern] for pattern in patterns if pattern in weights), 0)
        return weight, weight > 0 and kind in weights

    return max(offered, key=rank)


def _weighed(item: str) -> tuple[str, float]:
    kind, *parameters = (part.strip() for part in item.split(";"))
    for parameter in parameters:
        if parameter.startswith("q="):
            try:
                return kind, float(parameter.removeprefix("q="))
            except ValueError:
                break
    return kind, 1
