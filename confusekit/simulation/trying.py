"""Runs the trials, and keeps out of them what is the fault of a broken recogniser or of a voice."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing

from confusekit.evaluation.understanding import Understanding
from confusekit.lexicon.words import Words
from confusekit.simulation.journal import Journal
from confusekit.simulation.recognisers.recogniser import Failure
from confusekit.simulation.results import Mispronunciation
from confusekit.simulation.running import Player
from confusekit.simulation.speaking import Speaker, Trial

# After this many wrong transcripts in a row, or a fifth as many at the end, the recogniser must
# show that it still understands clean speech.
_SUSPECT_STREAK = 40
_CHECK_TRIALS = 30
# Whisper repeats itself when it is lost.
_MOST_CHARACTERS = 1000


class Experiment:
    def __init__(
        self,
        player: Player,
        speaker: Speaker,
        understanding: Understanding,
        journal: Journal,
    ) -> None:
        self._player, self._speaker, self._understanding = player, speaker, understanding
        self._journal, self._key = journal, speaker.key
        self._transcripts = journal.read()
        # How many transcripts came from the journal, and how many it holds now.
        self.resumed, self.kept = 0, len(self._transcripts)
        self._clean: list[Trial] = []

    def run(self, trials: Sequence[Trial], progress: Callable[[float], None]) -> dict[Trial, Words]:
        """What each trial was heard as. Raises `Failure`."""
        self.resumed = sum(self._key(trial) in self._transcripts for trial in trials)
        clean = dict.fromkeys(Trial(trial.said, trial.voice) for trial in trials)
        self._clean = list(clean)[:_CHECK_TRIALS]
        if self.resumed < len(trials):
            self._check_recogniser()
        return self._hear(trials, progress)

    def mispronunciations(
        self, heard: Mapping[Trial, Words], progress: Callable[[float], None]
    ) -> dict[tuple[Words, str], Mispronunciation]:
        """By sentence and voice: the errors that one voice makes alone, with or without noise."""
        makers: dict[tuple[Words, Words], set[str]] = defaultdict(set)
        for trial, words in heard.items():
            if trial.voice in self._speaker.voices and not self._is_right(trial, words):
                makers[trial.said, words].add(trial.voice)
        suspects = sorted({Trial(said, v) for (said, _), vs in makers.items() for v in vs})
        suspects = [trial for trial in suspects if self._other_voices(trial)]
        alone = self._hear(suspects, lambda share: progress(share * 0.8), is_watched=False)
        failed = {
            trial: words
            for trial, words in alone.items()
            if makers[trial.said, words] <= {trial.voice}
            if not self._is_right(trial, words)
            # Between these a recogniser needs no help from the voice to go wrong.
            if not self._understanding.sound_alike(trial.said, words)
        }
        controls = dict.fromkeys(other for t in failed for other in self._other_voices(t))
        others = self._hear(list(controls), lambda s: progress(0.8 + s / 5), is_watched=False)
        return {
            (t.said, t.voice): Mispronunciation(" ".join(t.said), t.voice, " ".join(words))
            for t, words in failed.items()
            if all(self._is_right(other, others[other]) for other in self._other_voices(t))
        }

    def _other_voices(self, trial: Trial) -> list[Trial]:
        return [Trial(trial.said, v) for v in self._speaker.prompts(trial.said) if v != trial.voice]

    def _hear(
        self, trials: Sequence[Trial], progress: Callable[[float], None], is_watched: bool = True
    ) -> dict[Trial, Words]:
        new = [trial for trial in trials if self._key(trial) not in self._transcripts]
        # Wrong transcripts are kept only once the recogniser has shown that it was working.
        streak: dict[str, str] = {}
        with closing(self._player.play(new)) as results:
            for done, (trial, text) in enumerate(results, len(trials) - len(new) + 1):
                streak[self._key(trial)] = text[:_MOST_CHARACTERS]
                if not is_watched or self._is_right(trial, self._words(text)):
                    self._keep(streak)
                elif len(streak) == _SUSPECT_STREAK:
                    self._check_recogniser()
                    self._keep(streak)
                progress(done / len(trials))
        if 5 * len(streak) >= _SUSPECT_STREAK:
            self._check_recogniser()
        self._keep(streak)
        return {trial: self._words(self._transcripts[self._key(trial)]) for trial in trials}

    def _keep(self, transcripts: dict[str, str]) -> None:
        self._transcripts |= transcripts
        if transcripts and self._journal.add(transcripts):
            self.kept += len(transcripts)
        transcripts.clear()

    def _check_recogniser(self) -> None:
        """Two sentences, since one that always gives the same answer is right about one."""
        wanted = min(2, len(self._meanings(self._clean)))
        understood: list[Trial] = []
        example = ""
        for trial in self._clean:
            [(_, text)] = self._player.play([trial])
            if not self._is_right(trial, self._words(text)):
                example = example or f"{' '.join(trial.said)!r} it gave {text.strip()[:100]!r}"
            elif len(self._meanings(understood := [*understood, trial])) == wanted:
                self._clean.sort(key=lambda trial: trial not in understood)
                return
        raise Failure(
            f"understood {len(understood)} of {len(self._clean)} sentences spoken without noise; "
            f"for {example}. It must give the words and nothing else, in the grammar's language"
        )

    def _meanings(self, trials: Iterable[Trial]) -> set[object]:
        return {self._understanding.meanings(trial.said) for trial in trials}

    def _words(self, transcript: str) -> Words:
        return self._understanding.words(transcript[:_MOST_CHARACTERS])

    def _is_right(self, trial: Trial, heard: Words) -> bool:
        return self._understanding.verdict(trial.said, heard) == "right"
