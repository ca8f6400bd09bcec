"""`confusekit model`"""

from pathlib import Path

import click

from confusekit.cli.options import PATH, emit, output_options


@click.command("model")
@click.argument("path", type=PATH, required=False)
@click.option("--compile", "table", type=PATH, help="Write state divergences to this .npz file.")
@click.option(
    "--divergence", multiple=True, help="Compile only kl or bhattacharyya. Default: both."
)
@click.option("--monophones", is_flag=True, help="Compile only context-independent states.")
@click.option("--language", "-l", help="The language of the model's phones. Default: en-us.")
@click.option("--workers", type=int, help="Threads. Default: all cores.")
@output_options("text", "json")
def command(
    path: Path | None,
    table: Path | None,
    divergence: tuple[str, ...],
    monophones: bool,
    language: str | None,
    workers: int | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Inspect or compile an acoustic model.

    PATH is an HTK, Sphinx, Kaldi or compiled model; without it, the shipped table is shown.
    """
    from confusekit.evaluation.models import compile_model, inspect_model
    from confusekit.report.as_json import render_json
    from confusekit.report.models import render_model

    if table is None and output and output.suffix == ".npz":
        table, output = output, None  # Nobody wants the summary in such a file.
    if table is None:
        if divergence or monophones:
            raise click.UsageError("--divergence and --monophones need --compile FILE")
        model = inspect_model(path, language=language)
    elif path is None:
        raise click.UsageError("--compile needs the PATH of a model")
    else:
        model = compile_model(
            path,
            table,
            divergences=divergence,
            monophones=monophones,
            language=language,
            workers=workers,
        )
    emit(render_json(model) if output_format == "json" else render_model(model), output)
