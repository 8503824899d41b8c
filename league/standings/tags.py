"""The parts of the standings table. They are in Python because a large league has thousands."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Any, NamedTuple

from django import template
from django.template import Context
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe

from league import diary
from league.common.components import badge_of, decimal, fitted, percent
from league.standings import Form, Standing
from league.standings.selection import Selection

register = template.Library()


class _Shown(NamedTuple):
    """What a page's rows have in common."""

    # With these, names are links.
    filters: Selection | None
    my_id: int | None
    is_brief: bool

    @classmethod
    def of(cls, context: Context) -> "_Shown":
        me = context.get("me")
        return cls(context.get("filters"), me.pk if me else None, bool(context.get("brief")))


@register.simple_tag(takes_context=True)
def standings_address(context: Context) -> str:
    """What is chosen stays chosen. From anywhere else, it is the season now."""
    league = context["league"]
    if filters := context.get("filters"):
        return f"{league.get_absolute_url()}{filters.query}"
    return str((diary.season_now(league) or league).get_absolute_url())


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
    """With all its figures."""
    figures = _figures(row.deals, row.losses, row.expected, bool(context.get("precise")))
    return mark_safe(_row(_Shown.of(context), row, "", figures))


@register.simple_tag(takes_context=True)
def plain_standings(context: Context, rows: Sequence[Standing[Any]]) -> SafeString:
    """Each as a sentence, with a line under the last who would play the finals."""
    shown, last_finalist = _Shown.of(context), (context.get("finalists") or [None])[-1]
    lines = []
    for row in rows:
        sentence = _sentence(row.deals, row.losses, row.expected)
        lines.append(_row(shown, row, f"{form_guide(row.form)}<small>{sentence}</small>", ""))
        if last_finalist and row.who == last_finalist:
            words = f"Those above {'qualified for' if context['champions'] else 'play'} the finals"
            lines.append(f'<tr class="cut"><td colspan="2">{words}</td></tr>')
    return mark_safe("".join(lines))


@register.filter
def in_a_sentence(row: Standing[Any]) -> SafeString:
    return mark_safe(_sentence(row.deals, row.losses, row.expected))


@lru_cache(maxsize=4096)
def _sentence(deals: int, losses: int, par: Fraction) -> str:
    lost = f'lost <b class="losses">{losses:,}</b> of <span class="deals">{deals:,}</span>'
    usual = f'<span class="usual">, where {floor(par + Fraction(1, 2)):,} would be usual</span>'
    return lost + usual * (par >= 1)


def _row(shown: _Shown, row: Standing[Any], below: str, cells: str) -> str:
    marks = ["first"] * (row.rank == 1) + ["me"] * (row.who.pk == shown.my_id)
    return (
        f'<tr class="{" ".join(marks)}"><td class="rank">{row.rank or "–"}{movement(row)}</td>'
        f'<th scope="row" class="name">{_name(shown, row, below)}</th>{cells}</tr>'
    )


@lru_cache(maxsize=4096)
def _figures(deals: int, losses: int, par: Fraction, is_precise: bool) -> str:
    """A result leaves these as they were for everyone at other tables."""
    row = Standing(None, deals, losses, par)
    rate = percent(row.loss_rate, 2 if is_precise else 0) if deals else "–"
    return (
        f'<td><strong class="losses">{losses:,}</strong> '
        f'<small class="narrow">of {deals:,}</small></td>'
        f'<td class="wide deals">{deals:,}</td>'
        f'<td class="rate">{rate}</td>'
        f'<td class="wide">{decimal(row.expected, 0 if is_precise else 1)}</td>'
        f'<td class="score">{decimal(row.score, 2) if deals else "–"}</td>'
    )


def _name(shown: _Shown, row: Standing[Any], below: str) -> str:
    """The only cell with people's own text in it."""
    who, filters = row.who, shown.filters
    label = who.short_label if shown.is_brief else str(who)
    named = _named(who.hue, who.initials, label, row.note, "you" * (who.pk == shown.my_id))
    if not filters:
        return f'<span class="chip">{named}{below}</span></span>'
    address = f"{filters.players_address}{who.pk}/{filters.query.replace('&', '&amp;')}"
    return f'<a href="{address}" class="chip">{named}{below}</span></a>'


@lru_cache(maxsize=4096)
def _named(hue: int, initials: str, label: str, *notes: str) -> str:
    tags = format_html_join("", ' <span class="tag">{}</span>', ([each] for each in notes if each))
    return f"{badge_of(hue, initials)}<span>{fitted(label)}{tags}"


@register.filter
def movement(row: Standing[Any]) -> str:
    if not row.movement:
        return ""
    arrow, way = ("▲", "up") if row.movement > 0 else ("▼", "down")
    return mark_safe(f'<small role="img" aria-label="{way} {abs(row.movement)}">{arrow}</small>')


@register.filter
def form_guide(form: Form | None) -> str:
    return _dots(form.recent) if form else ""


@lru_cache(maxsize=64)
def _dots(recent: tuple[bool, ...]) -> SafeString:
    spoken = ", ".join("lost" if lost else "got away" for lost in recent)
    dots = "".join('<i class="lost"></i>' if lost else "<i></i>" for lost in recent)
    return mark_safe(
        f'<span class="form" role="img" aria-label="Last deals: {spoken}">{dots}</span>'
    )
