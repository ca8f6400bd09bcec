"""From a compiled grammar to what a recogniser made of it."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

from confusekit.compiled_grammar import Compilation, Progress
from confusekit.confusions.group import group
from confusekit.confusions.rank import rank
from confusekit.evaluation.log_join import LISTED, LogJoin
from confusekit.evaluation.understanding import Understanding
from confusekit.forecast.forecaster import Forecaster
from confusekit.grammar.tree import nesting_limit
from confusekit.lexicon.words import Words
from confusekit.observations import LogRow
from confusekit.simulation.journal import Journal
from confusekit.simulation.listening import Listener
from confusekit.simulation.noise import load_noise
from confusekit.simulation.options import Settings
from confusekit.simulation.planning import recorded_trials, spoken_trials
from confusekit.simulation.recognisers.choosing import open_recogniser
from confusekit.simulation.recognisers.recogniser import Failure, Recogniser
from confusekit.simulation.recordings import find_recordings
from confusekit.simulation.results import (
    Mispronunciation,
    RecogniserError,
    Simulation,
    VoiceResult,
)
from confusekit.simulation.running import Player
from confusekit.simulation.speaking import Speaker, Trial
from confusekit.simulation.trying import Experiment
from confusekit.simulation.voices.choosing import choose_voices

# Each worker may load a model of the user's.
_MOST_WORKERS = 4


def simulate(compiled: Compilation, settings: Settings, progress: Progress) -> Simulation:
    with nesting_limit(compiled.grammar.commands[0].position):
        return _Run(compiled, settings, progress).result()


class _Run:
    def __init__(self, compiled: Compilation, settings: Settings, progress: Progress) -> None:
        self.compiled, self.settings, self.progress = compiled, settings, progress
        self.understanding, self.listener = Understanding(compiled), Listener(compiled)
        self.notes: list[str] = []
        self.experiment: Experiment | None = None
        self.noises = [load_noise(name, settings.snr) for name in settings.noise_names]
        progress("forecasting", 0)
        self.forecaster = Forecaster(compiled, settings.usage)

    def result(self) -> Simulation:
        choice, timeout = self.settings.recogniser, self.settings.timeout
        try:
            with closing(open_recogniser(choice, self.listener, timeout)) as recogniser:
                speaker = self._speaker()
                plan = self._plan(speaker)
                heard, faults = self._listen(recogniser, speaker, list(plan))
        except Failure as failure:
            kept = self.experiment.kept if self.experiment else 0
            resumes = f". {kept:,} trials are kept; run it again to resume" if kept else ""
            message = f"the recogniser {getattr(choice, '__name__', choice)} {failure}{resumes}"
            raise RecogniserError(message) from failure.__cause__
        self.progress("joining with the forecast", 1)
        return self._summary(recogniser, speaker, plan, heard, faults)

    def _speaker(self) -> Speaker:
        self.progress("fetching voices", 0)
        names, language = self.settings.voice_names, self.listener.language
        voices = [] if self.settings.audio else choose_voices(names, language, self.notes)
        return Speaker(voices, self.noises, self.listener.pronouncer, self.settings.seed)

    def _plan(self, speaker: Speaker) -> dict[Trial, float]:
        if self.settings.audio:
            recordings = find_recordings(Path(self.settings.audio), self.settings.names)
            return recorded_trials(recordings, self.understanding, self.settings, self.notes)
        return spoken_trials(self.forecaster, speaker, self.settings, self.notes)

    def _listen(
        self, recogniser: Recogniser, speaker: Speaker, trials: list[Trial]
    ) -> tuple[dict[Trial, Words], list[Mispronunciation]]:
        """What each trial was heard as, but for those of a sentence that its voice gets wrong."""
        contexts = self.listener.contexts(sorted({trial.said for trial in trials}))
        journal = Journal(recogniser.identity, speaker.identity, any(contexts.values()))
        if not self.settings.resume:
            journal.discard()
        workers = min(self.compiled.scorer.workers or os.cpu_count() or 1, _MOST_WORKERS)
        player = Player(
            recogniser, speaker.pcm, lambda t: contexts[t.said], workers, self.settings.timeout
        )
        experiment = self.experiment = Experiment(player, speaker, self.understanding, journal)
        heard = experiment.run(trials, lambda share: self.progress("listening", share * 0.9))
        faults = experiment.mispronunciations(
            heard, lambda share: self.progress("checking the voices", 0.9 + share / 10)
        )
        if not recogniser.is_repeatable:
            journal.discard()
            if experiment.resumed:
                self.notes.append(
                    f"{experiment.resumed:,} trials come from a run that was interrupted; "
                    "--no-resume starts afresh."
                )
        sound = {t: words for t, words in heard.items() if (t.said, t.voice) not in faults}
        return (sound, list(faults.values())) if sound else (heard, [])

    def _summary(
        self,
        recogniser: Recogniser,
        speaker: Speaker,
        plan: Mapping[Trial, float],
        heard: Mapping[Trial, Words],
        faults: list[Mispronunciation],
    ) -> Simulation:
        compiled, top = self.compiled, self.settings.top
        pairs = Counter((trial.said, words) for trial, words in heard.items())
        # A sentence keeps its whole weight, whichever of its trials were set aside.
        counts, weights = Counter(trial.said for trial in heard), defaultdict[Words, float](float)
        for trial, weight in plan.items():
            weights[trial.said] += weight / (counts[trial.said] or 1)
        voices = defaultdict(set)
        for trial, words in heard.items() if speaker.voices else ():
            voices[trial.said, words].add(trial.voice)
        join = LogJoin(compiled, pairs, weights, voices)
        forecast = self.forecaster.worst(2 * max(top, LISTED) + 10, lambda c: c.kind != "same-text")
        joined = join.joined(self.forecaster, forecast, lambda c: c.kind != "same-text")
        causes, summary = rank(group(compiled, joined), "expected"), join.summary()
        tried = Counter(trial.voice for trial in heard)
        verdicts = Counter(
            (t.voice, self.understanding.verdict(t.said, w)) for t, w in heard.items()
        )
        return Simulation(
            recogniser=recogniser.name,
            language=self.listener.language,
            synthetic=not self.settings.audio,
            voices=tuple(
                VoiceResult(name, tried[name], verdicts[name, "wrong"], verdicts[name, "rejected"])
                for name in speaker.voices
            ),
            noise=tuple(map(str, self.noises)),
            seed=self.settings.seed,
            trials=len(heard),
            sentences=len(counts),
            error_rate=summary.error_rate,
            forecast_error_rate=summary.forecast_error_rate,
            rejection_rate=summary.rejection_rate,
            rejections=summary.rejections,
            findings=tuple(map(join.finding, causes[:top])),
            missed=tuple(map(join.finding, list(filter(join.is_missed, causes))[:top])),
            mispronunciations=tuple(faults),
            notes=(*compiled.grammar.notes, *self.notes),
            log=tuple(LogRow(" ".join(a), " ".join(b), n) for (a, b), n in sorted(pairs.items())),
        )
