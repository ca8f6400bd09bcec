"""`CompiledGrammar`, and the calls that build one for a single question."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack, cast

from confusekit import analysis
from confusekit.analysis import AnalysisOptions
from confusekit.compiled_grammar import Compilation, GrammarOptions, Progress, no_progress
from confusekit.formats.loading import PathLike, Paths, grammar_from_phrases, grammar_from_text
from confusekit.grammar.model import Grammar
from confusekit.results import Report
from confusekit.simulation.options import Settings, SimulationOptions

if TYPE_CHECKING:
    from confusekit.lint.results import CheckResult
    from confusekit.rewording.fixing import Fix
    from confusekit.rewording.suggesting import Suggestions
    from confusekit.simulation.results import Simulation

_READING = ("slots", "context", "input_format")


class CompiledGrammar(Compilation):
    """A grammar that is read, compiled and pronounced once, and then answers many questions.

    Args:
        source: A `Grammar`, a file or folder, or several of these paths.
        slots: Values for the slots that the grammar leaves open, as a path or a mapping.
        context: Strings "key=value". Only what can be active there is kept.
        input_format: The name of a format, in place of recognising it.
        columns: Strings "role=heading", which name the columns of a table.
        limits: `SearchLimits` other than the usual.
        progress: Called with the current step and the share done.
        **options: `language`, `lexicon`, `measure` and the other keywords of `distance`.

    Raises:
        InputError: A file or an option cannot be used.
    """

    @classmethod
    def from_text(
        cls, text: str, /, *, name: str = "<text>", **options: Unpack[GrammarOptions]
    ) -> Self:
        """From what a grammar file would hold. `name` stands for the file in positions."""
        rest: dict[str, Any] = dict(options)
        reading = {key: rest.pop(key) for key in _READING if key in rest}
        return cls(
            grammar_from_text(text, name=name, language=rest.get("language"), **reading), **rest
        )

    @classmethod
    def from_phrases(cls, phrases: Iterable[str], /, **options: Unpack[GrammarOptions]) -> Self:
        """From phrases that each mean something of their own."""
        return cls(grammar_from_phrases(phrases, language=options.get("language")), **options)

    def analyze(
        self, *, progress: Progress | None = None, **options: Unpack[AnalysisOptions]
    ) -> Report:
        """Rank the confusions.

        Args:
            top: Entries in each list; 20 by default.
            sort: "expected" for the most expected errors first, or "distance" for the closest.
                The default is "expected", unless a measure other than the default is chosen.
            usage: What people say: a path, or sentences with or without counts.
            log: What a recogniser heard: a path, or rows of (said, heard, count). The findings
                then say whether they happened, and are ranked by the log and the forecast together.
            files, intents, slot_names, kinds: Keep only findings that involve one of these.
            numbers: With `False`, leave out the numbers of slots.
            seed: For the sample that gives the coherences.
            progress: Called with the current step and the share done.

        Returns:
            A `Report` with a `Finding` for each cause.

        Raises:
            InputError: An option or the usage cannot be used.
        """
        if strays := options.keys() - AnalysisOptions.__annotations__:
            raise TypeError(f"analyze() got an unexpected keyword argument {min(strays)!r}")
        return analysis.analyze(self, options, progress or no_progress)

    def check(
        self,
        *,
        config: PathLike | None = None,
        threshold: float | None = None,
        rules: Mapping[str, str] | None = None,
        baseline: PathLike | None = None,
        update_baseline: bool = False,
        progress: Progress | None = None,
    ) -> "CheckResult":
        """Lint the grammar. Arguments, result and errors are those of `confusekit.check`."""
        from confusekit.lint.checking import check

        return check(
            self,
            config=config,
            threshold=threshold,
            rules=rules,
            baseline=baseline,
            update_baseline=update_baseline,
            progress=progress,
        )

    def suggest(
        self,
        phrases: Iterable[str] = (),
        /,
        *,
        replace: Iterable[str] = (),
        state: Iterable[str] = (),
        top: int = 3,
        progress: Progress | None = None,
    ) -> "Suggestions":
        """Rank wordings. Arguments, result and errors are those of `confusekit.suggest`."""
        from confusekit.rewording.suggesting import suggest

        return suggest(self, phrases, replace=replace, state=state, top=top, progress=progress)

    def simulate(
        self, *, progress: Progress | None = None, **options: Unpack[SimulationOptions]
    ) -> "Simulation":
        """Speak the likely sentences to a recogniser, and count the errors of meaning.

        Args:
            recogniser: "pocketsphinx" (the default), a Wyoming server as "tcp://HOST:PORT", a
                command that prints the text of `{wav}`, or a function from such a path to text.
            trials: By default 40 a sentence, and 1,000 at most.
            voices: Piper voices by name, file or folder, or "espeak".
            noise: One or more of "quiet", "room" (the default), "babble", "telephone" and files.
            snr: The speech's level above the noise, in dB.
            audio, names: Recordings in place of voices, and the pattern of their names.
            usage: What people say: a path, or sentences with or without counts.
            top: Findings to list; 20 by default.
            seed: Another seed gives fresh trials.
            timeout: Seconds for one transcript; 60 by default.
            resume: With `False`, the trials of an earlier run are not used.
            progress: Called with the current step and the share done.

        Returns:
            A `Simulation`, with measured beside forecast rates and the log.

        Raises:
            RecogniserError: The recogniser is dead, slow or babbling.
            InputError: An option cannot be used, or the `simulate` extra is not installed.
        """
        from confusekit.simulation.simulating import simulate

        return simulate(self, Settings(**options), progress or no_progress)

    def fix(
        self,
        *,
        write: bool = False,
        pin: Iterable[str] = (),
        max_length: float | None = None,
        threshold: float | None = None,
        config: PathLike | None = None,
        progress: Progress | None = None,
    ) -> "Fix":
        """Mend the grammar's files. Arguments, result and errors are those of `confusekit.fix`."""
        from confusekit.rewording.fixing import fix

        return fix(
            self,
            write=write,
            pin=pin,
            max_length=max_length,
            threshold=threshold,
            config=config,
            progress=progress,
        )

    def __repr__(self) -> str:
        return repr(self.grammar).replace("Grammar", "CompiledGrammar", 1)


