"""Keeps kernels' machine code on disk, under a digest of all that went into it.

numba's own cache looks at a kernel's file alone, though the machine code also holds the constants
and callees of other modules. It also imports the whole compiler first, which takes longer than a
small job.
"""

import hashlib
import inspect
import pickle
import sys
import uuid
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, NullCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from confusekit.kernels.compiling_ahead import await_kernel
from confusekit.kernels.signatures import signature_line

_SETTINGS = "OPT", "BOUNDSCHECK", "LOOP_VECTORIZE", "SLP_VECTORIZE", "DEBUGINFO_DEFAULT"
_COMPILER = "compiler", "lowering", "passes", "short_cuts", "unboxing"


class KernelCache(NullCache):  # type: ignore[misc]
    """A file for each signature, written in one step, so that processes can share a folder."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            if not (file := self.file(signature)).exists():
                await_kernel(signature_line(self._kernel, signature))
            payload = pickle.loads(file.read_bytes())
        except (OSError, RuntimeError, EOFError, pickle.UnpicklingError):
            return None
        return self._numba.rebuild(context, payload)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError, RuntimeError):
            if not self._numba.check_cachable(compiled):
                return
            file = self.file(signature)
            draft = file.with_name(f"{uuid.uuid4().hex}.tmp")
            try:
                draft.write_bytes(dumps(self._numba.reduce(compiled)))
                draft.replace(file)
            finally:
                draft.unlink(missing_ok=True)
            for other in file.parent.glob(f"{self._name}-*.nbc"):
                if self._code_digest not in other.name:
                    other.unlink()

    @cached_property
    def _numba(self) -> Any:
        """Finds a writable folder, or raises `RuntimeError`."""
        return CompileResultCacheImpl(self._kernel.py_func)

    @cached_property
    def _name(self) -> str:
        function = self._kernel.py_func
        module = function.__module__.rpartition(".")[2]
        return f"{module}.{function.__name__}.{sys.implementation.cache_tag}"

    @cached_property
    def _code_digest(self) -> str:
        """Not before the first call, when every name that the kernel uses is defined."""
        package = self._kernel.py_func.__module__.partition(".")[0]
        return _digest(_tools(), *_Dependencies(package).of(self._kernel))

    def file(self, signature: Any) -> Path:
        codegen = self._kernel.targetctx.codegen()
        settings = [getattr(numba.config, name) for name in _SETTINGS]
        variant = _digest(signature_line(self._kernel, signature), codegen.magic_tuple(), settings)
        folder = Path(self._numba.locator.get_cache_path())
        return folder / f"{self._name}-{self._code_digest}-{variant}.nbc"


class _Dependencies:
    """Describes a value and, within the package, all that it refers to."""

    def __init__(self, package: str) -> None:
        self._package = package
        self._seen: set[object] = set()

    def of(self, value: Any, names: tuple[str, ...] = ()) -> Iterator[object]:
        """`names` are the attributes that may be taken from a module."""
        if hasattr(value, "py_func"):
            yield getattr(value, "_part", value).targetoptions
            yield from self.of(value.py_func)
        elif isinstance(value, numba.core.extending._Intrinsic):
            # Its file also says how its types are laid out.
            yield Path(inspect.getfile(value._defn)).read_bytes()
            yield from self.of(value._defn)
        elif isinstance(value, tuple | list):
            yield len(value), getattr(value, "_fields", None)
            for item in value:
                yield from self.of(item, names)
        elif isinstance(value, np.ndarray):
            yield value.dtype, value.shape, value.tobytes()
        elif isinstance(value, ModuleType | FunctionType | type):
            yield from self._of_definition(value, names)
        elif isinstance(value, CodeType):
            yield value.co_code, value.co_names, value.co_varnames, value.co_argcount
            yield from self.of(value.co_consts)
        elif isinstance(value, set | frozenset):
            yield sorted(map(repr, value))
        else:
            yield repr(value).partition(" at 0x")[0]

    def _of_definition(self, value: Any, names: tuple[str, ...]) -> Iterator[object]:
        home = value.__name__ if isinstance(value, ModuleType) else value.__module__
        yield home, value.__name__
        if home.partition(".")[0] != self._package or (value, names) in self._seen:
            return
        self._seen.add((value, names))
        if isinstance(value, ModuleType):
            yield from self.of([vars(value)[name] for name in names if name in vars(value)], names)
        elif isinstance(value, FunctionType):
            used = tuple(_names(value.__code__))
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            found = [value.__globals__[name] for name in used if name in value.__globals__]
            yield from self.of([value.__code__, value.__defaults__, cells, found], used)
        else:
            members = {name: vars(value)[name] for name in vars(value) if name[:2] != "__"}
            yield from self.of(sorted(members.items()))


@cache
def _tools() -> str:
    """Whatever changes the machine code of every kernel."""
    compiler = [Path(__file__).with_name(f"{name}.py").read_bytes() for name in _COMPILER]
    return _digest(numba.__version__, llvmlite.__version__, np.__version__, sys.version, compiler)


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
