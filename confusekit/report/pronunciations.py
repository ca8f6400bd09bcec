"""Pronunciations as a table, and as a lexicon that reads back the same."""

from rich.console import Group, RenderableType
from rich.table import Column, Table

from confusekit.phonetics.inventory import write_phones
from confusekit.pronunciations import Pronunciations
from confusekit.report.terminal import literal, printable


def render_table(result: Pronunciations) -> RenderableType:
    columns = (Column(name, overflow="fold") for name in ("word", "phones", "source"))
    table = Table(*columns, box=None, pad_edge=False, header_style="dim")
    for word, (first, *others), source, guessed in result.words:
        origin = literal(f"{source} (guessed)", "yellow") if guessed else literal(source, "dim")
        table.add_row(literal(word, "bold"), literal(" ".join(first)), origin)
        for phones in others:
            table.add_row("", literal(" ".join(phones)), "")
    return Group(table, "", literal(_origin(result), "dim"))


def render_lexicon(result: Pronunciations) -> str:
    lines = [f"# {printable(_origin(result))}", "# A word, a tab, and one pronunciation in IPA."]
    for entry in result.words:
        note = "\t# guessed" * entry.guessed
        lines += [
            f"{entry.word}\t{write_phones(phones, result.language)}{note}"
            for phones in entry.pronunciations
        ]
    return "\n".join(lines) + "\n"


def _origin(result: Pronunciations) -> str:
    return f"{result.language}, from {', '.join(result.sources)}"
