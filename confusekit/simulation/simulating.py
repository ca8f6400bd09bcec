"""`simulate`: from a grammar to what a recogniser made of it."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing
from itertools import islice, product
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from confusekit.compiled_grammar import Compilation, Progress, no_progress
from confusekit.errors import InputError
from confusekit.evaluation.rates import effective_trials, wilson
from confusekit.evaluation.understanding import Understanding
from confusekit.formats.loading import Paths
from confusekit.grammar.model import Grammar
from confusekit.grammar.sampling import sample_sentences
from confusekit.lexicon.words import is_opaque
from confusekit.listing import listed
from confusekit.simulation.journal import Journal
from confusekit.simulation.listening import Listener
from confusekit.simulation.noise import DEFAULT_NOISE, load_noise
from confusekit.simulation.planning import plan_trials
from confusekit.simulation.recognisers.choosing import RecogniserChoice, open_recogniser
from confusekit.simulation.recognisers.recogniser import Failure
from confusekit.simulation.recordings import find_recordings
from confusekit.simulation.results import LogRow, RecogniserError, Simulation, VoiceResult
from confusekit.simulation.running import Player
from confusekit.simulation.speaking import Speaker, Trial
from confusekit.simulation.trying import Experiment
from confusekit.simulation.voices.choosing import choose_voices

Name: TypeAlias = str | os.PathLike[str]

DEFAULT_TRIALS, TRIALS_A_SENTENCE, MAX_TRIALS = 1000, 40, 1_000_000
DEFAULT_TIMEOUT = 60.0
# Each worker may load a model of the user's.
_MOST_DEFAULT_WORKERS = 4


def simulate(
    source: Grammar | Paths,
    /,
    *,
    recogniser: RecogniserChoice = "pocketsphinx",
    trials: int | None = None,
    voices: Name | Iterable[Name] = (),
    noise: Name | Iterable[Name] = (),
    snr: float | None = None,
    audio: Name | None = None,
    names: str | None = None,
    seed: int = 0,
    timeout: float = DEFAULT_TIMEOUT,
    resume: bool = True,
    progress: Progress | None = None,
    **options: Any,
) -> Simulation:
    """Speak a grammar's sentences to a recogniser, and count the errors of meaning."""
    if trials is not None and not 1 <= trials <= MAX_TRIALS:
        raise InputError(f"trials must be from 1 to {MAX_TRIALS:,}, not {trials}")
    if snr is not None and not -30 <= snr <= 100:
        raise InputError(f"the signal-to-noise ratio must be from -30 to 100 dB, not {snr}")
    if not timeout > 0 or seed < 0:
        raise InputError("the timeout must be above 0, and the seed must not be below 0")
    if audio is not None and _several(voices):
        raise InputError("give either voices or recordings, not both")
    compiled = Compilation(source, progress=progress, **options)
    report = progress or no_progress
    workers = options.get("workers") or min(os.cpu_count() or 1, _MOST_DEFAULT_WORKERS)
    understanding, listener, notes = Understanding(compiled), Listener(compiled), list[str]()
    conditions = _several(noise) or [
        "quiet" if audio is not None and snr is None else DEFAULT_NOISE
    ]
    noises = [load_noise(name, snr) for name in conditions]
    name, experiment = getattr(recogniser, "__name__", str(recogniser)), None
    try:
        with closing(open_recogniser(recogniser, listener, timeout)) as engine:
            report("fetching voices", 0)
            chosen = choose_voices(_several(voices), listener.language, notes) if not audio else []
            speaker = Speaker(chosen, noises, listener.pronouncer, seed)
            if audio:
                recordings = find_recordings(Path(audio), names)
                plan = _recorded_plan(recordings, understanding, len(noises), trials, seed, notes)
            else:
                plan = _spoken_plan(compiled, speaker, trials, seed, notes)
            contexts = listener.contexts(sorted({trial.said for trial in plan}))
            journal = Journal(engine.identity, speaker.identity, any(contexts.values()))
            if not resume:
                journal.discard()
            player = Player(engine, speaker.pcm, lambda t: contexts[t.said], workers, timeout)
            experiment = Experiment(player, speaker, understanding, journal, speaker.key)
            heard = experiment.run(list(plan), lambda share: report("listening", share * 0.9))
            faults = experiment.mispronunciations(
                heard, lambda share: report("checking the voices", 0.9 + share / 10)
            )
    except Failure as failure:
        kept = experiment.kept if experiment else 0
        resumes = f". {kept:,} trials are kept; run it again to resume" if kept else ""
        raise RecogniserError(f"the recogniser {name} {failure}{resumes}") from failure.__cause__
    if not engine.is_repeatable:
        journal.discard()
        if experiment.resumed:
            notes.append(f"{experiment.resumed:,} trials come from a run that was interrupted.")
    heard = {t: words for t, words in heard.items() if (t.said, t.voice) not in faults} or heard
    weights = {trial: plan[trial] for trial in heard}
    verdicts = {trial: understanding.verdict(trial.said, words) for trial, words in heard.items()}
    size, total = effective_trials((w, 1) for w in weights.values()), sum(weights.values())
    by_voice = Counter((trial.voice, verdict) for trial, verdict in verdicts.items())
    return Simulation(
        recogniser=engine.name,
        language=listener.language,
        synthetic=not audio,
        voices=tuple(
            VoiceResult(
                v, sum(t.voice == v for t in heard), by_voice[v, "wrong"], by_voice[v, "rejected"]
            )
            for v in speaker.voices
        ),
        noise=tuple(map(str, noises)),
        seed=seed,
        trials=len(heard),
        sentences=len({trial.said for trial in heard}),
        error_rate=wilson(
            sum(w for t, w in weights.items() if verdicts[t] == "wrong") / total, size
        ),
        rejection_rate=wilson(
            sum(w for t, w in weights.items() if verdicts[t] == "rejected") / total, size
        ),
        mispronunciations=tuple(faults.values()),
        notes=tuple(notes),
        log=tuple(
            LogRow(" ".join(said), " ".join(words), count)
            for (said, words), count in sorted(
                Counter((t.said, w) for t, w in heard.items()).items()
            )
        ),
    )


