"""List the kernels that a search calls, for `confusekit/kernels/first_run.jsonl`.

With `--write`, replace that file. Do so after changing a kernel's name or arguments.
"""

import sys
from pathlib import Path
from typing import Any
from unittest.mock import patch

import confusekit
from confusekit.compiling_ahead import FIRST_RUN
from confusekit.kernels import cache


def machine_code_size(kernel: Any, signature: Any) -> int:
    return int(kernel._cache._file(signature, kernel.targetctx.codegen()).stat().st_size)


if __name__ == "__main__":
    with patch.object(cache, "signature_line", wraps=cache.signature_line) as described:
        confusekit.analyze(Path(__file__).parent.parent / "grammars" / "smart-home.yaml", workers=1)
    first, *others = dict.fromkeys(call.args for call in described.call_args_list)
    others.sort(key=lambda called: -machine_code_size(*called))
    text = "".join(f"{cache.signature_line(*called)}\n" for called in (first, *others))
    if "--write" in sys.argv:
        FIRST_RUN.write_text(text)
    else:
        print(text, end="")
