"""Copying one numpy record to another: a plain definition, and a block move for compiled code."""

from typing import Any

from numba import intp, void
from numba.core.cgutils import raw_memcpy
from numba.extending import intrinsic, overload


def copy(target: Any, source: Any) -> None:
    for name in source.dtype.names:
        target[name] = source[name]


def _block_move(typing_context: Any, target: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        raw_memcpy(builder, *args, context.get_constant(intp, source.size), itemsize=1)

    return (void(target, source), emit) if target == source else None


_compiled_copy = intrinsic(_block_move)
overload(copy)(lambda target, source: lambda target, source: _compiled_copy(target, source))
