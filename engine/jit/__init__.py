"""What the kernel is written against: numba and numpy or, where there are none, plain Python.

An uploaded bot has neither, and so runs the same kernel uncompiled.
"""

from importlib.util import find_spec
from typing import TYPE_CHECKING

HAS_NUMBA = find_spec("numba") is not None

if TYPE_CHECKING or HAS_NUMBA:
    import numpy as np

    from engine.jit.compiled import Cache, inlined, pasted, separate, variable
else:
    from engine.jit import plain_arrays as np
    from engine.jit.plain import Cache, inlined, separate

__all__ = ["HAS_NUMBA", "Cache", "inlined", "np", "pasted", "separate", "variable"]
