"""Which commands a template recogniser confuses in a designer's own recordings.

The recogniser is Kim and Un's: each speaker's first take of a command is its template, and the
speaker's other takes are recognised against those templates.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from confusekit.acoustic import audio
from confusekit.acoustic.local_cost import CostTransform
from confusekit.acoustic.utterances import Utterance, find_utterances
from confusekit.distances.warp import frame_matrix
from confusekit.errors import InputError, Position
from confusekit.kernels import in_threads
from confusekit.tabular import Tabular

# In bels, from nothing to beyond the distance between frames of one sound.
THRESHOLDS = tuple(CostTransform(threshold=step / 4) for step in range(11))
POWERS = tuple(CostTransform(power=power) for power in (1.0, 1.5, 2.0, 2.5, 3.0, 4.0))
MAX_COMMANDS = 2_000
_FILES_NAMED = 20


@dataclass(frozen=True)
class RecordedPair:
    a: str
    b: str
    # The mean distance from one's takes to the other's template.
    distance: float
    a_heard_as_b: int
    b_heard_as_a: int


@dataclass(frozen=True)
class Mistake:
    file: str
    said: str
    # `None`: every template is under half or over twice as long as the take.
    heard: str | None


@dataclass(frozen=True)
class Sweep:
    """The error rate at each value of a setting."""

    values: tuple[float, ...]
    error_rates: tuple[float, ...]
    # The best value on each half of the trials, and the error rate when each half gets the other
    # half's value. Empty and `None` without a third take.
    chosen: tuple[float, ...]
    held_out_error_rate: float | None


@dataclass(frozen=True, repr=False)
class RecordingsReport(Tabular):
    """What a template recogniser confused among recordings. A row is one of the closest pairs."""

    commands: tuple[str, ...]
    speakers: tuple[str, ...]
    files: int
    trials: int
    highest_hz: float
    dtw_threshold: float
    dtw_power: float
    error_rate: float
    # `confusions[said][heard]`, in the order of `commands`; the last column is no command.
    confusions: tuple[tuple[int, ...], ...]
    closest_pairs: tuple[RecordedPair, ...]
    mistakes: tuple[Mistake, ...]
    thresholds: Sweep
    powers: Sweep

    def to_rows(self) -> list[dict[str, object]]:
        return list(map(asdict, self.closest_pairs))

    def _headline(self) -> str:
        return (
            f"{len(self.commands):,} commands, {len(self.mistakes):,} of {self.trials:,} misheard"
        )


class _Trials(NamedTuple):
    """Indices of utterances and commands."""

    utterances: list[int]
    said: NDArray[np.intp]
    in_first_half: NDArray[np.bool_]
    # For each speaker: positions among the trials, and each command's template utterance.
    speakers: list[tuple[list[int], dict[int, int]]]


def analyze_recordings(
    folder: str | Path,
    *,
    names: str | None = None,
    dtw_threshold: float | None = None,
    dtw_power: float | None = None,
    top: int = 10,
    workers: int | None = None,
    progress: Callable[[str, float], None] = lambda step, share: None,
) -> RecordingsReport:
    """Recognise each speaker's recordings against their first one of each command.

    Args:
        folder: WAV or FLAC files, named or sorted into folders by command.
        names: Their pattern, such as "{speaker}/{command}_{take}", where it is ambiguous.
        dtw_threshold, dtw_power: For the matrix, pairs and mistakes; the sweeps try their own.

    Raises:
        InputError: A file cannot be read, or no command was recorded twice.
    """
    audio.require_soundfile()
    transform = CostTransform.checked(dtw_threshold, dtw_power)
    if top < 0:
        raise InputError(f"top must not be negative, not {top}")
    utterances = find_utterances(Path(folder), names)
    speech = _read_all(utterances, workers)
    commands = tuple(dict.fromkeys(utterance.command for utterance in utterances))
    trials = _plan(utterances, commands, Position(str(folder)))
    highest_hz = min(audio.HIGHEST_HZ, min(each.rate for each in speech) / 2)
    features = [audio.band_energies(each, highest_hz) for each in speech]
    del speech

    def distances_under(transform: CostTransform) -> NDArray[np.float32]:
        distances = np.full((len(trials.utterances), len(commands)), np.inf, np.float32)
        for rows, templates in trials.speakers:
            references = [features[utterance] for utterance in templates.values()]
            tests = [features[trials.utterances[row]] for row in rows]
            distances[np.ix_(rows, list(templates))] = frame_matrix(
                references, tests, *transform, workers
            ).T
        return distances

    distances = distances_under(transform)
    heard = _recognise(distances, trials.said)
    wrong = {transform: heard != trials.said}
    for done, each in enumerate(THRESHOLDS + POWERS):
        progress("warping", done / len(THRESHOLDS + POWERS))
        if each not in wrong:
            wrong[each] = _recognise(distances_under(each), trials.said) != trials.said
    confusions = np.zeros((len(commands), len(commands) + 1), int)
    np.add.at(confusions, (trials.said, heard), 1)
    return RecordingsReport(
        commands,
        tuple(sorted({utterance.speaker for utterance in utterances} - {""})),
        len(utterances),
        len(trials.utterances),
        highest_hz,
        *transform,
        float(wrong[transform].mean()),
        tuple(map(tuple, confusions.tolist())),
        _closest_pairs(commands, distances, trials.said, confusions, top),
        tuple(
            Mistake(
                str(utterances[utterance].path),
                utterances[utterance].command,
                (*commands, None)[answer],
            )
            for utterance, said, answer in zip(trials.utterances, trials.said, heard, strict=True)
            if answer != said
        ),
        sweep({each.threshold: wrong[each] for each in THRESHOLDS}, trials.in_first_half),
        sweep({each.power: wrong[each] for each in POWERS}, trials.in_first_half),
    )


def sweep(wrong: dict[float, NDArray[np.bool_]], in_first_half: NDArray[np.bool_]) -> Sweep:
    """`wrong` marks each value's errors. Of values that tie, the first is chosen."""
    values, errors = tuple(wrong), np.array(list(wrong.values()))
    rates = tuple(errors.mean(axis=1).tolist())
    if in_first_half.all():
        return Sweep(values, rates, (), None)
    first, second = errors[:, in_first_half].sum(axis=1), errors[:, ~in_first_half].sum(axis=1)
    held_out = (second[first.argmin()] + first[second.argmin()]) / len(in_first_half)
    return Sweep(values, rates, (values[first.argmin()], values[second.argmin()]), float(held_out))


