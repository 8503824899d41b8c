"""The parts of the standings table. They are in Python because a large league has thousands."""

from fractions import Fraction
from functools import lru_cache
from typing import Any

from django import template
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from league.common.components import badge, chip, decimal, percent, short_chip
from league.models import League
from league.standings import Form, Standing

register = template.Library()


@register.simple_tag(takes_context=True)
def heading(context: Context, column: str, label: str, css_class: str = "") -> SafeString:
    """On a page with `filters`, a link that sorts by this column, or the other way."""
    if "filters" not in context:
        return format_html('<th scope="col" class="{}">{}</th>', css_class, label)
    now = context["filters"].sort or "rank"
    order = {column: "ascending", f"-{column}": "descending"}.get(now, "none")
    query = context["request"].GET.copy()
    query["sort"] = f"-{column}" if now == column else column
    return format_html(
        '<th scope="col" class="{}" aria-sort="{}"><a href="?{}#table">{}</a></th>',
        css_class,
        order,
        query.urlencode(),
        label,
    )


@register.simple_tag(takes_context=True)
def standing(context: Context, row: Standing[Any]) -> SafeString:
    is_linked = bool(context.get("linked"))
    figures = _figures(
        row.deals,
        row.losses,
        row.expected,
        is_linked=is_linked,
        is_precise=bool(context.get("precise")),
        # On a phone, the columns that do not fit go under those that do.
        rate_below=is_linked and context["league"].ranking != League.Ranking.RATE,
    )
    return mark_safe(
        f"""<tr{' class="first"' if row.rank == 1 else ""}>"""
        f'<td class="rank">{row.rank or "–"}{movement(row) if is_linked else ""}</td>'
        f'<th scope="row" class="name">{_name(row, is_linked, context.get("brief"))}</th>'
        f"{figures}</tr>"
    )


@lru_cache(maxsize=4096)
def _figures(
    deals: int, losses: int, par: Fraction, *, is_linked: bool, is_precise: bool, rate_below: bool
) -> str:
    """A result leaves these as they were for everyone at other tables."""
    row = Standing(None, deals, losses, par)
    rate = percent(row.loss_rate, 2 if is_precise else 0) if deals else "–"
    expected = decimal(row.expected, 0 if is_precise else 1)
    return (
        f'<td><strong class="losses">{losses:,}</strong> {_narrow(f"of {deals:,}")}'
        f"{_narrow(rate) if rate_below else ''}</td>"
        f'<td class="wide deals">{deals:,}</td>'
        f'<td class="rate">{rate}</td>'
        f'<td class="wide">{expected}</td>'
        f'<td class="score">{decimal(row.score, 2) if deals else "–"}'
        f"{_narrow(f'{expected}<br>expected') if is_linked else ''}</td>"
    )


def _name(row: Standing[Any], is_linked: object, is_brief: object) -> SafeString:
    """The only cell with people's own text in it."""
    who = row.who
    note = format_html(' <span class="tag">{}</span>', row.note) if row.note else mark_safe("")
    if not is_linked:
        return (short_chip(who) if is_brief else chip(who)) + note
    return format_html(
        '<a href="{}" class="chip">{}<span><bdi>{}</bdi>{}{}</span></a>',
        *(who.get_absolute_url(), badge(who), str(who), note, form_guide(row.form)),
    )


def _narrow(figures: str) -> str:
    return f'<small class="narrow">{figures}</small>'


@register.filter
def movement(row: Standing[Any]) -> str:
    if not row.movement:
        return ""
    arrow, way = ("▲", "up") if row.movement > 0 else ("▼", "down")
    places = abs(row.movement)
    return format_html(
        '<small role="img" aria-label="{} {}">{}{}</small>', way, places, arrow, places
    )


@register.filter
def form_guide(form: Form | None) -> str:
    if form is None:
        return ""
    spoken = ", ".join("lost" if lost else "got away" for lost in form.recent)
    dots = mark_safe("".join('<i class="lost"></i>' if lost else "<i></i>" for lost in form.recent))
    streak = f"{form.streak} lost" if form.is_losing else f"{form.streak} away"
    return format_html(
        '<small class="form"><span role="img" aria-label="Last deals: {}">{}</span>{}</small>',
        spoken,
        dots,
        streak if form.streak > 1 else "",
    )
