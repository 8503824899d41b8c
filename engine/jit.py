"""How this project compiles with numba.

A kernel is also plain Python, which gives the same results a thousand times more slowly. That is
quick enough for a table of people, so they need not wait while another process compiles.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import UserProvidedCacheLocator

from engine.code_cache import CompiledPart

Function = TypeVar("Function", bound=Callable[..., Any])
Number = TypeVar("Number", int, bool)

# Compiled code here allocates nothing and never divides by zero, so it needs neither
# reference counts nor checks.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inlined(function: Function) -> Function:
    """Compile a function that only other compiled functions call."""
    return _inner(function, forceinline=True, no_cpython_wrapper=True)


def separate(function: Function) -> Function:
    """The same, for a function too big to copy into each of its callers."""
    return _inner(function, no_cpython_wrapper=True)


def pasted(function: Function) -> Function:
    """For a big function with one caller. Inlining it early saves optimising its callees twice."""
    return _inner(function, inline="always")


def _inner(function: Function, **options: Any) -> Function:
    """Python still calls the plain function, and numba takes it for the compiled one."""
    dispatcher = numba.njit(function, **options, **_OPTIONS)
    if dispatcher is not function:  # as it is with NUMBA_DISABLE_JIT
        vars(function).update(
            _numba_type_=numba.typeof(dispatcher),
            targetoptions=dispatcher.targetoptions,
            py_func=function,
            # numba's type refers to it only weakly.
            dispatcher=dispatcher,
        )
    return function


def variable(constant: Number) -> Number:
    """Hide a constant from numba, which would compile a callee again for each literal value."""
    return cast(Number, np.array(constant)[()])


def compiled(
    part: CompiledPart, *, is_quick: bool | Callable[..., bool] = False
) -> Callable[[Function], Function]:
    """Compile a function that Python calls. It runs without the GIL.

    While someone else compiles its part, a quick one runs as plain Python, and any other waits.
    `is_quick` may be a function of the same arguments.
    """

    def decorate(function: Function) -> Function:
        dispatcher = _cached_in(part, function)
        compile_for = getattr(dispatcher, "_compile_for_args", None)
        if compile_for is None:  # with NUMBA_DISABLE_JIT
            return function

        def find_code(*arguments: Any) -> Any:
            may_run_plain = is_quick(*arguments) if callable(is_quick) else is_quick
            if may_run_plain and part.is_being_compiled:
                return partial(run_uncompiled, function)
            with part.lock():
                try:
                    return compile_for(*arguments)
                except (EOFError, UnpicklingError):  # a power cut can leave a file cut short
                    part.discard()
                    return compile_for(*arguments)

        # numba asks this only while it has no code for the arguments, so later calls pay nothing.
        dispatcher._compile_for_args = find_code
        return cast(Function, dispatcher)

    return decorate


def run_uncompiled(function: Callable[..., Any], *arguments: Any) -> Any:
    # The random streams rely on sums that wrap round.
    with np.errstate(over="ignore"):
        result = function(*map(_with_attributes, arguments))
    return result.item() if isinstance(result, np.generic) else result


def _with_attributes(argument: Any) -> Any:
    """Kernels read a record's fields as attributes, which numpy has only for `np.record`."""
    is_of_records = isinstance(argument, np.ndarray) and argument.dtype.names
    return argument.view((np.record, argument.dtype)) if is_of_records else argument


def _cached_in(part: CompiledPart, function: Callable[..., Any]) -> Any:
    # numba reads these settings once, as it wraps a function.
    config: Any = numba.config
    usual = config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES
    config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = str(part.folder), f"{__name__}._Locator"
    try:
        return numba.njit(function, cache=part.can_be_kept, nogil=True, **_OPTIONS)
    finally:
        config.CACHE_DIR, config.CACHE_LOCATOR_CLASSES = usual


class _Locator(UserProvidedCacheLocator):  # type: ignore[misc]
    """Ignores a source's path and age, so that all copies of the same code share one compiling."""

    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return Path(py_file).parent.name

    def get_source_stamp(self) -> None:
        return None
