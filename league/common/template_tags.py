"""Tags and filters that every template can use without `{% load %}`."""

from functools import lru_cache
from typing import TYPE_CHECKING, Protocol, SupportsFloat
from urllib.parse import urlsplit

import segno
from django import template
from django.contrib.humanize.templatetags import humanize
from django.template import Context
from django.utils.html import conditional_escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, pgettext

from league.common import house_rule_labels, lan_address, names, public_address
from league.common.i18n import ENGLISH, is_right_to_left, say
from league.common.responses import absolute

if TYPE_CHECKING:
    from league.models import Player

SHORTEST_TO_SHRINK, WORD_LENGTHS = 9, (10, 12, 15, 18, 24, 30, 40)

register = template.Library()
register.filter("in_words", names.in_words)
register.filter("rules_summary", house_rule_labels.summary)
register.simple_tag(lan_address.current, name="lan_address")
register.simple_tag(public_address.for_links, name="public_address")
register.simple_tag(public_address.is_down, name="is_tunnel_down")


class Competitor(Protocol):
    @property
    def hue(self) -> int: ...

    @property
    def initials(self) -> str: ...


@register.filter
def isolates_as_bdi(html: str) -> SafeString:
    """An old TV reverses the letters around what `isolated` marks. Not for use on attributes."""
    tags = {0x2067: '<bdi dir="rtl">', 0x2068: "<bdi>", 0x2069: "</bdi>"}
    return mark_safe(conditional_escape(html).translate(tags))


@register.filter
def badge(who: Competitor) -> SafeString:
    return badge_of(who.hue, who.initials, photo_of(who))


@register.filter
def initials_badge(who: Competitor) -> SafeString:
    return badge_of(who.hue, who.initials)


@register.filter
def chip(who: Competitor) -> SafeString:
    """A player or a bot, as they look everywhere."""
    return _chip(who.hue, who.initials, photo_of(who), str(who))


@register.filter
def short_name(player: "Player", width: int) -> names.Name:
    return player.short_name(width)


@register.filter
def short_chip(player: "Player") -> SafeString:
    return _chip(player.hue, player.initials, player.photo_url, player.short_label)


def photo_of(who: Competitor) -> str:
    return getattr(who, "photo_url", "")


def badge_of(hue: int, initials: str, photo: str = "") -> SafeString:
    """A photo covers the initials, which show if it may not be seen."""
    face = photo and format_html('<img src="{}" alt="" loading="lazy">', photo)
    return format_html(
        '<span class="badge hue-{}" aria-hidden="true">{}{}</span>', hue, initials, face
    )


@lru_cache(maxsize=4096)
def _chip(hue: int, initials: str, photo: str, name: str) -> SafeString:
    return format_html(
        '<span class="chip">{}{}</span>', badge_of(hue, initials, photo), fitted(name)
    )


@register.filter
def fitted(name: object) -> SafeString:
    """The stylesheet shrinks a long word to its space, where a browser would break it."""
    letters = max(map(len, str(name).split()), default=0)
    if letters < SHORTEST_TO_SHRINK:
        return format_html("<bdi>{}</bdi>", str(name))
    size = next((each for each in WORD_LENGTHS if letters <= each), WORD_LENGTHS[-1])
    unbreakable = str(name).replace("…", "…\N{WORD JOINER}")
    return format_html('<bdi class="letters-{}">{}</bdi>', size, unbreakable)


@register.simple_tag
def text_direction() -> str:
    return "rtl" if is_right_to_left() else "ltr"


@register.filter
def ordinal(number: int) -> str:
    """Punjabi, Urdu and Hindi have irregular words for most of the first few ordinals."""
    if get_language() == ENGLISH:
        return str(humanize.ordinal(number))
    words = {
        1: pgettext("place", "1st"),
        2: pgettext("place", "2nd"),
        3: pgettext("place", "3rd"),
        4: pgettext("place", "4th"),
        6: pgettext("place", "6th"),
    }
    return words.get(number) or say("{number}th", number=number)


@register.filter
def percent(share: SupportsFloat, places: int = 0) -> str:
    return f"{float(share):.{places}%}"


@register.filter
def decimal(number: SupportsFloat, places: int) -> str:
    return f"{float(number):,.{places}f}"


@register.simple_tag(takes_context=True)
def tab(context: Context, url: str, label: str, *, exact: bool = False) -> SafeString:
    here = context["request"].path
    is_current = here == urlsplit(url).path if exact else here.startswith(url)
    current = mark_safe(' aria-current="page"' if is_current else "")
    return format_html('<a href="{}"{}>{}</a>', url, current, label)


@register.simple_tag(takes_context=True)
def shareable(context: Context, path: str) -> str:
    return absolute(context["request"], path)


@register.simple_tag(takes_context=True)
def links_stay_here(context: Context) -> bool:
    """Whether the links that this page shares would work on this computer alone."""
    host = urlsplit(absolute(context["request"], "/")).hostname
    return host in ("localhost", "127.0.0.1", "::1") and not lan_address.current()


@register.simple_tag(takes_context=True)
def links_stay_at_home(context: Context) -> bool:
    """Whether they would work on the home network alone, because no tunnel was asked for."""
    is_private = lan_address.is_private(absolute(context["request"], "/"))
    return is_private and not (links_stay_here(context) or public_address.status())


@register.filter
def qr_code(url: str) -> SafeString:
    code = segno.make_qr(url, error="m")
    title = say("QR code")
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title=title))