class _AllOptions(GrammarOptions, AnalysisOptions, total=False):
    pass


def analyze(
    source: Grammar | Paths, /, *, progress: Progress | None = None, **options: Unpack[_AllOptions]
) -> Report:
    """Rank the confusions of a grammar, or of files and folders.

    It takes the keywords of `CompiledGrammar` and of its `analyze`, and returns a `Report`.
    Raises `InputError` if a file or an option cannot be used.
    """
    rest: dict[str, Any] = dict(options)
    own = {key: rest.pop(key) for key in AnalysisOptions.__annotations__ if key in rest}
    compiled = CompiledGrammar(source, progress=progress, **rest)
    return compiled.analyze(progress=progress, **cast(AnalysisOptions, own))


class _AllSimulationOptions(GrammarOptions, SimulationOptions, total=False):
    pass


def simulate(
    source: Grammar | Paths,
    /,
    *,
    progress: Progress | None = None,
    **options: Unpack[_AllSimulationOptions],
) -> "Simulation":
    """Try a grammar, or files and folders, on a real recogniser.

    It takes the keywords of `CompiledGrammar` and of its `simulate`, and returns a `Simulation`.
    Raises `RecogniserError` for a broken recogniser, and `InputError` for other bad input.
    """
    rest: dict[str, Any] = dict(options)
    own = {key: rest.pop(key) for key in SimulationOptions.__annotations__ if key in rest}
    compiled = CompiledGrammar(source, progress=progress, **rest)
    return compiled.simulate(progress=progress, **cast(SimulationOptions, own))
