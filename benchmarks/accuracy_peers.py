"""Other libraries' distances, on confusekit's pronunciations.

Each function returns a row for each of `rows` and a column for each entry.
"""

from functools import cache
from itertools import chain, islice, product

import numpy as np
from panphon.distance import Distance
from phonemenal import core, similarity
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from confusekit.distances.paths import PhraseSet
from confusekit.phonetics.alphabets import CMU_PHONES
from confusekit.phonetics.features import is_vowel

ARPABET = {phone: name for name, phone in CMU_PHONES.items()}


def spelling(entries, rows, pronouncer):
    return process.cdist([entries[row] for row in rows], entries, scorer=Levenshtein.distance)


def levenshtein(entries, rows, pronouncer):
    """RapidFuzz on phones, not divided by length; the closest pronunciations count."""
    ways = [[list(map(_bare, way)) for way in _ways(entry, pronouncer)] for entry in entries]
    said = [ways[row] for row in rows]
    table = process.cdist(list(chain(*said)), list(chain(*ways)), scorer=Levenshtein.distance)
    for axis, groups in enumerate((said, ways)):
        table = np.minimum.reduceat(table, np.cumsum([0, *map(len, groups)])[:-1], axis=axis)
    return table


def panphon(entries, rows, pronouncer):
    """`weighted_feature_edit_distance`: its costs in a compiled loop, checked on one row."""
    peer = _panphon()
    ways = [[_panphon_text(way) for way in _ways(entry, pronouncer)] for entry in entries]
    segments = [[peer.fm.ipa_segs(text) for text in texts] for texts in ways]
    alphabet = sorted(set(chain(*chain(*segments))))
    vectors = [peer.fm.word_to_vector_list(segment, numeric=True)[0] for segment in alphabet]
    costs = np.full((len(alphabet) + 1,) * 2, float(peer.weighted_insertion_cost(vectors[0])))
    costs[:-1, :-1] = [[peer.weighted_substitution_cost(a, b) for b in vectors] for a in vectors]
    phrases, everyone = PhraseSet(segments, alphabet), np.arange(len(entries))
    table = np.array([phrases.edits(np.full_like(everyone, r), everyone, costs)[0] for r in rows])
    own = [
        min(peer.weighted_feature_edit_distance(a, b) for a, b in product(ways[rows[0]], texts))
        for texts in ways[:40]
    ]
    np.testing.assert_allclose(table[0, :40], own)
    return table


def phonemenal(entries, rows, pronouncer):
    """One minus `composite`. It gets a dictionary with phrases in it, and so downloads none."""
    dictionary = {e: [list(map(_arpabet, way)) for way in _ways(e, pronouncer)] for e in entries}
    core.get_dict = lambda: dictionary
    return np.array([[1 - similarity.composite(entries[r], e) for e in entries] for r in rows])


_panphon = cache(Distance)


def _ways(entry, pronouncer):
    words = [word.pronunciations for word in pronouncer.entries(entry.split())]
    return [list(chain(*way)) for way in islice(product(*words), 16)]


def _bare(phone):
    return phone.lstrip("ˈ")


def _arpabet(phone):
    return ARPABET[_bare(phone)] + ("1" if phone[0] == "ˈ" else "0") * is_vowel(phone)


def _panphon_text(phones):
    spellings = {"ɚ": "ə˞", "tʃ": "t͡ʃ", "dʒ": "d͡ʒ"}
    return "".join(spellings.get(phone, phone) for phone in map(_bare, phones))
