"""Reads Kaldi GMM models: `final.mdl`, `tree` and `phones.txt`, binary or text."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.acoustic.formats.cursor import Cursor
from confusekit.acoustic.formats.kaldi_phones import find_phone_names
from confusekit.acoustic.mixtures import Codebook, Mixture, State, mixture_weights
from confusekit.acoustic.model import (
    MAX_PHONES,
    MAX_STATES,
    MAX_STATES_IN_PHONE,
    AcousticModel,
    ModelPhone,
    expected_frames,
    require_within,
)
from confusekit.acoustic.tying import NONE, DecisionTree, padded
from confusekit.errors import InputError, Position
from confusekit.files.text import read_text

_WORD = re.compile(rb"\s*(\S+)\s?")
_MAX_CONTEXT = 11
_MAX_OPEN_BRANCHES = 100_000


class _TopologyState(NamedTuple):
    # NONE in a state that emits nothing.
    state_class: int
    targets: list[int]


class _File(Cursor):
    """Kaldi's basic types. A binary file starts with NUL and B."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.is_binary = self.data.startswith(b"\0B")
        if self.is_binary:
            self.offset = 2
        else:
            self.data = read_text(path).encode()

    def word(self) -> str:
        if not (match := _WORD.match(self.data, self.offset)):
            raise self.truncated()
        self.offset = match.end()
        return match[1][:40].decode(errors="replace")

    def expect(self, *words: str) -> str:
        if (word := self.word()) in words:
            return word
        if word.startswith(("<Nnet", "<SGMM")):
            kind = "a neural" if word.startswith("<Nnet") else "a subspace"
            raise InputError(
                f"is {kind} model ({word}), and the hmm measure needs Gaussian mixtures; use the "
                "GMM model that made its alignments, such as exp/tri3",
                self.position,
            )
        if self.offset == len(self.data):
            raise self.truncated()
        raise self.error(f"expected {' or '.join(words)}, not {word!r}; the file is damaged")

    def parse(self, words: list[str], kind: type) -> NDArray[Any]:
        try:
            return np.array(words, kind)
        except (ValueError, OverflowError):
            raise self.error("expected a number; the file is damaged") from None

    def integer(self) -> int:
        if not self.is_binary:
            return int(self.parse([self.word()], np.int32)[0])
        self._size_mark()
        return self.integers(1)[0]

    def skip_float(self) -> None:
        self.array("u1", int(self.array("u1", 1)[0]))

    def count(self, limit: int, what: str) -> int:
        return require_within(self.integer(), limit, what, self.position)

    def integer_list(self) -> list[int]:
        if self.is_binary:
            return self.integers(self.integer())
        self.expect("[")
        values: list[int] = self.parse(self.until(b"]").split(), np.int32).tolist()
        return values

    def floats(self, columns: int | None = None) -> NDArray[np.float64]:
        """A vector, or a matrix of that many columns."""
        if self.is_binary:
            kind = self.expect(*(("FM", "DM") if columns else ("FV", "DV")))
            count = self.integer() * (self.integer() if columns else 1)
            with np.errstate(invalid="ignore"):
                values = self.array("f4" if kind[0] == "F" else "f8", count).astype(np.float64)
        else:
            self.expect("[")
            values = self.parse(self.until(b"]").split(), np.float64)
        if columns and len(values) % columns:
            raise self.error(f"a matrix does not have {columns} columns; the file is damaged")
        return values.reshape(-1, columns) if columns else values

    def _size_mark(self) -> None:
        if self.array("i1", 1)[0] not in (4, -4):  # Negative for an unsigned integer.
            raise self.error("expected an integer; the file is damaged")


def read_kaldi(path: Path) -> AcousticModel:
    file = _File(path)
    file.expect("<TransitionModel>")
    file.expect("<Topology>")
    topology = _binary_topology(file) if file.is_binary else _text_topology(file)
    frames, used = _read_transitions(file, topology)
    states = _read_states(file)

    tree_path = path.with_name("tree")
    names_path, names = find_phone_names(path.parent, max(topology))
    if missing := topology.keys() - names.keys():
        raise InputError(
            f"has no phone {min(missing)}; it belongs to another model", Position(str(names_path))
        )
    phones = range(1, max(topology) + 1)
    classes = [
        [state.state_class for state in topology.get(phone, ()) if state.state_class != NONE]
        for phone in phones
    ]
    tree = DecisionTree(*_read_tree(tree_path), padded(classes))
    if set(tree.nodes[tree.nodes[:, 0] == tree.LEAF, 1].tolist()) != used:
        raise InputError(
            f"has other states than {path}; it belongs to another model", Position(str(tree_path))
        )
    return AcousticModel(
        "Kaldi",
        (str(path), str(tree_path), str(names_path)),
        tuple(ModelPhone(names.get(phone, "<eps>"), frames.get(phone, 0)) for phone in phones),
        tree,
        states,
    )


def _binary_topology(file: _File) -> dict[int, list[_TopologyState]]:
    phones, entry_of_phone = file.integer_list(), file.integer_list()
    # -1 announces a second class for self-loops, as chain models have.
    has_loop_class = (count := file.integer()) == -1
    entries: list[list[_TopologyState]] = []
    for _ in range(file.integer() if has_loop_class else count):
        entries.append([])
        for _ in range(file.count(MAX_STATES_IN_PHONE, "states in a phone")):
            entries[-1].append(state := _TopologyState(file.integer(), []))
            if has_loop_class:
                file.integer()
            for _ in range(file.integer()):
                state.targets.append(file.integer())
                file.skip_float()
    file.expect("</Topology>")
    try:
        return {phone: entries[entry_of_phone[phone]] for phone in phones}
    except IndexError:
        raise file.error("a phone has no topology; the file is damaged") from None


