"""Regular expressions from users' files, which are only run where they cannot take long."""

import re
from collections.abc import Callable
from typing import Any

MAX_MATCHED_LENGTH = 100


def is_quick(pattern: str) -> bool:
    """Whether it has too few repeats and choices to backtrack for long on a short text."""
    repeats, choices = len(re.findall(r"[*+{]", pattern)), len(re.findall(r"[(?]", pattern))
    return repeats <= 2 and choices <= 6 and not re.search(r"\)[*+{]", pattern)


def _bounded(function: Callable[..., Any]) -> Callable[..., Any]:
    def bounded(pattern: str | re.Pattern[str], *args: Any, **keywords: Any) -> Any:
        texts = [arg for arg in (*args, *keywords.values()) if isinstance(arg, str)]
        is_short = all(len(text) <= MAX_MATCHED_LENGTH for text in texts)
        if not (is_short and is_quick(getattr(pattern, "pattern", str(pattern)))):
            raise ValueError
        result = function(pattern, *args, **keywords)
        return getattr(texts[-1], "derive", lambda same: same)(result) if texts else result

    return bounded


REGEX_FUNCTIONS = {
    f"re.{function.__name__}": _bounded(function)
    for function in (re.compile, re.findall, re.fullmatch, re.match, re.search, re.split, re.sub)
}
