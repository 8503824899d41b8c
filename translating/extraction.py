"""Every sentence that the source marks for translation."""

import ast
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils import dates, translation
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[1]
PAGES, SCRIPTS = "django", "djangojs"

_FOLDERS = ("games", "getaway", "league", "templates")
# Whether each takes a context first, and how many forms it then takes.
_MARKERS = {
    **dict.fromkeys(["_", "gettext", "gettext_lazy", "gettext_noop", "say", "say_html"], (0, 1)),
    **dict.fromkeys(["ngettext", "ngettext_lazy", "say_n"], (0, 2)),
    **dict.fromkeys(["pgettext", "pgettext_lazy"], (1, 1)),
    **dict.fromkeys(["npgettext", "npgettext_lazy"], (1, 2)),
}
_KEYWORDS = {**DEFAULT_KEYWORDS, "say": None}


class Sentence(NamedTuple):
    domain: str
    context: str | None
    # With its plural, if it has one.
    text: str | tuple[str, ...]
    file: str


def sources() -> list[Path]:
    paths = (path for folder in _FOLDERS for path in sorted((ROOT / folder).rglob("*")))
    return [path for path in paths if path.suffix in (".py", ".html", ".js")]


def sentences() -> Iterator[Sentence]:
    for path in sources():
        yield from _in_file(path)
    yield from _months_and_days()


def _months_and_days() -> list[Sentence]:
    tables = dates.MONTHS, dates.MONTHS_3, dates.WEEKDAYS, dates.WEEKDAYS_ABBR
    with translation.override(None):
        names = [str(name) for table in tables for name in table.values()]
    return [Sentence(PAGES, None, name, "django/utils/dates.py") for name in names]


def _in_file(path: Path) -> Iterator[Sentence]:
    source, file = path.read_text("utf-8"), path.relative_to(ROOT).as_posix()
    if path.suffix == ".py":
        yield from _in_python(source, file)
        return
    method, domain = ("javascript", SCRIPTS) if path.suffix == ".js" else ("python", PAGES)
    if path.suffix == ".html":
        source = "\n".join(line.lstrip() for line in templatize(source).splitlines())
    for _, text, _, context in extract(method, BytesIO(source.encode()), _KEYWORDS):
        yield Sentence(domain, context, text, file)


def _in_python(source: str, file: str) -> Iterator[Sentence]:
    """Babel's own extractor would miss a plural that has another sentence in its arguments."""
    calls = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda each: (each.lineno, each.col_offset)):
        name = ast.unparse(call.func).rpartition(".")[2]
        contexts, forms = _MARKERS.get(name, (0, 0))
        given = call.args[: contexts + forms]
        texts = [str(each.value) for each in given if isinstance(each, ast.Constant)]
        if forms and len(texts) == contexts + forms:
            text = texts[-1] if forms == 1 else tuple(texts[-forms:])
            yield Sentence(PAGES, texts[0] if contexts else None, text, file)
