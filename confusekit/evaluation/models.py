"""Describes an acoustic model, and compiles it to a table of state divergences."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from confusekit.acoustic.compiled_model import shipped_model, write_compiled
from confusekit.acoustic.divergence import state_divergences
from confusekit.acoustic.inventory import Inventory
from confusekit.acoustic.loading import read_model
from confusekit.acoustic.model import DIVERGENCES, AcousticModel, check_divergence
from confusekit.acoustic.tying import NONE, UnitList
from confusekit.errors import InputError, Position
from confusekit.files.outputs import reserved
from confusekit.files.text import MAX_FILE_BYTES
from confusekit.lexicon.languages import resolve_language
from confusekit.phonetics.alphabets import is_silence
from confusekit.tabular import Tabular


@dataclass(frozen=True)
class PhoneSummary:
    name: str
    # Empty for silence, noise and names that are not understood.
    ipa: str
    is_silence: bool
    frames: float


@dataclass(frozen=True, repr=False)
class ModelSummary(Tabular):
    """An acoustic model's size, and how its phone names are read. A row is one phone."""

    format: str
    files: tuple[str, ...]
    language: str
    alphabet: str
    # How many phones decide a state: 1 for monophones, 3 for triphones.
    context_width: int
    states: int
    # A compiled model has no Gaussians; it has divergences.
    gaussians: int
    features_in_streams: tuple[int, ...]
    divergences: tuple[str, ...]
    phones: tuple[PhoneSummary, ...]

    def to_rows(self) -> list[dict[str, object]]:
        return list(map(dataclasses.asdict, self.phones))

    def _headline(self) -> str:
        return f"{self.format}, {len(self.phones):,} phones, {self.states:,} states"


def inspect_model(path: str | Path | None = None, *, language: str | None = None) -> ModelSummary:
    """What the model at `path` holds, by default the shipped one, and how its phones are read.

    Args:
        path: A model's folder or zip, one of its files, or a compiled model.
        language: The language of its phones; by default US English.

    Raises:
        InputError: The files are missing, damaged or of a model without Gaussian mixtures.
    """
    language = resolve_language(language or "en-us")
    return _summary(shipped_model() if path is None else read_model(Path(path)), language)


def compile_model(
    path: str | Path,
    output: str | Path,
    *,
    divergences: Sequence[str] = (),
    monophones: bool = False,
    language: str | None = None,
    workers: int | None = None,
) -> ModelSummary:
    """Write the divergences of all state pairs to `output`, a `.npz` file for use as `model`.

    Args:
        path, language: As for `inspect_model`.
        divergences: "kl", "bhattacharyya" or, by default, both.
        monophones: Keep only the context-independent states.
        workers: Threads; by default all cores.

    Returns:
        The summary of the compiled model.

    Raises:
        InputError: The model cannot be read, or `output` cannot or must not be written.
    """
    language, output = resolve_language(language or "en-us"), Path(output)
    divergences = sorted(set(map(check_divergence, divergences or DIVERGENCES)))
    with reserved(output):
        model = read_model(Path(path))
    if model.tables:
        raise InputError("is already compiled", model.position)
    if output.suffix != ".npz" and output.is_file():
        raise InputError("exists and is no .npz file, so it is kept", Position(str(output)))
    if monophones:
        model = _monophones(model)
    size = 4 * model.state_count**2 * len(divergences)
    if size > 0.95 * MAX_FILE_BYTES:
        raise InputError(
            f"its table would take {size >> 20} MB, and the limit for a file is "
            f"{MAX_FILE_BYTES >> 20} MB; choose one --divergence or --monophones, or use the model "
            "as it is",
            model.position,
        )
    tables = {name: state_divergences(model.states, name, workers) for name in divergences}
    compiled = dataclasses.replace(model, files=(str(output),), states=(), tables=tables)
    write_compiled(compiled, output)
    return _summary(compiled, language)


def _monophones(model: AcousticModel) -> AcousticModel:
    if model.tying.context_width == 1:
        return model
    if not isinstance(model.tying, UnitList) or not len((tying := model.tying.monophones()).units):
        raise InputError("has no context-independent states", model.position)
    used = np.unique(tying.states[tying.states != NONE])
    numbers = np.where(tying.states == NONE, NONE, np.searchsorted(used, tying.states))
    return dataclasses.replace(
        model,
        tying=UnitList(tying.units, numbers.astype(np.int32)),
        states=tuple(model.states[state] for state in used),
    )


def _summary(model: AcousticModel, language: str) -> ModelSummary:
    inventory = Inventory(model, language)
    codebooks = {mixture.codebook for state in model.states for mixture in state}
    return ModelSummary(
        model.format,
        model.files,
        language,
        inventory.alphabet,
        model.tying.context_width,
        model.state_count,
        sum(len(codebook.means) for codebook in codebooks),
        tuple(mixture.codebook.means.shape[1] for state in model.states[:1] for mixture in state),
        tuple(sorted(model.tables)),
        tuple(
            PhoneSummary(name, " ".join(inventory.meaning(name)), is_silence(name), frames)
            for name, frames in model.phones
        ),
    )
