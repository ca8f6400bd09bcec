"""Finds out which kind of model a path holds, and reads it."""

import threading
from collections.abc import Callable
from pathlib import Path

from confusekit.acoustic.compiled_model import read_compiled
from confusekit.acoustic.formats.folders import files_matching
from confusekit.acoustic.formats.htk import read_htk
from confusekit.acoustic.formats.kaldi import read_kaldi
from confusekit.acoustic.formats.sphinx import read_sphinx
from confusekit.acoustic.model import AcousticModel
from confusekit.errors import InputError, Position
from confusekit.files.archives import in_archive
from confusekit.files.project import is_file, is_folder
from confusekit.files.text import read_bytes

# Each format's main file, by the names that it has in a folder; earlier ones win.
_READERS: dict[str, Callable[[Path], AcousticModel]] = {
    "means": read_sphinx,
    "final.mdl": read_kaldi,
    "hmmdefs": read_htk,
    "*.mdl": read_kaldi,
    "*.[mM][mM][fF]": read_htk,
    "MMF": read_htk,
}
# Naming one of these stands for the model in its folder.
_COMPANIONS = (
    *("mdef", "*.mdef", "variances", "mixture_weights", "sendump", "transition_matrices"),
    *("feat.params", "tree", "phones.txt", "tiedlist", "macros"),
    *("meta.json", "meta.yaml"),
)
_NEURAL = (
    "*.onnx",
    "*.pt",
    "*.pth",
    "*.ckpt",
    "*.safetensors",
    "*.tflite",
    "*.pbmm",
    "*.nemo",
    "*.gguf",
    "ggml*.bin",
    "*model.bin",
)


_MODELS_KEPT = 2
_recent: dict[tuple[Path, Path], tuple[AcousticModel, list[object]]] = {}
_recent_lock = threading.Lock()


def cached_model(path: Path) -> AcousticModel:
    """The same object for as long as the model's files stay the same."""
    key = Path.cwd(), path
    with _recent_lock:
        model, stamps = _recent.pop(key, (None, None))
        if model is None or stamps != _stamps(model):
            model = read_model(path)
        _recent[key] = model, _stamps(model)
        if len(_recent) > _MODELS_KEPT:
            del _recent[next(iter(_recent))]
        return model


def _stamps(model: AcousticModel) -> list[object]:
    paths = [Path(file) for file in model.files]
    paths += [member[0].path for member in map(in_archive, paths) if member]
    stats = [path.stat() for path in paths if path.exists()]
    return [(stat.st_ino, stat.st_size, stat.st_mtime_ns) for stat in stats]


def read_model(path: Path) -> AcousticModel:
    """`path` is a model's folder or zip, one of its files, or a compiled model."""
    if not (path.exists() or is_file(path) or is_folder(path)):
        raise InputError("there is no such model file or folder", Position(str(path)))
    if is_folder(path):
        path = _main_file(path)
    elif any(map(path.match, _COMPANIONS)):
        path = _main_file(path.parent.parent if path.parent.name == "etc" else path.parent)
    if any(map(path.match, _NEURAL)):
        raise InputError(
            "is a neural model, and the hmm measure needs Gaussian mixtures; leave out --model, "
            "or fit the default measure to this recogniser with `confusekit calibrate`",
            Position(str(path)),
        )
    reader = next((reader for name, reader in _READERS.items() if path.match(name)), None)
    return (reader or _reader_by_content(path))(path)


def _main_file(folder: Path) -> Path:
    for names in (_READERS, _NEURAL):
        for depth in range(4):
            for name in names:
                found = files_matching(folder, "*/" * depth + name)
                if len(found) > 1 and name in _READERS:
                    listed = ", ".join(map(str, found[:10]))
                    raise InputError(
                        f"holds several models; name one: {listed}", Position(str(folder))
                    )
                if found:
                    return found[0]
    raise InputError(
        "holds no acoustic model: no HTK hmmdefs, Sphinx means or Kaldi final.mdl",
        Position(str(folder)),
    )


def _reader_by_content(path: Path) -> Callable[[Path], AcousticModel]:
    start = read_bytes(path)[:200]
    if start.startswith(b"PK") or path.suffix == ".npz":
        return read_compiled
    if start.startswith((b"\0B", b"<TransitionModel>")):
        return read_kaldi
    if start.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"~"):
        return read_htk
    raise InputError("not an HTK, Sphinx, Kaldi or compiled acoustic model", Position(str(path)))
