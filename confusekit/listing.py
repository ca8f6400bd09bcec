"""Names many things in one message."""

from collections.abc import Sequence


def listed(names: Sequence[str], shown: int = 8) -> str:
    """The first few names, and the number of the rest."""
    more = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + more
