"""Names a command after its script, in formats where the script is all that it means."""

import hashlib

MAX_INTENT_LENGTH = 80


def intent_of(script: str) -> str:
    """A long script is cut after a word, and a checksum keeps it apart from others."""
    if len(script) <= MAX_INTENT_LENGTH:
        return script
    start = script[: MAX_INTENT_LENGTH - 12]
    if " " in start[MAX_INTENT_LENGTH // 2 :]:
        start = start.rpartition(" ")[0]
    return f"{start} ... #{hashlib.sha256(script.encode(errors='replace')).hexdigest()[:6]}"
