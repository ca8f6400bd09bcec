"""The packages that only simulation needs, and the folder in which it keeps its work."""

import hashlib
import importlib
from pathlib import Path
from typing import Any

from confusekit.errors import InputError


def require(module: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise InputError(
            f"simulating needs {error.name or module}; install the extra with: "
            'pip install "confusekit[simulate]", or in a clone: pip install ".[simulate]"'
        ) from None


def digest(*key: object) -> str:
    return hashlib.sha256(repr(key).encode()).hexdigest()[:32]


def cache_file(folder: str, *key: object) -> Path:
    """Where the thing with this key is kept. The folder may not exist yet."""
    return Path(require("platformdirs").user_cache_dir("confusekit")) / folder / digest(*key)
