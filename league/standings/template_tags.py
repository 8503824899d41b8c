"""Tags for the standings table. Its rows are built in Python, since a template is too slow."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Any

from django import template
from django.template import Context
from django.utils import dateformat
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import pgettext, pgettext_lazy

from league.common.i18n import isolated, per_language, say, say_html, say_n
from league.common.template_tags import badge_of, decimal, fitted, percent, photo_of
from league.models import Player
from league.nights import selectors
from league.standings import Form, Standing, wording
from league.standings.ranking import Figure

register = template.Library()
# For SVG, which has no `<bdi>`.
register.filter(isolated)
register.filter("figure_value", lambda row: wording.value(row.figure))
register.filter("figure_in_words", lambda row: wording.in_a_line(row.figure) or wording.lost(row))

_NOTES = {
    "finalist": pgettext_lazy("beside a name", "finalist"),
    "guest": pgettext_lazy("beside a name", "guest"),
    "left": pgettext_lazy("beside a name", "went home"),
    "out": pgettext_lazy("beside a name", "knocked out"),
    "you": pgettext_lazy("beside a name", "you"),
}


@register.simple_tag(takes_context=True)
def standings_address(context: Context) -> str:
    """The URL of the standings, with this page's filters or else for the current season."""
    league = context["league"]
    if filters := context.get("filters"):
        return f"{league.get_absolute_url()}{filters.query}"
    return str((selectors.current_season(league) or league).get_absolute_url())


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
    """One row of the table that has all the figures."""
    figures = _figures(row.deals, row.losses, row.expected, bool(context.get("precise")))
    return mark_safe(_row_writer(context)(row, "", figures))


@register.simple_tag(takes_context=True)
def plain_standings(context: Context, rows: Sequence[Standing[Any]]) -> SafeString:
    """Each with its figure. Finalists have a line under them or, if others come between, a tag."""
    race = context.get("race")
    finalists = set(race.finalists if race else ())
    gaps = race.gaps_to_the_cut(context.get("me")) if race else {}
    has_line = bool(finalists) and finalists == {row.who for row in rows[: len(finalists)]}
    lines, write_row = [], _row_writer(context)
    for row in rows:
        if finalists and not has_line and row.who in finalists:
            row = replace(row, note="finalist")
        below = f"{form_guide(row.form)}{under_the_name(row)}"
        if gaps and row.who in gaps:
            below += _remark("to-the-cut", from_the_finals(gaps[row.who]))
        lines.append(write_row(row, below, f'<td class="figure">{figure(row)}</td>'))
    if 0 < (ranked := sum(row.rank is not None for row in rows)) < len(rows):
        lines.insert(ranked, _divider("unranked", say("These players have no rank yet")))
    if has_line:
        night = context["finals_night"]
        words = (
            say("Players above this line reached the finals")
            if night and night.is_closed
            else say("Players above this line play in the finals")
        )
        lines.insert(len(finalists), _divider("cut", words))
    return mark_safe("".join(lines))


@register.filter
def under_the_name(row: Standing[Any]) -> SafeString:
    reason = wording.reason(row.figure)
    remark = reason and _remark("reason", reason)
    return mark_safe(f"<small>{_lost(row.deals, row.losses)}</small>{remark}")


def _remark(css_class: str, words: str) -> str:
    return f'<small class="{css_class}">{escape(words)}</small>'


def _divider(css_class: str, words: str) -> str:
    return f'<tr class="divider {css_class}"><td colspan="3">{escape(words)}</td></tr>'


@register.filter
def from_the_finals(losses: int) -> str:
    return say_n("{count} loss away from the finals", "{count} losses away from the finals", losses)


@register.filter
def figure(row: Standing[Any]) -> SafeString:
    return _figure(*row.figure[:3])


@per_language(maxsize=4096)
def _figure(kind: str, text: str, gap: str) -> SafeString:
    shown = Figure(kind, text, gap)
    value, small_print = escape(wording.value(shown)), escape(wording.small_print(shown))
    return mark_safe(f'<b class="by-{kind}">{value}</b> <small dir="auto">{small_print}</small>')


@register.filter
def figure_column(row: Standing[Any]) -> wording.Column:
    return wording.column(row.figure)


@register.simple_tag
def player_options(players: Iterable[Player], current: Player | None) -> SafeString:
    return mark_safe("".join(_option(each.pk, str(each), each == current) for each in players))


@lru_cache(maxsize=4096)
def _option(pk: int, label: str, is_chosen: bool) -> str:
    return format_html('<option value="{}"{}>{}</option>', pk, " selected" * is_chosen, label)


@register.simple_tag
def chart_row(day: date, values: Sequence[float]) -> SafeString:
    return _chart_row(day, *values)


