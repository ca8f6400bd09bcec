"""List the kernels that a search calls, for `confusekit/kernels/first_run.jsonl`.

With `--write`, replace that file. Do so after changing a kernel's name or arguments.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import confusekit
from confusekit.compiling_ahead import FIRST_RUN
from confusekit.kernels import cache

if __name__ == "__main__":
    with patch.object(cache, "signature_line", wraps=cache.signature_line) as described:
        confusekit.analyze(Path(__file__).parent.parent / "grammars" / "smart-home.yaml", workers=1)
    lines = dict.fromkeys(cache.signature_line(*call.args) for call in described.call_args_list)
    text = "".join(f"{line}\n" for line in lines)
    if "--write" in sys.argv:
        FIRST_RUN.write_text(text)
    else:
        print(text, end="")
