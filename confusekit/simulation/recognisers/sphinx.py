"""PocketSphinx with its US English model, listening for the sentences of the grammar."""

import pickle
import sys
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from confusekit.errors import InputError
from confusekit.lexicon import dictionary
from confusekit.lexicon.pronouncer import Pronouncer
from confusekit.measures.backoff import nearest_known
from confusekit.phonetics.alphabets import CMU_PHONES
from confusekit.phonetics.inventory import canonical
from confusekit.phonetics.ipa import STRESS, Pronunciation
from confusekit.phonetics.package_data import package_version
from confusekit.simulation.extra import digest, require
from confusekit.simulation.listening import Listener
from confusekit.simulation.recognisers.processes import Process, Processes

NAME = "pocketsphinx"
# Wide beams keep the search's own errors out of the count; a large grammar cannot afford them.
_SMALL_GRAMMAR_ARCS = 1000
_WIDE = {"beam": 1e-80, "pbeam": 1e-80, "wbeam": 1e-60}
_NARROW = {"beam": 1e-55, "pbeam": 1e-55, "wbeam": 1e-35}
_NAMES = {phone: name for name, phone in CMU_PHONES.items()}


class SphinxRecogniser:
    is_parallel = is_repeatable = True

    def __init__(self, name: str, listener: Listener, timeout: float) -> None:
        require(NAME)
        if not listener.language.startswith("en"):
            raise InputError(
                f"PocketSphinx comes with English only; for {listener.language}, name a Wyoming "
                "server or a command with --recogniser"
            )
        self.name, self._listener = f"PocketSphinx {package_version(NAME)}", listener
        self._transitions = lru_cache(None)(self._make_transitions)
        self._processes, self._lock = Processes(), threading.Lock()
        # The decoders that are not at work, each with the contexts that it has been given.
        self._idle: list[tuple[Process, set[int]]] = []
        # Words go by number, since the decoder gives some characters a meaning.
        self._words = listener.vocabulary
        self._numbers = {word: str(number) for number, word in enumerate(self._words)}
        whole = self._transitions(listener.ANY_CONTEXT)
        beams = _WIDE if len(whole) <= _SMALL_GRAMMAR_ARCS else _NARROW
        self._setup = beams, _dictionary(self._words, listener.pronouncer)
        self.identity = digest(self.name, self._setup, listener.identity)

    def transcribe(self, pcm: bytes, context: int) -> str:
        requests: list[Any] = []
        with self._lock:
            if not self._idle:
                program = Path(__file__).with_name("sphinx_program.py")
                self._idle.append(
                    (self._processes.start([sys.executable, "-P", str(program)]), set())
                )
                requests.append(self._setup)
            process, known = self._idle.pop()
            transitions = None if context in known else self._transitions(context)
        known.add(context)
        try:
            for request in (*requests, (str(context), transitions, pcm)):
                pickle.dump(request, process.input)
            process.input.flush()
            numbers = pickle.load(process.output)
        except (OSError, EOFError):
            raise process.failure() from None
        with self._lock:
            self._idle.append((process, known))
        return " ".join(self._words[int(number)] for number in numbers.split())

    def close(self) -> None:
        self._processes.close()

    def _make_transitions(self, context: int) -> list[tuple[Any, ...]]:
        """From state 0 to state 1. The ways on from a state are equally likely."""
        states = self._listener.word_acceptor(context)
        numbers = [*range(2, len(states) + 1), 0]
        transitions: list[tuple[Any, ...]] = []
        for number, (is_final, arcs) in zip(numbers, states, strict=True):
            chance = 1 / (len(arcs) + is_final)
            transitions += [(number, numbers[to], chance, self._numbers[w]) for w, to in arcs]
            transitions += [(number, 1, chance)] * is_final
        return transitions


def _dictionary(words: list[str], pronouncer: Pronouncer) -> list[tuple[str, str]]:
    """The grammar's own pronunciations, in the model's phones."""
    lines = []
    for number, entry in enumerate(pronouncer.entries(words)):
        variants = entry.pronunciations
        if pronouncer.language != dictionary.LANGUAGE:
            american = (canonical(" ".join(phones), dictionary.LANGUAGE) for phones in variants)
            variants = (*american, *(dictionary.look_up(entry.word) if entry.guessed else ()))
        for rank, phones in enumerate(dict.fromkeys(map(_arpabet, variants)), 1):
            lines.append((f"{number}({rank})" if rank > 1 else str(number), phones))
    return lines


def _arpabet(phones: Pronunciation) -> str:
    known = list(_NAMES)
    bare = (phone.lstrip(STRESS) for phone in phones)
    return " ".join(_NAMES.get(p) or _NAMES[known[nearest_known([p], known)[0]]] for p in bare)
