"""Spares numba the work that it would do twice.

numba gives each function a wrapper for Python, optimises it and makes its machine code. For a
kernel that only other kernels call, all three are lost: its caller takes the intermediate code.
"""

from collections.abc import Callable
from typing import Any

from llvmlite.binding import Linkage
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NativeLowering, NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes, InlineInlinables

from confusekit.kernels.passes import LeanLowering, SimpleExtremes, remembering_call_types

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


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Left to the pass over the whole module."""
        module.data_layout = self._codegen._data_layout


class _WholeLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """A part that nobody else can call is dropped once it is inlined."""
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager(opt=2)
        passes.run(self._final_module, builder)


class _PartLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """Left to the caller."""

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()  # Keeps a copy for callers.
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = Linkage.available_externally
        super()._finalize_final_module()


class _WholeCompiler(Compiler):  # type: ignore[misc]
    library: Any = _WholeLibrary

    def __init__(self, typing: Any, target: Any, _: Any, *rest: Any) -> None:
        library = self.library(target.codegen(), "kernel")
        library.enable_object_caching()
        super().__init__(typing, target, library, *rest)

    def compile_extra(self, function: Any) -> Any:
        with remembering_call_types():
            return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.add_pass_after(SimpleExtremes, InlineInlinables)
        pipeline.add_pass_after(LeanLowering, NativeLowering)
        # These speed up arithmetic on whole arrays and nested functions, which kernels do not use.
        left_out = NativeLowering, NopythonRewrites, InlineClosureLikes
        pipeline.passes = [step for step in pipeline.passes if step[0] not in left_out]
        pipeline.finalize()
        return [pipeline]


class _PartCompiler(_WholeCompiler):
    library = _PartLibrary
