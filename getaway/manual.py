"""Serves the docs and example bots at the same paths as in the source, so that links work."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe
from django.views.decorators.http import require_safe
from markdown_it import MarkdownIt

# These pages are shown under the bots' tabs.
_ABOUT_BOTS = {
    "built-in-bots",
    "competition-api",
    "competitions",
    "engine",
    "protocol",
    "tournaments",
    "training-a-bot",
    "writing-a-bot",
}


@require_safe
def page(request: HttpRequest, page: str) -> HttpResponse:
    title, html = _rendered(_file("docs", f"{page}.md"))
    context = {"title": title, "html": mark_safe(html), "is_about_bots": page in _ABOUT_BOTS}
    return render(request, "manual.html", context)


@require_safe
def help_for_players(request: HttpRequest) -> HttpResponse:
    """Unlike the docs, it is translated."""
    return render(request, "help.html")


@require_safe
def picture(request: HttpRequest, picture: str) -> HttpResponse:
    content = _file("docs/pictures", f"{picture}.png").read_bytes()
    return HttpResponse(content, content_type="image/png")


@require_safe
def example(request: HttpRequest, example: str) -> HttpResponse:
    source = _file("examples", example).read_bytes()
    return HttpResponse(source, content_type="text/plain; charset=utf-8")


def _file(folder: str, name: str) -> Path:
    for path in Path(settings.BASE_DIR, folder).glob("*"):
        if path.name == name and path.is_file():
            return path
    raise Http404


@cache
def _rendered(path: Path) -> tuple[str, str]:
    markdown = MarkdownIt("js-default")
    tokens = markdown.parse(path.read_text("utf-8"))
    for token, inside in pairwise(tokens):
        if token.type == "heading_open":
            token.attrSet("id", re.sub(r"[^-\w ]", "", inside.content.lower()).replace(" ", "-"))
        elif token.type == "table_open":
            token.attrSet("tabindex", "0")  # it may scroll
    return tokens[1].content, markdown.renderer.render(tokens, markdown.options, {})
