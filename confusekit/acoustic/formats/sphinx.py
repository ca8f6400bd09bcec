"""Reads CMU Sphinx models: continuous, semi-continuous and phonetically tied (PTM)."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from confusekit.acoustic.formats.cursor import Cursor
from confusekit.acoustic.formats.folders import files_matching
from confusekit.acoustic.formats.sphinx_definition import Definition, read_definition
from confusekit.acoustic.mixtures import Codebook, Mixture, mixture_weights
from confusekit.acoustic.model import (
    MAX_STATES,
    MAX_STATES_IN_PHONE,
    AcousticModel,
    ModelPhone,
    expected_frames,
    require_within,
)
from confusekit.acoustic.tying import NONE
from confusekit.errors import InputError, Position
from confusekit.files.project import is_file
from confusekit.kernels import kernel

# The decoder's defaults. Training leaves unused Gaussians with a variance of 0.
VARIANCE_FLOOR = 1e-4
_NATS_IN_WEIGHT_STEP = 2**10 * math.log(1.0001)
_BYTE_ORDERS = {b"\x44\x33\x22\x11": "<", b"\x11\x22\x33\x44": ">"}
MAX_STREAMS = 100


def read_sphinx(means_path: Path) -> AcousticModel:
    folder = means_path.parent
    definition_path = _find_definition(folder)
    definition = read_definition(definition_path)
    require_within(definition.state_count, MAX_STATES, "states", Position(str(definition_path)))
    variances_path, transitions_path = folder / "variances", folder / "transition_matrices"
    means, variances = _read_gaussians(means_path), _read_gaussians(variances_path)
    if [stream.shape for stream in means] != [stream.shape for stream in variances]:
        raise InputError(f"does not have the size of {means_path}", Position(str(variances_path)))
    codebook_count, size, _ = means[0].shape

    weights_path = folder / "mixture_weights"
    shape = (definition.state_count, len(means), size)
    if is_file(weights_path):
        counts = _read_cube(weights_path)
    else:
        weights_path = folder / "sendump"
        counts = _read_sendump(weights_path, shape)
    if counts.shape != shape:
        raise _mismatch(weights_path)
    weights = mixture_weights(counts, Position(str(weights_path)))

    where = Position(str(folder))
    codebooks = [
        [
            Codebook.checked(mean[index], np.maximum(variance[index], VARIANCE_FLOOR), where)
            for mean, variance in zip(means, variances, strict=True)
        ]
        for index in range(codebook_count)
    ]
    kind, codebook_of_state = _share_codebooks(definition, codebook_count, means_path)
    paths = definition_path, means_path, variances_path, weights_path, transitions_path
    return AcousticModel(
        f"CMU Sphinx, {kind}",
        tuple(map(str, paths)),
        _timed_phones(definition, transitions_path),
        definition.tying,
        tuple(
            tuple(map(Mixture, codebooks[index], streams))
            for index, streams in zip(codebook_of_state, weights, strict=True)
        ),
    )


def _find_definition(folder: Path) -> Path:
    """Sphinx-4 and SphinxTrain keep it in a folder of its own, under a longer name."""
    for pattern in ("mdef", "mdef.txt", "*.mdef", "../*.mdef", "../etc/*.mdef"):
        found = files_matching(folder, pattern)
        if len(found) == 1:
            return found[0]
    raise InputError("needs its model definition; copy it here as mdef", Position(str(folder)))


def _mismatch(path: Path) -> InputError:
    return InputError(
        "does not fit the model's other files; it is damaged or belongs to another model",
        Position(str(path)),
    )


def _share_codebooks(definition: Definition, count: int, path: Path) -> tuple[str, list[int]]:
    """As in the decoder, the number of codebooks tells which states share one."""
    tying, state_count = definition.tying, definition.state_count
    if count == state_count:
        return "continuous", list(range(count))
    if count == 1:
        return "semi-continuous", [0] * state_count
    if count != len(definition.phones) or not tying.is_valid(count, state_count):
        raise _mismatch(path)
    codebooks = np.zeros(state_count, int)
    rows, columns = np.nonzero(tying.states != NONE)
    codebooks[tying.states[rows, columns]] = tying.units[rows, 2]
    return "phonetically tied", codebooks.tolist()


def _timed_phones(definition: Definition, path: Path) -> tuple[ModelPhone, ...]:
    matrices, where = _read_cube(path), Position(str(path))
    count, rows, columns = matrices.shape
    require_within(rows, MAX_STATES_IN_PHONE, "states in a phone", where)
    if columns != rows + 1 or not all(0 <= index < count for index in definition.matrices):
        raise _mismatch(path)
    return tuple(
        ModelPhone(name, expected_frames(matrices[index], where))
        for name, index in zip(definition.phones, definition.matrices, strict=True)
    )


class _Parameters(Cursor):
    """A text header, a byte-order mark, sizes, floats and perhaps a checksum."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        if not self.data.startswith(b"s3\n"):
            raise InputError("not a Sphinx-3 parameter file", self.position)
        self._has_checksum = "chksum0" in self.until(b"endhdr\n")
        mark = self.array("u1", 4).tobytes()
        if mark not in _BYTE_ORDERS:
            raise self.error("the byte-order mark is damaged")
        self.byte_order = _BYTE_ORDERS[mark]
        self._start = self.offset

    def sizes(self, count: int) -> list[int]:
        sizes = self.integers(count)
        if min(sizes) < 1:
            raise self.error("a size is not positive; the file is damaged")
        return sizes

    def floats(self, count: int) -> NDArray[Any]:
        if self.integers(1) != [count]:
            raise self.error("the sizes in the header disagree; the file is damaged")
        values = self.array("f4", count)
        if self._has_checksum:
            words, self.offset = (self.offset - self._start) // 4, self._start
            if _checksum(self.array("u4", words).astype(np.uint32)) != self.array("u4", 1)[0]:
                raise self.error("the checksum is wrong; the file is damaged")
        self.require_end()
        return values


