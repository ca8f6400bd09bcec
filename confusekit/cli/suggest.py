import os
from pathlib import Path
from typing import Any

import click

from confusekit.cli import options

_GRAMMAR_OPTIONS = ("replace", "state", "slots", "context", "input_format", "columns")


@click.command("suggest")
@click.argument("arguments", nargs=-1, metavar="GRAMMAR [PHRASE]...")
@click.option("--grammar", "-g", type=options.PATH, multiple=True, help="A further file or folder.")
@click.option(
    "--replace",
    multiple=True,
    metavar="INTENT|SENTENCE|NAME",
    help="What the phrases are for, which is then no rival; repeatable.",
)
@click.option("--state", multiple=True, help="A state in which the new command is active.")
@click.option("--sound-alikes", metavar="PHRASE", help="List what could trigger this wake word.")
@click.option("--rare", is_flag=True, help="With --sound-alikes: do not favour common words.")
@click.option(
    "--top", type=click.IntRange(1), help="Rivals of each phrase (3), or sound-alikes (15)."
)
@options.pronunciation_options
@options.grammar_options
@options.measure_options
@options.output_options("text", "json")
def command(
    arguments: tuple[str, ...],
    grammar: tuple[Path, ...],
    sound_alikes: str | None,
    rare: bool,
    output_format: str,
    output: Path | None,
    **settings: Any,
) -> None:
    """Rank or propose wordings for a command or a name, or list a wake word's sound-alikes.

    \b
    confusekit suggest bank.yaml --replace lock_card
    confusekit suggest bank.yaml "block my card" "cancel my card" --replace lock_card
    confusekit suggest --sound-alikes "hey jarvis"
    """
    from confusekit.report.as_json import render_json
    from confusekit.report.suggestions import render_sound_alikes, render_suggestions
    from confusekit.rewording import sound_alikes as alikes
    from confusekit.rewording.suggesting import suggest

    if settings["top"] is None:
        del settings["top"]
    as_json = output_format == "json"
    if sound_alikes is not None:
        if any([arguments, grammar, *(settings.pop(name) for name in _GRAMMAR_OPTIONS)]):
            raise click.UsageError("--sound-alikes takes one phrase, in quotes, and no grammar")
        found = alikes.sound_alikes(sound_alikes, rare=rare, **settings)
        options.emit(render_json(found) if as_json else render_sound_alikes(found), output)
        return
    if len(arguments) < (1 if settings["replace"] else 2) or rare:
        raise click.UsageError(
            "give a grammar with at least one phrase or --replace, or give --sound-alikes PHRASE"
        )
    source, *phrases = arguments
    # A shell pattern such as *.talon would turn all files but the first into phrases.
    while phrases and Path(phrases[0]).suffix and os.path.isfile(phrases[0]):  # noqa: PTH113
        grammar += (Path(phrases.pop(0)),)
    with options.progress_bar() as progress:
        result = suggest([source, *grammar], phrases, progress=progress, **settings)
    options.emit(render_json(result) if as_json else render_suggestions(result), output)
