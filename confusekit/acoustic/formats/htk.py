"""Reads HTK's text model files (MMF) and lists of tied HMMs."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.acoustic.formats.folders import files_matching
from confusekit.acoustic.mixtures import Codebook, Mixture, State, mixture_weights
from confusekit.acoustic.model import (
    MAX_STATES,
    MAX_STATES_IN_PHONE,
    AcousticModel,
    ModelPhone,
    expected_frames,
    require_within,
)
from confusekit.acoustic.tying import INSIDE, NONE, UnitList, padded
from confusekit.errors import InputError, Position
from confusekit.files.project import is_file
from confusekit.files.text import read_bytes, read_text
from confusekit.lexicon.formats.lines import unescape_htk

# A macro or a keyword, with the numbers that follow it.
_TOKEN = re.compile(
    r'(?:(~o|<\w+>)|(~[a-zA-Z])\s*("(?:[^"\\\n]|\\.)*"|[^\s<]+)|[<~])([^<~]*)', re.ASCII
)
_BINARY = re.compile(rb'(~o|~[a-z] "[^"\n]*")\s*:[\x00-\x1f]')
_UNIT = re.compile(r"(?:([^-]+)-)?(.+?)(?:\+([^+]+))?")
_UNSUPPORTED = {
    **dict.fromkeys(("<INVCOVAR>", "<LLTCOVAR>", "<XFORM>", "~i", "~c", "~x"), "full covariances"),
    **dict.fromkeys(("<PARENTXFORM>", "~a"), "adaptation transforms"),
    **dict.fromkeys(("<LAYERKIND>", "<BEGINANN>", "<TARGETSOURCE>"), "a neural network"),
    "<DPROB>": "discrete densities",
}
MAX_GAUSSIANS = 10_000


class _Hmm(NamedTuple):
    states: list[State]
    frames: float


def read_htk(path: Path) -> AcousticModel:
    """`macros` and a list of tied HMMs are read too, where they stand beside the file."""
    paths = [
        path,
        *(other for other in [path.with_name("macros")] if other != path and is_file(other)),
    ]
    macros: dict[tuple[str, str], Any] = {}
    for each in reversed(paths):
        _Parser(each, macros).read()
    hmms: dict[str, _Hmm] = {name: hmm for (kind, name), hmm in macros.items() if kind == "~h"}
    if not hmms:
        raise InputError("defines no HMM (~h)", Position(str(path)))
    for tied_list in files_matching(path.parent, "[Tt]ied*[Ll]ist*")[:1]:
        hmms |= _read_tied_list(tied_list, hmms)
        paths.append(tied_list)

    states = {id(state): state for hmm in hmms.values() for state in hmm.states}
    numbers = {key: number for number, key in enumerate(states)}
    parts = [match.groups() for name in hmms if (match := _UNIT.fullmatch(name))]
    frames = {phone: 0.0 for unit in parts for phone in unit if phone}
    # A monophone's duration comes last, and so replaces its triphones'.
    for unit, hmm in sorted(zip(parts, hmms.values(), strict=True), key=lambda x: x[0].count(None)):
        frames[unit[1]] = hmm.frames
    indices = {phone: index for index, phone in enumerate(frames)}
    units = [(INSIDE, *(indices.get(phone, NONE) for phone in unit)) for unit in parts]
    rows = [[numbers[id(state)] for state in hmm.states] for hmm in hmms.values()]
    return AcousticModel(
        "HTK",
        tuple(map(str, paths)),
        tuple(map(ModelPhone._make, frames.items())),
        UnitList(np.array(units, np.int32), padded(rows)),
        tuple(states.values()),
    )


def _read_tied_list(path: Path, hmms: dict[str, _Hmm]) -> dict[str, _Hmm]:
    """Each line is a physical HMM, or a logical one and the physical HMM that it uses."""
    tied = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if names := [_name(name) for name in line.split()]:
            if len(names) > 2 or names[-1] not in hmms or not names[0]:
                raise InputError(
                    f"the model defines no HMM {names[-1]!r}; it is truncated, or this list "
                    "belongs to another model",
                    Position(str(path), number),
                )
            tied[names[0]] = hmms[names[-1]]
    return tied


def _name(text: str) -> str:
    """HTK quotes names, and writes bytes outside ASCII in octal."""
    if "\\" not in text and '"' not in text:
        return text
    bare = text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
    return unescape_htk(bare).replace("\n", " ")


class _Parser:
    """Descends the grammar in the HTK Book's chapter on HMM definition files."""

    def __init__(self, path: Path, macros: dict[tuple[str, str], Any]) -> None:
        if _BINARY.search(read_bytes(path), 0, 4096):
            raise InputError(
                "is a binary HTK model; write it as text with `HHEd -H FILE -w hmmdefs /dev/null "
                "HMMLIST`",
                Position(str(path)),
            )
        self._file, self._text, self._macros = str(path), read_text(path), macros
        self._tokens = _TOKEN.finditer(self._text)
        self._tied_codebooks: dict[tuple[str, int], Codebook] = {}
        self._offset, self._line, self._state_count = 0, 1, 0
        self._kind = self._label = self._rest = ""
        self._advance()
        self._where = Position(self._file, self._line)

    def read(self) -> None:
        bodies: dict[str, Callable[[], object]] = {
            "~h": self._hmm,
            "~s": self._state,
            "~m": self._gaussian,
            "~t": self._transitions,
            "~u": lambda: self._vector("~u", "<MEAN>"),
            "~v": lambda: self._vector("~v", "<VARIANCE>"),
            "~w": lambda: self._vector("~w", "<SWEIGHTS>"),
        }
        while self._kind:
            kind, label = self._kind, self._label
            if kind[0] != "~" or (kind != "~o" and not label):
                raise self._unexpected("a macro such as ~h")
            self._take(kind)
            if kind in bodies:
                if (kind, label) in self._macros and kind in ("~h", "~s"):
                    raise InputError(f"{kind} {label!r} is defined twice", self._where)
                self._macros[kind, label] = bodies[kind]()
            else:
                # Options, regression trees, durations and an input transform change no divergence.
                while self._kind.startswith("<"):
                    if self._kind in _UNSUPPORTED and self._kind != "<XFORM>":
                        raise self._unexpected("an option")
                    self._advance()

    def _advance(self) -> None:
        match = next(self._tokens, None)
        start = match.start() if match else len(self._text)
        self._line += self._text.count("\n", self._offset, start)
        self._offset = start
        keyword, macro, label, self._rest = match.groups("") if match else ("",) * 4
        self._kind = macro or (keyword if keyword == "~o" else keyword.upper())
        self._label = _name(label)
        if match and not self._kind:
            self._kind = match[0][0]

    def _unexpected(self, wanted: str) -> InputError:
        cause = f"expected {wanted}, not {self._kind}"
        if not self._kind:
            cause = f"ends where {wanted} is expected; the file is truncated"
        elif self._kind in _UNSUPPORTED:
            cause = (
                f"the model uses {_UNSUPPORTED[self._kind]} ({self._kind}); only Gaussian "
                "mixtures with diagonal covariance can be read"
            )
        return InputError(cause, Position(self._file, self._line))

    def _take(self, kind: str) -> list[str]:
        if self._kind != kind or kind in _UNSUPPORTED:
            raise self._unexpected(kind)
        self._where, words = Position(self._file, self._line), self._rest.split()
        self._advance()
        return words

    def _floats(self, words: list[str]) -> NDArray[np.float64]:
        try:
            return np.array(words, float)
        except ValueError:
            raise InputError(
                "expected numbers; the file is truncated or damaged", self._where
            ) from None

    def _count(self, words: list[str], limit: int) -> int:
        if not words or not re.fullmatch("[0-9]{1,9}", words[0]):
            raise InputError("expected a count; the file is truncated or damaged", self._where)
        return require_within(int(words[0]), limit, "items", self._where)

    def _reference(self, kind: str, label: str | None = None) -> Any:
        if label is None:
            label = self._label
            self._take(kind)
        if (kind, label) not in self._macros:
            raise InputError(f"{kind} {label!r} is used but not defined", self._where)
        return self._macros[kind, label]

    def _vector(self, macro: str, keyword: str, dimensions: int = 1) -> Any:
        if self._kind == macro:
            return self._reference(macro)
        words = self._take(keyword)
        size = self._count(words, MAX_GAUSSIANS)
        if len(words) - 1 != size**dimensions:
            raise InputError(
                f"{keyword} has {len(words) - 1} numbers, not {size**dimensions}; the file is "
                "truncated or damaged",
                self._where,
            )
        return self._floats(words[1:]).reshape((size,) * dimensions)

    def _skip(self, *kinds: str) -> None:
        while self._kind in kinds:
            self._advance()

    def _gaussian(self) -> Any:
        if self._kind == "~m":
            return self._reference("~m")
        self._skip("<RCLASS>")
        gaussian = self._vector("~u", "<MEAN>"), self._vector("~v", "<VARIANCE>")
        self._skip("<GCONST>")
        return gaussian

    def _codebook(self, gaussians: list[Any]) -> Codebook:
        if len({len(vector) for gaussian in gaussians for vector in gaussian}) > 1:
            raise InputError("a state's means and variances differ in size", self._where)
        means, variances = np.array(gaussians).swapaxes(0, 1)
        return Codebook.checked(means, variances, self._where)

    def _mixture(self, size: int, exponent: float) -> Mixture:
        if self._kind == "<TMIX>":
            codebook, weights = self._tied_mixture(size)
        else:
            # Components whose weight fell to nothing are left out of the file.
            weights, gaussians = [], []
            while self._kind == "<MIXTURE>":
                weights.append((self._take("<MIXTURE>") or [""])[-1])
                gaussians.append(self._gaussian())
            codebook = self._codebook(gaussians or [self._gaussian()])
        counts = self._floats(weights or ["1"])
        return Mixture(codebook, mixture_weights(counts, self._where), exponent)

    def _tied_mixture(self, size: int) -> tuple[Codebook, list[str]]:
        """`<TMIX> name 0.1 0.3*3` weights the Gaussians name1 to name4."""
        name, *runs = self._take("<TMIX>") or [""]
        weights: list[str] = []
        for weight, _, repeats in (run.partition("*") for run in runs[:size]):
            weights += [weight] * self._count([repeats or "1"], max(size - len(weights), 1))
        if len(weights) != size or len(runs) > size:
            raise InputError(f"<TMIX> does not have {size} weights", self._where)
        if (name, size) not in self._tied_codebooks:
            gaussians = [self._reference("~m", f"{_name(name)}{n + 1}") for n in range(size)]
            self._tied_codebooks[name, size] = self._codebook(gaussians)
        return self._tied_codebooks[name, size], weights

    def _state(self) -> Any:
        if self._kind == "~s":
            return self._reference("~s")
        self._state_count = require_within(self._state_count + 1, MAX_STATES, "states", self._where)
        sizes, exponents = [], []
        if self._kind == "<NUMMIXES>":
            sizes = [self._count([word], MAX_GAUSSIANS) for word in self._take("<NUMMIXES>")]
        if self._kind in ("~w", "<SWEIGHTS>"):
            exponents = self._vector("~w", "<SWEIGHTS>").tolist()
            if not all(0 <= exponent <= 1000 for exponent in exponents):
                raise InputError("a stream weight is not between 0 and 1000", self._where)
        mixtures: list[Mixture] = []
        while self._kind == "<STREAM>" or not mixtures:
            self._skip("<STREAM>")
            stream = slice(len(mixtures), len(mixtures) + 1)
            mixtures.append(self._mixture(*sizes[stream] or [1], *exponents[stream] or [1]))
        self._skip("<DURATION>")
        return tuple(mixtures)

    def _transitions(self) -> Any:
        return self._vector("~t", "<TRANSP>", dimensions=2)

    def _hmm(self) -> _Hmm:
        self._take("<BEGINHMM>")
        states: list[State] = []
        self._skip_options()
        count = self._count(self._take("<NUMSTATES>"), MAX_STATES_IN_PHONE)
        self._skip_options()
        while self._kind == "<STATE>" or not states:
            if self._take("<STATE>") != [str(len(states) + 2)]:
                raise InputError(f"expected state {len(states) + 2}", self._where)
            states.append(self._state())
            self._skip("~d")
        transitions = self._transitions()
        if not len(transitions) == count == len(states) + 2:
            raise InputError(
                f"the HMM does not have the {count} states that it declares", self._where
            )
        # The first and last states emit nothing.
        frames = expected_frames(transitions[1:-1, 1:], self._where)
        self._skip("<DURATION>", "~d")
        self._take("<ENDHMM>")
        return _Hmm(states, frames)

    def _skip_options(self) -> None:
        while self._kind.startswith("<") and self._kind not in ("<NUMSTATES>", "<STATE>"):
            self._advance()
