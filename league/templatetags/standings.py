"""The cells of the standings table. They are tags because a large league has thousands."""

from typing import Any

from django import template
from django.template import Context
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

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