@kernel
def _checksum(words: NDArray[np.uint32]) -> int:
    total = 0
    for word in words:
        total = ((total << 20 | total >> 12) + np.int64(word)) & 0xFFFFFFFF  # type: ignore[assignment]
    return total


def _read_gaussians(path: Path) -> list[NDArray[Any]]:
    """For each stream, an array by codebook, Gaussian and feature."""
    file = _Parameters(path)
    codebooks, streams, size = file.sizes(3)
    widths = file.sizes(require_within(streams, MAX_STREAMS, "streams", file.position))
    require_within(codebooks, MAX_STATES, "codebooks", file.position)
    values = file.floats(codebooks * size * sum(widths)).reshape(codebooks, -1)
    parts = np.split(values, np.cumsum(widths[:-1], dtype=int) * size, axis=1)
    return [part.reshape(codebooks, size, -1) for part in parts]


def _read_cube(path: Path) -> NDArray[Any]:
    file = _Parameters(path)
    shape = file.sizes(3)
    return file.floats(math.prod(shape)).reshape(shape)


def _read_sendump(path: Path, shape: tuple[int, int, int]) -> NDArray[Any]:
    """Weights by state, stream and Gaussian, from negative logarithms of 8 or 4 bits."""
    file = Cursor(path)
    file.byte_order = ">" if file.data[:2] == b"\0\0" else "<"  # The title is under 1,000 bytes.
    states, streams, size = shape
    header = {"mixture_count": size, "model_count": states, "feature_count": streams}
    while length := file.integers(1)[0]:
        key, _, value = file.array("u1", length).tobytes().rstrip(b"\0").partition(b" ")
        if value.isdigit():
            header[key.decode(errors="replace")] = int(value[:10])
    if clustered := header.get("cluster_count", 0):
        rows, columns = header["mixture_count"], header["model_count"]
    else:
        rows, columns = file.integers(2)
    # Rows may be padded with unused states.
    if (header["feature_count"], rows) != (streams, size) or columns < states:
        raise _mismatch(path)
    if clustered:
        if clustered not in (15, 16) or header.get("cluster_bits") != 4:
            raise file.error("clustered weights can be read only with 16 clusters of 4 bits")
        centres = file.array("u1", 16)
        packed = file.array("u1", streams * rows * ((columns + 1) // 2))
        steps = centres[np.stack([packed & 15, packed >> 4], axis=-1)]
    else:
        steps = file.array("u1", streams * rows * columns)
    file.require_end()
    by_state = steps.reshape(streams, rows, -1)[:, :, :states].transpose(2, 0, 1)
    weights: NDArray[Any] = np.exp(-_NATS_IN_WEIGHT_STEP * np.ascontiguousarray(by_state))
    return weights
