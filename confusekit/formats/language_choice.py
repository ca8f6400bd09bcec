"""Picks one language where a voice assistant's folder holds several."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

from confusekit.errors import InputError, Position
from confusekit.lexicon.languages import resolve_language

File = TypeVar("File")


def canonical(code: str) -> str:
    return code.strip().lower().replace("_", "-")


def base_language(code: str) -> str:
    return canonical(code).partition("-")[0]


def spoken_language(code: str) -> str | None:
    """espeak-ng's code for a name such as `de` or `pt_BR`, if that is a language that it speaks."""
    if not re.fullmatch(r"[a-z]{2}(-[a-z0-9]{2,4})?", canonical(code)):
        return None
    try:
        return resolve_language(code)
    except InputError:
        return None


def one_language(
    files: Iterable[tuple[str, File]], wanted: str | None, source: Path
) -> tuple[str, list[File], tuple[str, ...]]:
    """From files with their language codes: the code to read, its files, and notes.

    Files that name no language are always read. So is a lone language, whatever is `wanted`.
    """
    by_code: dict[str, list[File]] = {}
    for code, file in files:
        by_code.setdefault(canonical(code), []).append(file)
    unnamed = by_code.pop("", [])
    if len(by_code) < 2:
        code = next(iter(by_code), "")
        return code, by_code.get(code, []) + unnamed, ()
    asked = canonical(wanted or "en")
    base = base_language(asked)
    regions = [
        code for code in ("en-us", f"{base}-{base}", *by_code) if code.startswith(f"{base}-")
    ]
    for code in (asked, base, *regions):
        if code in by_code:
            note = f"read {code} of {len(by_code)} languages; --language picks another"
            return code, by_code[code] + unnamed, () if wanted else (note,)
    raise InputError(
        f"there is nothing in {asked}; give --language with one of {', '.join(sorted(by_code))}",
        Position(str(source)),
    )
