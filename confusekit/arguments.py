"""Arguments that may be one text or several."""

from collections.abc import Iterable


def several(texts: Iterable[str]) -> list[str]:
    """Each text once. A lone string is one text, not its letters."""
    return [texts] if isinstance(texts, str) else list(dict.fromkeys(texts))
