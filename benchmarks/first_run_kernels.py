"""List the kernels that each searching command calls, for `confusekit/kernels/first_run.jsonl`.

With `--write`, replace that file. Do so after changing a kernel's name or arguments.
"""

import json
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

from click.testing import CliRunner

from confusekit.cli.main import SEARCHING, cli
from confusekit.kernels import cache
from confusekit.kernels.compiling_ahead import FIRST_RUN
from confusekit.kernels.signatures import as_line, from_line

GRAMMAR = Path(__file__).parent.parent / "grammars" / "smart-home.yaml"


def kernels_of(command: str) -> list[str]:
    """Needs a new process, in which no kernel is loaded yet."""
    with patch.object(cache, "signature_line", wraps=cache.signature_line) as described:
        CliRunner().invoke(cli, [command, str(GRAMMAR), "--workers=1"], catch_exceptions=False)
    return [cache.signature_line(*call.args) for call in described.call_args_list]


def machine_code_size(line: str) -> int:
    kernel, signature = from_line(line)
    return int(kernel._cache.file(signature).stat().st_size)


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
        called = dict(zip(SEARCHING, processes.map(kernels_of, SEARCHING), strict=True))
    text = ""
    for line in sorted(set().union(*called.values()), key=machine_code_size, reverse=True):
        commands = [command for command in SEARCHING if line in called[command]]
        text += as_line({"commands": commands, "kernel": json.loads(line)}) + "\n"
    if "--write" in sys.argv:
        FIRST_RUN.write_text(text)
    else:
        print(text, end="")