@per_language(maxsize=1024)
def _chart_row(day: date, *values: float) -> SafeString:
    cells = format_html_join("", "<td>{}</td>", ([decimal(value, 1)] for value in values))
    heading = dateformat.format(day, "j M Y")
    return format_html('<tr><th scope="row">{}</th>{}</tr>', heading, cells)


@register.filter
def in_a_sentence(row: Standing[Any]) -> SafeString:
    return mark_safe(_sentence(row.deals, row.losses, row.expected))


@per_language(maxsize=4096)
def _lost(deals: int, losses: int) -> str:
    return say_html(
        "lost {losses} of {deals}",
        losses=format_html('<b class="losses">{}</b>', decimal(losses, 0)),
        deals=format_html('<span class="deals">{}</span>', decimal(deals, 0)),
    )


@per_language(maxsize=4096)
def _sentence(deals: int, losses: int, expected: Fraction) -> str:
    if expected < 1:
        return _lost(deals, losses)
    return say_html(
        "lost {losses} of {deals}, and an average player would lose {expected}",
        losses=format_html("<b>{}</b>", decimal(losses, 0)),
        deals=decimal(deals, 0),
        expected=decimal(floor(expected + Fraction(1, 2)), 0),
    )


def _row_writer(context: Context) -> Callable[[Standing[Any], str, str], str]:
    """It takes a row, what goes under the name, and the other cells.

    On a page with `filters`, the name is a link that keeps them.
    """
    me, filters = context.get("me"), context.get("filters")
    query = filters and filters.query.replace("&", "&amp;")

    def write(row: Standing[Any], below: str, cells: str) -> str:
        who = row.who
        is_me = bool(me and who.pk == me.pk)
        notes = row.note, "you" if is_me else ""
        named = _named(who.hue, who.initials, photo_of(who), str(who), *notes)
        if filters:
            address = f"{filters.players_address}{who.pk}/{query}"
            name = f'<a href="{address}" class="chip">{named}{below}</span></a>'
        else:
            name = f'<span class="chip">{named}{below}</span></span>'
        marks = [mark for mark, applies in (("first", row.rank == 1), ("me", is_me)) if applies]
        return (
            f'<tr class="{" ".join(marks)}"><td class="rank">{row.rank or "–"}{movement(row)}</td>'
            f'<th scope="row" class="name">{name}</th>{cells}</tr>'
        )

    return write


@per_language(maxsize=4096)
def _figures(deals: int, losses: int, expected: Fraction, is_precise: bool) -> str:
    """A row's number cells. Cached, since a result changes them only for one table's players."""
    row = Standing(None, deals, losses, expected)
    rate = percent(row.loss_rate, 2 if is_precise else 0) if deals else "–"
    of_deals = pgettext("after a number of losses", "of {deals}").format(deals=f"{deals:,}")
    return (
        f'<td><strong class="losses">{losses:,}</strong> '
        f'<small class="narrow">{of_deals}</small></td>'
        f'<td class="wide deals">{deals:,}</td>'
        f'<td class="rate">{rate}</td>'
        f'<td class="wide">{decimal(row.expected, 0 if is_precise else 1)}</td>'
        f'<td class="score">{decimal(row.score, 2) if deals else "–"}</td>'
    )


@per_language(maxsize=4096)
def _named(hue: int, initials: str, photo: str, label: str, *notes: str) -> str:
    """The only part of a row with users' text, which it escapes."""
    worded = ([_NOTES.get(note, note)] for note in notes if note)
    tags = format_html_join("", ' <span class="tag">{}</span>', worded)
    return f"{badge_of(hue, initials, photo)}<span>{fitted(label)}{tags}"


@register.filter
def movement(row: Standing[Any]) -> str:
    return _arrow(row.movement) if row.movement else ""


@per_language(maxsize=1024)
def _arrow(gained: int) -> SafeString:
    if gained > 0:
        arrow, spoken = "▲", say("up {places}", places=gained)
    else:
        arrow, spoken = "▼", say("down {places}", places=-gained)
    return format_html('<small role="img" aria-label="{}">{}</small>', spoken, arrow)


@register.filter
def form_guide(form: Form | None) -> str:
    return _dots(form.recent) if form else ""


@per_language(maxsize=256)
def _dots(recent: tuple[bool, ...]) -> SafeString:
    results = pgettext("between names in a list", ", ").join(
        pgettext("a deal’s result", "lost") if lost else pgettext("a deal’s result", "got away")
        for lost in recent
    )
    dots = "".join('<i class="lost"></i>' if lost else "<i></i>" for lost in recent)
    return format_html(
        '<span class="form" role="img" aria-label="{}">{}</span>',
        say("Last deals: {results}", results=results),
        mark_safe(dots),
    )