def _read_all(utterances: Sequence[Utterance], workers: int | None) -> list[audio.Speech]:
    """One message names all the files that cannot be used."""

    def read(utterance: Utterance) -> audio.Speech | InputError:
        try:
            return audio.read_speech(utterance.path)
        except InputError as error:
            return error

    results = in_threads(read, utterances, workers)
    if errors := [str(result) for result in results if isinstance(result, InputError)]:
        more = [f"and {len(errors) - _FILES_NAMED} more"] if len(errors) > _FILES_NAMED else []
        raise InputError("; ".join(errors[:_FILES_NAMED] + more))
    return [result for result in results if isinstance(result, audio.Speech)]


def _plan(utterances: Sequence[Utterance], commands: Sequence[str], where: Position) -> _Trials:
    if not 2 <= len(commands) <= MAX_COMMANDS:
        raise InputError(
            f"the file names give {len(commands)} commands, not 2 to {MAX_COMMANDS:,}; name files "
            "like stop_1.wav, or give --names",
            where,
        )
    numbers = {command: number for number, command in enumerate(commands)}
    groups: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index, utterance in enumerate(utterances):
        groups[utterance.speaker][numbers[utterance.command]].append(index)
    tested: list[int] = []
    in_first_half, speakers = [], []
    for speaker, recorded in groups.items():
        if len(recorded) < 2:
            raise InputError(f"the speaker {speaker!r} says only one command", where)
        first_row = len(tested)
        for _, *others in recorded.values():
            tested += others
            in_first_half += [turn % 2 == 0 for turn in range(len(others))]
        templates = {command: indices[0] for command, indices in recorded.items()}
        speakers.append((list(range(first_row, len(tested))), templates))
    if not tested:
        raise InputError(
            "no command has a second take; name files like stop_1.wav and stop_2.wav, "
            "or give --names",
            where,
        )
    said = np.array([numbers[utterances[index].command] for index in tested])
    return _Trials(tested, said, np.array(in_first_half), speakers)


def _recognise(distances: NDArray[np.float32], said: NDArray[np.intp]) -> NDArray[Any]:
    """The nearest command, or one past the last. A tie with a rival is an error."""
    rivals, rows = distances.copy(), np.arange(len(said))
    rivals[rows, said] = np.inf
    rival = np.where(np.isinf(rivals.min(axis=1)), distances.shape[1], rivals.argmin(axis=1))
    return np.where(distances[rows, said] < rivals.min(axis=1), said, rival)


def _closest_pairs(
    commands: Sequence[str],
    distances: NDArray[np.float32],
    said: NDArray[np.intp],
    confusions: NDArray[Any],
    top: int,
) -> tuple[RecordedPair, ...]:
    reached = np.isfinite(distances)
    sums, counts = np.zeros((2, len(commands), len(commands)))
    np.add.at(sums, said, np.where(reached, distances, 0))
    np.add.at(counts, said, reached)
    a, b = np.nonzero(np.triu(counts + counts.T, 1))
    means = (sums + sums.T)[a, b] / (counts + counts.T)[a, b]
    order = np.argsort(means, kind="stable")[:top]
    return tuple(
        RecordedPair(
            commands[i], commands[j], float(mean), int(confusions[i, j]), int(confusions[j, i])
        )
        for i, j, mean in zip(a[order], b[order], means[order], strict=True)
    )
