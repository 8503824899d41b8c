"""Sentences in the reader's language. docs/languages.md has the rules for writing them."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, get_language_bidi, gettext, ngettext

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")

ENGLISH = "en-gb"


def say(sentence: str, /, **values: object) -> str:
    """Translated, with its `{fields}` filled in."""
    return gettext(sentence).format_map(_kept_apart(values))


def say_n(one: str, many: str, count: int, /, **values: object) -> str:
    """`{count}` is filled in too."""
    return ngettext(one, many, count).format_map(_kept_apart({"count": f"{count:,}", **values}))


def say_html(sentence: str, /, **values: object) -> SafeString:
    """The sentence may have markup. The values are escaped."""
    return format_html(gettext(sentence), **values) if values else mark_safe(gettext(sentence))


def isolated(text: object) -> str:
    """As `<bdi>` does, so that a name in the other direction does not drag its neighbours along."""
    return f"\u2068{text}\u2069" if get_language_bidi() else str(text)


def _kept_apart(values: dict[str, object]) -> dict[str, object]:
    return {name: isolated(value) for name, value in values.items()}


def per_language(
    maxsize: int,
) -> Callable[[Callable[Arguments, Answer]], Callable[Arguments, Answer]]:
    """`lru_cache`, for a function whose answer has words or players' names in it."""

    def decorate(function: Callable[Arguments, Answer]) -> Callable[Arguments, Answer]:
        def work_out(language: str, /, *args: Any, **kwargs: Any) -> Answer:
            return function(*args, **kwargs)

        cached: Callable[..., Answer] = lru_cache(maxsize)(work_out)

        @wraps(function)
        def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Answer:
            return cached(get_language(), *args, **kwargs)

        call.cache_clear = cached.cache_clear  # type: ignore[attr-defined]
        return call

    return decorate
