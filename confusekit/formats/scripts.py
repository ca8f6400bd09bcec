"""How formats whose commands are scripts name them, and what they left out, in a report."""

import hashlib
from collections.abc import Iterable

from confusekit.listing import listed

MAX_INTENT_LENGTH = 80


def intent_of(script: str) -> str:
    """A long script is cut after a word, and a checksum keeps it apart from others."""
    if len(script) <= MAX_INTENT_LENGTH:
        return script
    start = script[: MAX_INTENT_LENGTH - 12]
    if " " in start[MAX_INTENT_LENGTH // 2 :]:
        start = start.rpartition(" ")[0]
    return f"{start} ... #{hashlib.sha256(script.encode(errors='replace')).hexdigest()[:6]}"


def note(subject: str, names: Iterable[str]) -> str:
    found = sorted(set(names))
    return f"{subject}: {listed(found, 3)}" if found else ""
