"""Sentences in the reader's language. docs/languages.md has the rules for writing them."""

from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any, Generic, ParamSpec, TypeVar

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, get_language_bidi, gettext, ngettext

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

ENGLISH = "en-gb"


def say(sentence: str, /, **values: object) -> str:
    """Translate the sentence, and fill in its `{fields}`."""
    return gettext(sentence).format_map(_isolate_values(values))


def say_n(one: str, many: str, count: int, /, **values: object) -> str:
    """Like `say`, with a singular and a plural. `{count}` is filled in too."""
    return ngettext(one, many, count).format_map(_isolate_values({"count": f"{count:,}", **values}))


def say_html(sentence: str, /, **values: object) -> SafeString:
    """The sentence may have markup. The values are escaped."""
    return format_html(gettext(sentence), **values) if values else mark_safe(gettext(sentence))


def isolated(text: object) -> str:
    """Like `<bdi>`: stops a left-to-right name from reordering the right-to-left text around it."""
    if not get_language_bidi():
        return str(text)
    # A phrase of nothing but names and dates has no letter of its own to take a direction from.
    is_a_phrase = "\u2069" in str(text)
    return f"\u2067{text}\u2069" if is_a_phrase else f"\u2068{text}\u2069"


def _isolate_values(values: dict[str, object]) -> dict[str, object]:
    return {name: isolated(value) for name, value in values.items()}


class PerLanguage(Generic[Arguments, Result]):
    def __init__(self, function: Callable[Arguments, Result], maxsize: int) -> None:
        def call(language: str, /, *args: Any, **kwargs: Any) -> Result:
            return function(*args, **kwargs)

        self._cached = lru_cache(maxsize)(call)
        self.cache_clear = self._cached.cache_clear

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.in_this_language()(*args, **kwargs)

    def in_this_language(self) -> Callable[Arguments, Result]:
        """For a long loop, since asking for the language takes longer than a cached answer."""
        return partial(self._cached, get_language())


def per_language(
    maxsize: int,
) -> Callable[[Callable[Arguments, Result]], PerLanguage[Arguments, Result]]:
    """`lru_cache`, for a function whose answer has words or players' names in it."""
    return lambda function: PerLanguage(function, maxsize)
