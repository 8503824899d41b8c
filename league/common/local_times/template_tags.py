"""Every template can use these without `{% load %}`. `home` is the league's time zone."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

from league.common.local_times import reader, wording

register = template.Library()
register.filter("place", wording.place)


@register.simple_tag
def clock(at: datetime, home: ZoneInfo, *, day: str = "", day_name: str = "") -> SafeString:
    """A time by the reader's clock. HTML that holds one must be cached by the reader's zone."""
    return format_html(
        '<time datetime="{}" data-day="{}" data-reader="{}">{}</time>',
        at.astimezone(UTC).isoformat(timespec="seconds"),
        day,
        reader.reported_name(),
        wording.for_reader(at, home=home, reader=reader.zone(), day=day, day_name=day_name),
    )


@register.filter
def readers_date(at: datetime, home: ZoneInfo | None = None) -> date:
    return at.astimezone(reader.zone() or home).date()
