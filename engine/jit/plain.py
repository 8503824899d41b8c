"""Compiling, where there is no compiler."""

from pathlib import Path
from typing import TypeVar

Function = TypeVar("Function")


def inlined(function: Function) -> Function:
    return function


separate = inlined


class Cache:
    def __init__(self, *sources: Path) -> None:
        self.compiled = inlined
