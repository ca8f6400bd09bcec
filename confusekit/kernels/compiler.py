"""Spares numba the work that it would do twice.

numba gives each function a wrapper for Python, optimises it and makes its machine code. For a
kernel that only other kernels call, all three are lost: its caller takes the intermediate code.
"""

from collections.abc import Callable
from typing import Any

from llvmlite.binding import Linkage, parse_assembly
from numba import types
from numba.core.cgutils import normalize_ir_text
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import IRLegalization, NativeLowering, NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes, InlineInlinables

from confusekit.frames import call_with_room
from confusekit.kernels.lowering import LeanLowering
from confusekit.kernels.passes import SimpleExtremes
from confusekit.kernels.short_cuts import short_cuts

_OPTIONS = {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """What Python calls. Other kernels call its `_Part`."""

    def __init__(self, function: Callable[..., object], always_inline: bool) -> None:
        whole = _OPTIONS | {"nogil": True}
        part = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": always_inline}
        super().__init__(function, targetoptions=whole, pipeline_class=_WholeCompiler)
        self._part = _Part(function, targetoptions=part, pipeline_class=_PartCompiler)

    @property
    def _numba_type_(self) -> Any:
        return types.Dispatcher(self._part)


class _Part(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, arguments: Any, keywords: Any) -> Any:
        """numba would compile it again for each constant that it is called with."""
        return super().get_call_template(tuple(map(types.unliteral, arguments)), keywords)


class _PartLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Only keeps its code as text, and the libraries that it calls."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.texts: list[str] = []
        self._linking_libraries: list[Any] = []

    def add_ir_module(self, module: Any) -> None:
        self.texts.append(normalize_ir_text(str(module)))

    def finalize(self) -> None:
        self._finalized = True


class _WholeLibrary(_PartLibrary):
    def finalize(self) -> None:
        """Links each part once, however many others call it. numba links its own libraries."""
        self._link(self)
        self._own = {function.name for function in self.get_defined_functions()}
        libraries = list(dict.fromkeys(self._linking_libraries))
        for library in libraries:
            if isinstance(library, _PartLibrary):
                self._link(library)
                called = dict.fromkeys(library._linking_libraries)
                libraries += [one for one in called if one not in libraries]
        self._linking_libraries = [one for one in libraries if not isinstance(one, _PartLibrary)]
        JITCodeLibrary.finalize(self)

    def _link(self, library: _PartLibrary) -> None:
        for text in library.texts:
            module = parse_assembly(text)
            module.data_layout = self._codegen._data_layout
            self._final_module.link_in(module)

    def _optimize_final_module(self) -> None:
        """A part that nobody else can call is dropped once it is inlined."""
        for function in self.get_defined_functions():
            if function.name not in self._own:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager(opt=2)
        passes.run(self._final_module, builder)


class _WholeCompiler(Compiler):  # type: ignore[misc]
    library: Any = _WholeLibrary

    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        library = self.library(target.codegen(), "kernel")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)

    def compile_extra(self, function: Any) -> Any:
        with short_cuts(function):
            return call_with_room(super().compile_extra, function)

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.add_pass_after(SimpleExtremes, InlineInlinables)
        pipeline.add_pass_after(LeanLowering, NativeLowering)
        # `LeanLowering` stands for the first two. The others speed up arithmetic on whole arrays
        # and nested functions, which kernels do not use.
        left_out = NativeLowering, IRLegalization, NopythonRewrites, InlineClosureLikes
        pipeline.passes = [step for step in pipeline.passes if step[0] not in left_out]
        pipeline.finalize()
        return [pipeline]


class _PartCompiler(_WholeCompiler):
    library = _PartLibrary

    def __init__(self, typing: Any, target: Any, *rest: Any) -> None:
        # numba files a function under its entry from Python. A part has none, so any will do.
        super().__init__(typing, target.subtarget(get_executable=lambda *_: [].clear), *rest)