def _several(names: Name | Iterable[Name]) -> list[Name]:
    return [names] if isinstance(names, str | os.PathLike) else list(dict.fromkeys(names))


def _spoken_plan(
    compiled: Compilation, speaker: Speaker, trials: int | None, seed: int, notes: list[str]
) -> dict[Trial, float]:
    sentences = list(islice(compiled.acceptor.sentences(), DEFAULT_TRIALS + 1))
    if len(sentences) > DEFAULT_TRIALS:
        sample = sample_sentences(compiled.grammar, DEFAULT_TRIALS, seed=seed)
        sentences = [tuple(text.split()) for text, _ in sample]
    sentences = [words for words in sentences if not any(map(is_opaque, words))]
    chances = {words: float(n) for words, n in Counter(sentences).items() if speaker.prompts(words)}
    if unsaid := [repr(" ".join(words)) for words in sentences if words not in chances]:
        notes.append(f"Left out, since the voices would mispronounce them: {listed(unsaid)}.")
    if not chances:
        raise InputError("no sentence of the grammar can be spoken")
    trials = trials or min(DEFAULT_TRIALS, TRIALS_A_SENTENCE * len(chances))
    return plan_trials(
        chances, {}, lambda w: list(speaker.prompts(w)), len(speaker.noises), trials, seed
    )


def _recorded_plan(
    recordings: Mapping[Path, str],
    understanding: Understanding,
    noises: int,
    trials: int | None,
    seed: int,
    notes: list[str],
) -> dict[Trial, float]:
    """Each recording once in each noise; or, for a number of trials, all about equally often."""
    said = {path: understanding.words(text) for path, text in recordings.items()}
    foreign = [path for path, words in said.items() if not understanding.meanings(words)]
    texts = listed(list(dict.fromkeys(repr(recordings[path].strip()) for path in foreign)))
    if len(foreign) == len(said):
        raise InputError(f"no recording says a sentence of the grammar; they say {texts}")
    if foreign:
        notes.append(f"{len(foreign):,} recordings are left out, since the grammar lacks {texts}.")
    pairs = list(product(sorted(said.keys() - set(foreign)), range(noises)))
    order = np.random.default_rng(seed).permutation(len(pairs))
    numbered = (
        (pairs[order[n % len(pairs)]], n // len(pairs)) for n in range(trials or len(pairs))
    )
    return {Trial(said[path], str(path), noise, turn): 1.0 for (path, noise), turn in numbered}
