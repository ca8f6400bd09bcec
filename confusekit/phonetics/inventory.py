"""Folds IPA from any source into the one inventory of a language."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from confusekit.phonetics.accents import BETWEEN, Accent, accent_of
from confusekit.phonetics.ipa import STRESS, TIE, Pronunciation, UnknownPhone, is_nucleus, segments

_LONGEST_RUN = 2


def canonical(ipa: str, language: str) -> Pronunciation:
    """The phones of IPA text, with or without spaces."""
    return tuple(canonical_texts([ipa], language)[0].split())


def canonical_texts(ipas: Sequence[str], language: str) -> list[str]:
    """The same for many at once, which is far quicker. Each phone has a space on both sides."""
    accent, text = accent_of(language), f" {BETWEEN} ".join(ipas)
    if text.count(BETWEEN) >= max(len(ipas), 1):
        raise UnknownPhone(BETWEEN, "the IPA")
    for pattern, replacement in accent.before:
        text = pattern.sub(replacement, text)
    tokens = text.split()
    folded = {token: _spaced_phones(token, accent) for token in dict.fromkeys(tokens)}
    text = " " + "".join(map(folded.__getitem__, tokens))
    if f"{STRESS} " in text:
        text = f" {' '.join(_place_stress(text.split()))} "
    for pattern, replacement in accent.after:
        text = pattern.sub(replacement, text)
    return text.split(BETWEEN) if ipas else []


def readings(ipa: str, language: str) -> list[Pronunciation]:
    """The phones, and the other phones that an ambiguous letter may stand for."""
    return [canonical(text, language) for text in (ipa, *other_readings(ipa, language))]


def other_readings(ipa: str, language: str) -> list[str]:
    return [ipa.replace(a, b) for a, b in accent_of(language).ambiguous if a in ipa]


def write_phones(phones: Pronunciation, language: str) -> str:
    """Text that reads back as these phones and no others."""
    text = " ".join(phones)
    return text if readings(text, language) == [phones] else " . ".join(phones)


@lru_cache(maxsize=1 << 14)
def _spaced_phones(token: str, accent: Accent) -> str:
    """A stress mark stays a phone only if its vowel is in a later token."""
    if token == BETWEEN:
        return f"{token} "
    phones = _fold_token(token, accent)
    last = next((p for p in reversed(phones) if p == STRESS or is_nucleus(p)), "")
    return "".join(f"{phone} " for phone in [*_place_stress(phones), *[STRESS] * (last == STRESS)])


def _fold_token(token: str, accent: Accent) -> tuple[str, ...]:
    """The phones and stress marks of text without spaces, whatever stands around it."""
    pieces = [
        part
        for segment in segments(token)
        for part in (segment.split(TIE) if accent.ignored else [segment.replace(TIE, "")])
    ]
    phones: list[str] = []
    start = 0
    while start < len(pieces):
        for length in range(min(_LONGEST_RUN, len(pieces) - start), 0, -1):
            folded = _fold_run(pieces[start : start + length], accent)
            if folded is not None:
                phones += folded.split()
                start += length
                break
    return tuple(phones)


def _fold_run(run: list[str], accent: Accent) -> str | None:
    if len(run) > 1 and not all(run):
        return None
    text = "".join(run)
    plain = "".join(sign for sign in text if sign not in accent.ignored)
    if len(run) == 1:
        with_length = plain + "ː" * ("ː" in text)
        spellings = [text, with_length, plain]
        return next((accent.folds[s] for s in spellings if s in accent.folds), plain)
    if "ː" in run[0] and text not in accent.folds:
        return None
    if not accent.ignored and run[0] + run[1][0] in accent.folds:
        return accent.folds[run[0] + run[1][0]] + run[1][1:]
    return accent.folds.get(text, accent.folds.get(plain))


def _place_stress(phones: Iterable[str]) -> list[str]:
    """Moves each stress mark from the start of its syllable to the vowel."""
    placed, pending = [], ""
    for phone in phones:
        if phone == STRESS:
            pending = STRESS
        elif phone[0] in (STRESS, BETWEEN):
            placed.append(phone)
            pending = ""
        elif pending and is_nucleus(phone):
            placed.append(pending + phone)
            pending = ""
        else:
            placed.append(phone)
    return placed
