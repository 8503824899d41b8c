"""For periodic jobs that go through many rows."""

from collections.abc import Callable, Iterable
from typing import TypeVar

T = TypeVar("T")


def for_each(items: Iterable[T], work: Callable[[T], object]) -> None:
    """An item that always fails must not hold up the rest, so the first error is raised last."""
    first_error: Exception | None = None
    for item in items:
        try:
            work(item)
        except Exception as error:
            first_error = first_error or error
    if first_error:
        raise first_error