def _text_topology(file: _File) -> dict[int, list[_TopologyState]]:
    topology = {}
    while file.expect("<TopologyEntry>", "</Topology>") == "<TopologyEntry>":
        file.expect("<ForPhones>")
        entry: list[_TopologyState] = []
        for phone in file.parse(file.until(b"</ForPhones>").split(), np.int32).tolist():
            topology[phone] = entry
        while file.expect("<State>", "</TopologyEntry>") == "<State>":
            file.integer()
            state_class, targets = NONE, []
            parts = "<PdfClass>", "<ForwardPdfClass>", "<SelfLoopPdfClass>", "<Transition>"
            while (part := file.expect(*parts, "</State>")) != "</State>":
                number = file.integer()
                if part == "<Transition>":
                    targets.append(number)
                    file.word()
                elif part != "<SelfLoopPdfClass>":
                    state_class = number
            entry.append(_TopologyState(state_class, targets))
        require_within(len(entry), MAX_STATES_IN_PHONE, "states in a phone", file.position)
    return topology


def _read_transitions(
    file: _File, topology: dict[int, list[_TopologyState]]
) -> tuple[dict[int, float], set[int]]:
    """Each phone's frames, under its contexts' mean probabilities, and the states in use."""
    for phone in (min(topology, default=0), max(topology, default=0)):
        require_within(phone, MAX_PHONES, "phones", file.position)
    kind = file.expect("<Triples>", "<Tuples>")
    width = 3 if kind == "<Triples>" else 4
    rows = [[file.integer() for _ in range(width)] for _ in range(file.integer())]
    file.expect(kind.replace("<", "</"))
    file.expect("<LogProbs>")
    probabilities = np.exp(np.minimum(file.floats(), 0))
    file.expect("</LogProbs>")
    file.expect("</TransitionModel>")
    counts = {phone: np.zeros((len(entry) - 1, len(entry))) for phone, entry in topology.items()}
    first = 1  # Transitions are numbered from 1.
    try:
        for phone, state, *_ in rows:
            targets = topology[phone][state].targets
            counts[phone][state, targets] += probabilities[first : first + len(targets)]
            first += len(targets)
        if first != len(probabilities) or not all(map(len, counts.values())):
            raise ValueError
    except (LookupError, ValueError):
        raise file.error("the transitions do not fit the topology; the file is damaged") from None
    frames = {phone: expected_frames(matrix, file.position) for phone, matrix in counts.items()}
    return frames, {state for row in rows for state in row[2:]}


def _read_states(file: _File) -> tuple[State, ...]:
    file.expect("<DIMENSION>")
    features = file.count(10_000, "features")
    file.expect("<NUMPDFS>")
    states = []
    for _ in range(file.count(MAX_STATES, "states")):
        file.expect("<DiagGMM>", "<DiagGMMBegin>")
        if file.expect("<GCONSTS>", "<WEIGHTS>") == "<GCONSTS>":
            file.floats()
            file.expect("<WEIGHTS>")
        weights = mixture_weights(file.floats(), file.position)
        file.expect("<MEANS_INVVARS>")
        scaled_means = file.floats(features)
        file.expect("<INV_VARS>")
        precisions = file.floats(features)
        file.expect("</DiagGMM>", "<DiagGMMEnd>")
        if not len(weights) == len(scaled_means) == len(precisions):
            raise file.error("a state's weights, means and variances differ in number")
        with np.errstate(all="ignore"):
            codebook = Codebook.checked(scaled_means / precisions, 1 / precisions, file.position)
        states.append((Mixture(codebook, weights),))
    return tuple(states)


def _read_tree(path: Path) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Without recursion: real trees are hundreds of questions deep."""
    file = _File(path)
    file.expect("ContextDependency")
    width, centre = file.count(_MAX_CONTEXT, "phones of context"), file.integer()
    file.expect("ToPdf")
    nodes: list[list[int]] = []
    edges: list[tuple[int, int, int]] = []
    # What comes next: a closing bracket, or a branch with its parent and answers (None: the rest).
    pending: list[str | tuple[int, list[int] | None]] = ["EndContextDependency", (NONE, [])]
    while pending:
        if isinstance(expected := pending.pop(), str):
            file.expect(expected)
            continue
        if (kind := file.expect("CE", "SE", "TE", "NULL")) == "NULL":
            continue
        (parent, answers), node, key = expected, len(nodes), file.integer()
        if answers is None:
            nodes[parent][1] = node
        edges += [(parent, answer, node) for answer in answers or ()]
        if kind == "CE":
            nodes.append([DecisionTree.LEAF, key])
            continue
        if not (-1 <= key < width and 0 <= centre < width):
            raise file.error("a question is outside the context; the file is damaged")
        nodes.append([DecisionTree.ASKS_CLASS if key == -1 else key - centre, NONE])
        if kind == "SE":
            pending += ["}", (node, None), (node, file.integer_list()), "{"]
        else:
            # Each branch takes at least five bytes.
            size = file.count(
                min((len(file.data) - file.offset) // 5, _MAX_OPEN_BRANCHES - len(pending)),
                "branches",
            )
            pending += [")", *((node, [answer]) for answer in reversed(range(size))), "("]
    return np.array(nodes, np.int32).reshape(-1, 2), np.array(edges, np.int32).reshape(-1, 3)
