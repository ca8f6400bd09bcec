"""What a wording costs to say."""

from collections.abc import Iterable

from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.lexicon.words import is_opaque
from confusekit.phonetics.ipa import STRESS, is_nucleus


def count_syllables(pronouncer: Pronouncer, words: Iterable[str]) -> int:
    """In each word's usual pronunciation. A wildcard or an open slot has none."""
    entries = pronouncer.entries([word for word in words if not is_opaque(word)])
    return sum(
        max(1, sum(is_nucleus(phone.removeprefix(STRESS)) for phone in entry.pronunciations[0]))
        for entry in entries
    )
