"""Stand-ins for the decorators of `compiled.py` that do nothing, for when numba is absent."""

from pathlib import Path
from typing import TypeVar

Function = TypeVar("Function")


def inlined(function: Function) -> Function:
    return function


separate = inlined


class Cache:
    def __init__(self, *sources: Path) -> None:
        self.compiled = inlined
