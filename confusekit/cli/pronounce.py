"""`confusekit pronounce`"""

from pathlib import Path
from typing import Any

import click

from confusekit.cli.options import emit, grammar_options, output_options, pronunciation_options
from confusekit.pronunciations import pronounce
from confusekit.report.as_json import render_json
from confusekit.report.pronunciations import render_lexicon, render_table

_RENDERERS = {"text": render_table, "json": render_json, "lexicon": render_lexicon}


@click.command("pronounce")
@click.argument("subjects", nargs=-1, required=True, metavar="WORD_OR_PHRASE_OR_GRAMMAR...")
@pronunciation_options
@grammar_options
@click.option("--guessed", "guessed_only", is_flag=True, help="Only the words that G2P guessed.")
@output_options(*_RENDERERS)
def command(
    subjects: tuple[str, ...], output_format: str, output: Path | None, **options: Any
) -> None:
    """Show each word's phones and their source, or export them as a lexicon."""
    emit(_RENDERERS[output_format](pronounce(subjects, **options)), output)
