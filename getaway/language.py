"""Which language a request is answered in, and the JavaScript catalogue."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from gettext import GNUTranslations, NullTranslations
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import translation
from django.utils.cache import patch_vary_headers
from django.utils.translation import trans_real
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe
from django.views.i18n import JavaScriptCatalog

from league.common.i18n import ENGLISH, ROMAN_URDU, URDU

Handler = Callable[[HttpRequest], HttpResponse]

# These pages are for programs, bots' authors and the operator.
_ALWAYS_ENGLISH = re.compile(
    r"/(abroad|api|backups|bots|competitions|docs|examples|healthz|status|tokens"
    r"|tournaments|upload)(/|$)"
)
# The script matters more than the language: a reader of Punjabi in Shahmukhi can read Urdu.
_BY_SCRIPT = {
    URDU: ("pa-pk", "pa-arab", "pnb"),
    ROMAN_URDU: ("ur-latn", "hi-latn", "pa-latn"),
}
_A_YEAR = 365 * 24 * 3600


class _OwnScriptOnly(trans_real.DjangoTranslation):
    """gettext falls back from `ur_Latn` to `ur`, which would bring in Django's own Urdu."""

    def _new_gnu_trans(self, localedir: str, use_null_fallback: bool = True) -> NullTranslations:
        path = Path(localedir, translation.to_locale(self.language()), "LC_MESSAGES", "django.mo")
        return GNUTranslations(BytesIO(path.read_bytes())) if path.exists() else NullTranslations()


# Django has no setting for the class that loads a language.
trans_real._translations[ROMAN_URDU] = _OwnScriptOnly(ROMAN_URDU)  # type: ignore[attr-defined]


def of(request: HttpRequest) -> str:
    if _ALWAYS_ENGLISH.match(request.path_info):
        return ENGLISH
    return preferred(request.COOKIES, request.headers.get("Accept-Language", ""))


def preferred(cookies: Mapping[str, str], accept_language: str) -> str:
    offered = dict(settings.LANGUAGES)
    if (chosen := cookies.get(settings.LANGUAGE_COOKIE_NAME)) in offered:
        return str(chosen)
    for code, _ in trans_real.parse_accept_lang_header(accept_language):
        by_script = (each for each, codes in _BY_SCRIPT.items() if code.startswith(codes))
        language = next(by_script, code.partition("-")[0])
        if language == "en" or language in offered:
            return language if language in offered else ENGLISH
    return ENGLISH


def middleware(get_response: Handler) -> Handler:
    def translate(request: HttpRequest) -> HttpResponse:
        with translation.override(of(request)):
            response = get_response(request)
            # A view may have chosen another, as the TV's does.
            response.setdefault("Content-Language", translation.get_language())
        patch_vary_headers(response, ["Accept-Language"])
        return response

    return translate


def context(request: HttpRequest) -> dict[str, Any]:
    language = translation.get_language()
    return {
        "language": language,
        "languages": () if _ALWAYS_ENGLISH.match(request.path_info) else settings.LANGUAGES,
        "words_script": _catalogue_url(language),
    }


@require_safe
@cache_control(max_age=_A_YEAR, immutable=True)
def words(request: HttpRequest, language: str) -> HttpResponse:
    """The JavaScript catalogue, with `gettext` and the related functions."""
    if language not in dict(settings.LANGUAGES):
        raise Http404
    if request.GET and request.get_full_path() != _catalogue_url(language):
        raise Http404  # another release's, whose scripts have other sentences
    return HttpResponse(_catalogue(language), content_type="text/javascript; charset=utf-8")


@cache
def _catalogue(language: str) -> bytes:
    request = HttpRequest()
    request.method = "GET"
    with translation.override(language):
        return bytes(JavaScriptCatalog.as_view(packages=["league"])(request).content)  # type: ignore[attr-defined]


@cache
def _catalogue_url(language: str) -> str:
    return f"{reverse('words', args=[language])}?{sha256(_catalogue(language)).hexdigest()[:12]}"
