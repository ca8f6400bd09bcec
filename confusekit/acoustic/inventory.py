"""From a language's phones to a model's phones and their states."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise, product

from confusekit.acoustic.model import AcousticModel
from confusekit.acoustic.tying import BEGIN, END, INSIDE, NONE, SINGLE, UnitList, word_position
from confusekit.errors import InputError
from confusekit.phonetics.alphabets import (
    OWN,
    alphabet_of_model,
    is_silence,
    map_phone_names,
    to_ipa,
)
from confusekit.phonetics.ipa import STRESS, segments

_POSITIONS = {"_I": INSIDE, "_B": BEGIN, "_E": END, "_S": SINGLE}
# Whole-word models give each word its own phones (N_nine, N_nine_2). Sphinx's digit models also
# spell four vowels in their own way.
_WORD_TAG = re.compile(r"_[a-z]{2,}(_\d)?$")
_DIGIT_VOWELS = {"II": "IY", "I": "IH", "E": "AX", "OO": "UW"}
# The inventories fold these into one phone with their stressed forms; many models keep them apart.
_REDUCED = {"AX", "AXR", "ə", "ɚ", "@", "@`"}
_STRESSED_FORMS = {"ʌ": "ə", "ɝ": "ɚ"}


class Inventory:
    def __init__(self, model: AcousticModel, language: str) -> None:
        self._model, self._language = model, language
        # A phone's name without its word position, and the model's phone at each position.
        self._positions: dict[str, dict[int, int]] = defaultdict(dict)
        self._silence = NONE
        for index, (name, _) in enumerate(model.phones):
            stem = name[:-2] if name[-2:] in _POSITIONS else name
            self._positions[stem][_POSITIONS.get(name[len(stem) :], NONE)] = index
            if name.lower() == "sil":
                self._silence = index
        spellings = {stem: _spelling(stem) for stem in self._positions}
        self.alphabet = alphabet_of_model(set(spellings.values()), language)
        is_known = self.alphabet != "own names"
        meanings = map_phone_names(set(spellings.values()), language) if is_known else {}
        self._meanings = {stem: meanings.get(name, ()) for stem, name in spellings.items()}
        ranked: dict[str, dict[tuple[int, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
        for stem, meaning in self._meanings.items():
            for stress in ("", STRESS) if len(meaning) == 1 else ():
                phone = stress + meaning[0].lstrip(STRESS)
                ranked[phone][self._misfit(spellings[stem], meaning[0], phone)].append(stem)
        self._stems = {phone: stems[min(stems)] for phone, stems in ranked.items()}
        self._stems |= {OWN + name: [name] for name in self.names}

    @property
    def phones(self) -> list[str]:
        """The language's phones that the model has, without stress."""
        return [phone for phone in self._stems if not phone.startswith((STRESS, OWN))]

    @property
    def names(self) -> frozenset[str]:
        """The model's names for the phones of speech, without word positions."""
        return frozenset(name for name in self._positions if not is_silence(name))

    def meaning(self, name: str) -> tuple[str, ...]:
        """The phones that a model's phone stands for; none for silence and unknown names."""
        return self._meanings[name[:-2] if name[-2:] in _POSITIONS else name]

    def states(self, phones: Sequence[str]) -> list[int]:
        """The states of the phones said as one word between silences.

        Word boundaries inside are ignored, so that "ice cream" and "I scream" are alike.
        """
        stems = [self._stems[part] for phone in phones for part in self._parts(phone, phones)]
        choices = [
            [self._at_position(stem, word_position(index, len(stems))) for stem in alternatives]
            for index, alternatives in enumerate(stems)
        ]
        chosen: list[int] = []
        for choice, following in pairwise([*choices, [self._silence]]):
            chosen.append(self._choose(chosen[-1] if chosen else self._silence, choice, following))
        states = []
        for index, phone in enumerate(chosen):
            if not (found := self._model.tying.states_at(chosen, index, self._silence)):
                raise InputError(
                    f"the model has no states for {self._model.phones[phone].name} in "
                    f"{_shown(phones)}; an HTK model needs its tiedlist beside it",
                    self._model.position,
                )
            states += found
        return states

    def _misfit(self, name: str, meaning: str, phone: str) -> tuple[int, ...]:
        """Orders the names that fold to one phone: T before the flap DX, AH1 before AH2."""
        stressed, ipa = phone.startswith(STRESS), to_ipa(name, self.alphabet).lstrip(STRESS)
        is_reduced = (name.upper() if self.alphabet == "ARPAbet" else name) in _REDUCED
        return (
            meaning.startswith(STRESS) != stressed,
            _STRESSED_FORMS.get(ipa, ipa) != phone.lstrip(STRESS),
            is_reduced == stressed,
            name.endswith("2"),
            len(name),
        )

    def _parts(self, phone: str, phones: Sequence[str]) -> list[str]:
        """A model may have an affricate or a diphthong only as its two halves."""
        if phone in self._stems:
            return [phone]
        if not self.phones:
            raise InputError(
                "the model has phone names of its own; give its lexicon with --lexicon",
                self._model.position,
            )
        parts = [part for part in segments(phone) if part not in ("", STRESS)]
        if not all(part in self._stems for part in parts):
            raise InputError(
                f"the model lacks the phone /{phone.lstrip(STRESS)}/ of {_shown(phones)} "
                f"({self._language}); `confusekit model` lists its phones, and --lexicon can give "
                "the word a pronunciation that uses them",
                self._model.position,
            )
        return parts

    def _at_position(self, stem: str, position: int) -> int:
        indices = self._positions[stem]
        return indices.get(position, indices.get(NONE, min(indices.values())))

    def _choose(self, left: int, phones: list[int], after: list[int]) -> int:
        """Of a whole-word model's several phones for one sound, one that fits its neighbours."""
        tying = self._model.tying
        if len(phones) > 1 and isinstance(tying, UnitList):
            for phone, right in product(phones, after):
                if tying.lists(left, phone, right):
                    return phone
        return phones[0]


def _shown(phones: Sequence[str]) -> str:
    return "/" + " ".join(phone.removeprefix(OWN) for phone in phones) + "/"


def _spelling(stem: str) -> str:
    bare = _WORD_TAG.sub("", stem)
    return stem if bare == stem else _DIGIT_VOWELS.get(bare, bare)
